// Text and tables as LaTeX that pdflatex accepts with the packages booktabs, graphicx and longtable.
import type { ExportedTable } from "./collector.tsx";

const GREEK =
  "αalpha βbeta γgamma δdelta εepsilon ηeta θtheta κkappa λlambda μmu νnu πpi ρrho σsigma τtau φphi χchi ΔDelta ΣSigma";
const SYMBOLS = "×times ±pm ≤le ≥ge ≈approx ≠ne ∞infty →to ·cdot ′prime ℓell ∈in ∼sim ∘circ";

const COMMANDS = new Map<string, string>([
  ...[..."#$%&_{}"].map((character) => [character, `\\${character}`] as const),
  ...`${GREEK} ${SYMBOLS}`.split(" ").map((entry) => [entry[0], `$\\${entry.slice(1)}$`] as const),
  ...Object.entries({
    "\\": "\\textbackslash{}",
    "^": "\\textasciicircum{}",
    "~": "\\textasciitilde{}",
    "<": "\\textless{}",
    ">": "\\textgreater{}",
    "|": "\\textbar{}",
    // After a line end or a rule, these would be read as its argument.
    "[": "{[}",
    "*": "{*}",
    "−": "$-$",
    "\u2011": "-",
    "²": "$^2$",
    "⁻": "$^-$",
    "₀": "$_0$",
    "₁": "$_1$",
    "₂": "$_2$",
    "√": "$\\surd$",
  }),
]);

export const latexText = (text: string): string =>
  [...text.replace(/\p{Cc}/gu, " ")].map((character) => COMMANDS.get(character) ?? character).join("");

/** A longer table does not fit on one page. */
const MOST_LINES_FLOATING = 45;
/** A longer cell on one line would shrink its whole table beyond reading. */
const LONGEST_UNWRAPPED = 60;

export function latexTable(name: string, { caption, headings, isText, groups }: ExportedTable): string {
  const aligns = isText.map((flag) => (flag ? "l" : "r"));
  const cell = (text: string, column: number): string => {
    const lines = text.split("\n").map(latexText);
    return lines.length === 1
      ? lines[0]
      : `\\begin{tabular}[t]{@{}${aligns[column]}@{}}${lines.join("\\\\")}\\end{tabular}`;
  };
  const line = (cells: readonly string[]): string => `${cells.map(cell).join(" & ")} \\\\`;
  const head = ["\\toprule", line(headings), "\\midrule"];
  const body = groups.flatMap(({ heading, rows }) => [
    ...(heading === undefined ? [] : [`\\multicolumn{${headings.length}}{l}{\\emph{${latexText(heading)}}} \\\\`]),
    ...rows.map(line),
  ]);
  const title = `\\caption{${latexText(caption)}}\\label{tab:${name}}`;
  const rows = groups.flatMap((group) => group.rows);
  const isProse = (column: number): boolean =>
    isText[column] && rows.some((row) => row[column].length > LONGEST_UNWRAPPED && row[column].includes(" "));
  const columns = `{${aligns.map((align, column) => (isProse(column) ? "p{0.45\\linewidth}" : align)).join("")}}`;
  const height = rows.reduce((sum, row) => sum + Math.max(...row.map((text) => text.split("\n").length)), 0);
  const lines =
    height > MOST_LINES_FLOATING
      ? ["% Needs \\usepackage{booktabs,longtable}", "{\\small", `\\begin{longtable}${columns}`, `${title} \\\\`]
          .concat(head, "\\endfirsthead", head, "\\endhead", body)
          .concat("\\bottomrule", "\\end{longtable}}")
      : ["% Needs \\usepackage{booktabs,graphicx}", "\\begin{table}[htbp]", "\\centering\\small", title]
          .concat("\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%")
          .concat(`\\begin{tabular}${columns}`, head, body, "\\bottomrule", "\\end{tabular}}", "\\end{table}");
  return `${lines.join("\n")}\n`;
}
