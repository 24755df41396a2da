// A problem's text: its place, its marked excerpt and its fix.
import { expect, test } from "vitest";
import { formatProblem } from "../../study/format-problem.ts";

function shown(text: string, marked: string, start = text.indexOf(marked)) {
  const place = { source: { name: "f", text }, start, end: start + marked.length };
  return formatProblem({ message: "Wrong.", fix: "Mend it.", place });
}

test.each(["\n", "\r\n", "\r"])("lines that end in %j are numbered, with two above the mark", async (end) => {
  expect(await shown(["a", "b", "c", "d", "e bad", "f"].join(end), "bad")).toBe(
    "f:5:3: error: Wrong.\n\n  3 | c\n  4 | d\n> 5 | e bad\n    |   ^^^\n\nfix: Mend it.",
  );
});

test("a span over several lines is marked on its first, and one at the very end has a mark", async () => {
  expect(await shown("a bad\nthing", "bad\nthing")).toContain("> 1 | a bad\n    |   ^^^\n\n");
  expect(await shown("a\nb(", "", 4)).toContain("> 2 | b(\n    |   ^\n");
});

test("a very long line of a huge file is cut around the mark", async () => {
  const message = await shown(`${"1,2\n".repeat(1e6)}${"x".repeat(1e6)}bad${"y".repeat(1e6)}`, "bad");
  expect(message).toContain("f:1000001:1000001:");
  const [, line, marks] = /^(>.*)\n(.*)$/m.exec(message) ?? [];
  expect(line.slice(marks.indexOf("^"), marks.length)).toBe("bad");
  expect(message.length).toBeLessThan(500);
});

test("control characters are replaced without moving the mark", async () => {
  expect(await shown("\x1b\u2028\tbad", "bad")).toContain("> 1 | \ufffd\ufffd bad\n    |    ^^^");
});

test("a place without text is named", async () => {
  const place = { file: "t.dta", within: "observation 12" };
  expect(await formatProblem({ message: "A\nB.", fix: "C.", place })).toBe(
    "t.dta, observation 12: error: A\ufffdB.\nfix: C.",
  );
});
