// The page's style sheet, for screens, phones and paper.
import { BLUE, GRID, INK, MUTED } from "./plots/theme.ts";

export const STYLE = `
*{box-sizing:border-box}
html{-webkit-text-size-adjust:100%;text-size-adjust:100%;background:#fff;color:${INK}}
body{max-width:70rem;margin:0 auto;padding:2.5rem 1.5rem 4rem;overflow-wrap:anywhere;counter-reset:figure table;
  font:1rem/1.55 system-ui,-apple-system,"Segoe UI",Helvetica,Arial,sans-serif}
h1,h2,h3,h4{line-height:1.25;break-after:avoid}
h1{font-size:2rem;margin:0 0 .4rem}
h2{font-size:1.5rem;margin:3rem 0 1rem;padding-top:1rem;border-top:2px solid ${INK}}
h3{font-size:1.17rem;margin:2.4rem 0 .6rem}
h4{font-size:1rem;margin:1.5rem 0 .5rem}
p,li,figcaption,dl{max-width:50rem}
p,ul{margin:.6rem 0}
ul{padding-left:1.2rem}
a{color:${BLUE};text-underline-offset:.15em}
code,pre{font:.875em/1.5 ui-monospace,Menlo,Consolas,monospace}
pre{margin:.8rem 0;padding:.8rem 1rem;background:#f5f6f8;border-radius:4px;white-space:pre-wrap}
small,.aside{color:${MUTED}}
nav{display:flex;flex-wrap:wrap;gap:.2rem 1.2rem;margin:.8rem 0;font-size:.9rem}
dl{display:grid;grid-template-columns:max-content minmax(0,1fr);gap:.25rem 1.5rem;margin:.8rem 0}
dt{color:${MUTED}}
dd{margin:0}
summary{cursor:pointer;color:${BLUE};font-size:.9rem}

.pass{--tone:#1a6b3c;--wash:#eaf6ee}
.warning{--tone:#855400;--wash:#fff5df}
.failure{--tone:#ab2020;--wash:#fdecec}
.badge{padding:.1rem .5rem;border-radius:3px;background:var(--wash);color:var(--tone);font-size:.8rem;font-weight:600;
  white-space:nowrap}
.banner{max-width:none;margin:1rem 0;padding:.7rem 1rem;border-left:4px solid var(--tone);background:var(--wash)}
.banner strong{color:var(--tone)}
.checks{margin:.5rem 0;padding:0;list-style:none;font-size:.93rem}
.checks li{display:grid;grid-template-columns:5rem 8rem minmax(0,1fr);gap:.1rem .8rem;align-items:baseline;
  justify-items:start;max-width:none;padding:.35rem 0;border-bottom:1px solid ${GRID};break-inside:avoid}
.checks p{margin:0}
.checks b{font-weight:600}

.equations{display:grid;grid-template-columns:fit-content(40%) max-content minmax(0,1fr);gap:.45rem .5rem;
  align-items:baseline;margin:.8rem 0;font:1.12rem/1.5 "STIX Two Text",Cambria,"Times New Roman",serif}
.equations>div{display:contents}
.equations .left{text-align:right}

.equations small{display:inline-block;font:.8rem/1.4 system-ui,Helvetica,Arial,sans-serif}
.equations .right{margin-right:1rem}
.equations .data{font:.82em ui-monospace,Menlo,Consolas,monospace}
.equations sub{font-size:.72em;line-height:0}

figure{margin:1.2rem 0}
figcaption{break-inside:avoid;font-size:.875rem;color:${MUTED}}
figcaption::before{font-weight:600;color:${INK}}
.plots>figcaption{margin-top:.6rem;counter-increment:figure;break-before:avoid}
.plots>figcaption::before{content:"Figure " counter(figure) ". "}
.table>figcaption{margin-bottom:.5rem;counter-increment:table;break-after:avoid}
.table>figcaption::before{content:"Table " counter(table) ". "}
details .table>figcaption{counter-increment:none}
details .table>figcaption::before{content:none}
.panels,.wide{display:grid;gap:1.1rem 1.4rem}
.panels{grid-template-columns:repeat(auto-fill,minmax(min(19rem,100%),1fr))}
.wide{grid-template-columns:repeat(auto-fill,minmax(min(24rem,100%),1fr))}
.beside{display:flex;flex-wrap:wrap;column-gap:2rem}
.beside>*{flex:1 1 27rem}
.beside>.table{flex-basis:auto;min-width:min(24rem,100%);max-width:100%}
.beside>.table>figcaption{contain:inline-size}
svg{display:block;width:100%;max-width:33rem;height:auto;break-inside:avoid}

.scrolls{overflow-x:auto}
table{border-collapse:collapse;border-block:1.5px solid ${INK};font-size:.9rem;font-variant-numeric:tabular-nums}
th,td{padding:.28rem .7rem;text-align:right;white-space:nowrap;vertical-align:baseline}
thead th{border-bottom:1px solid ${INK};font-weight:600;vertical-align:bottom;white-space:normal;overflow-wrap:normal}
tr{break-inside:avoid}
tr>:first-child,.text{text-align:left}
tbody th{font-weight:400}
.name{display:block;min-width:6rem;max-width:22rem;white-space:normal}
.sentence{display:block;min-width:16rem;white-space:normal;overflow-wrap:normal}
tr:not(.group)>:first-child,.group span{position:sticky;left:0}
tr:not(.group)>:first-child{padding-left:0;background:#fff}
.group{break-after:avoid}
.group th{padding:.6rem 0 .1rem;font-style:italic;color:${MUTED}}
td small,thead small{display:block;font-weight:400}

@media (max-width:40rem){
  body{padding:1.5rem 1rem 3rem}
  h1{font-size:1.55rem}
  h2{font-size:1.3rem}
  th,td{padding-inline:.45rem}
  table{font-size:.82rem}
  .name{width:max-content;min-width:0;max-width:32vw}
  .checks li{grid-template-columns:4.6rem minmax(0,1fr)}
  .checks li>div{grid-column:1/-1}
  .equations,.equations>div{display:block}
  .equations>div{margin:.6rem 0;padding-left:1.2rem;text-indent:-1.2rem}
  .equations small{display:block;text-indent:0}
}
@page{margin:16mm}
@media print{
  html{font-size:9.5pt;print-color-adjust:exact}
  body{max-width:none;padding:0}
  nav,details:not([open]){display:none}
  a{color:inherit;text-decoration:none}
  .model{break-before:page}
  .plots:has(.wide),.table,.equations{break-inside:avoid}
  .panels,.wide{grid-template-columns:repeat(2,minmax(0,1fr))}
  .beside .wide{display:block}
  svg{max-width:27rem}
  .scrolls{overflow:visible}
  table{font-size:.82rem}
  th,td{padding-inline:.4rem}
}
`;
