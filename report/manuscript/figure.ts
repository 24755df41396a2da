// A figure's plots as one SVG file, laid out as on the page.

const GAP = 20;
/** Users' text is escaped, so only our own plots match. */
const PLOT = /<svg ([^>]*)>.*?<\/svg>/gs;

/** `markup` is the figure's rendered content. */
export function composeFigure(markup: string, abreast: number): string | undefined {
  const plots = [...markup.matchAll(PLOT)].map(([svg, attributes]) => {
    const [width, height] = (/viewBox="0 0 ([^"]+)"/.exec(attributes)?.[1] ?? "").split(" ").map(Number);
    return { svg, width, height };
  });
  if (plots.length === 0) return undefined;
  const placed: string[] = [];
  let [right, top] = [0, GAP / 2];
  for (let first = 0; first < plots.length; first += abreast) {
    const row = plots.slice(first, first + abreast);
    let left = GAP / 2;
    for (const { svg, width } of row) {
      placed.push(`<g transform="translate(${left} ${top})">${svg}</g>`);
      left += width + GAP;
    }
    right = Math.max(right, left);
    top += Math.max(...row.map(({ height }) => height)) + GAP;
  }
  const [width, height] = [right - GAP / 2, top - GAP / 2];
  const frame = `xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}"`;
  // XML has no way to write most control characters, which a label may hold.
  const body = placed.join("\n").replace(/[^\P{Cc}\n]/gu, " ");
  return `<svg ${frame}>\n<rect width="100%" height="100%" fill="#fff"/>\n${body}\n</svg>\n`;
}
