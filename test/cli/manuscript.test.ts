// The files for a manuscript hold what the page shows, and users' labels stay text in each.
import Papa from "papaparse";
import { expect, test } from "vitest";
import { latexText } from "../../report/manuscript/latex.ts";
import { project, TABLE } from "./command.ts";

test("every table and figure of the page has its files, with labels as text", () => {
  const table = TABLE.replaceAll("r0", "=1+1").replaceAll("r1", "50%_a").replaceAll("r2", "<script>");
  const here = project({ "table.csv": table });
  expect(here.run("run", "spec.yaml").status).toBe(0);
  const page = here.read("out/spec/report.html");
  const files = here.contents("out/spec/manuscript");
  const ending = (extension) =>
    Object.entries(files).filter(([name]) => /^(table|figure)-/.test(name) && name.endsWith(extension));
  const textOf = (extension) =>
    ending(extension)
      .map(([, text]) => text)
      .join("\n");
  expect(ending(".csv")).toHaveLength(page.match(/<table>/g).length);
  expect(ending(".tex")).toHaveLength(page.match(/<table>/g).length);
  expect(textOf(".svg").match(/<svg [^>]*role="img"/g)).toHaveLength(page.match(/<svg /g).length);

  expect(textOf(".csv")).toContain("'=1+1");
  expect(textOf(".csv")).not.toMatch(/(^|,)"?=1\+1/m);
  expect(textOf(".tex")).toContain("50\\%\\_a");
  expect(textOf(".svg")).toContain("&lt;script>");

  const { data } = Papa.parse(files["table-main-coefficients.csv"], { header: true, dynamicTyping: true });
  const { estimate, se, lower, upper } = here.results().models.main.parameters.b_heat;
  expect(data.find((row) => row.Parameter === "b_heat")).toMatchObject({ estimate, sd: se, lower, upper });
});

test("LaTeX reads no command in a label", () => {
  expect(latexText("\\input{x} & $a^2$ #1 ~[−3]")).toBe(
    "\\textbackslash{}input\\{x\\} \\& \\$a\\textasciicircum{}2\\$ \\#1 \\textasciitilde{}{[}$-$3]",
  );
});
