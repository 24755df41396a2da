// The canonical spelling, and that it parses back to the same tree.
import fc from "fast-check";
import { expect, test } from "vitest";
import type { BinaryOperator, Expression } from "../../grammar/ast.ts";
import { parseExpression, parseFormula } from "../../grammar/parse.ts";
import { printExpression, printFormula } from "../../grammar/print.ts";
import { prefixForm, refusal } from "./inspect.ts";

test.each([
  ["log( x+1 )/2.50", "log(x + 1) / 2.5"],
  ["- x ** - 2", "-x^-2"],
  ["a=='b'&not(c)", 'a == "b" and not (c)'],
  ["mean(`x`,by=`my group`)+`or`+`2013`", "mean(x, by = `my group`) + `or` + `2013`"],
  ["'a \"b\"'", '"a \\"b\\""'],
])("%s prints as %s", (text, canonical) => {
  expect(printExpression(parseExpression(text))).toBe(canonical);
});

test("a formula shows which bars are bare", () => {
  expect(printFormula(parseFormula("y~nb(x | g+a : b+(1+z||h),zi=w)"))).toBe(
    "y ~ nb(x|g + a:b + (1 + z || h), zi = w)",
  );
});

const span = { source: { name: "", text: "" }, start: 0, end: 0 };
const OPERATORS: BinaryOperator[] = ["+", "-", "*", "/", "%", "^", "<", "<=", ">", ">=", "==", "!=", "and", "or"];
const awkward = fc.string({ unit: fc.constantFrom(..."ab1._ é`\\\"'(\n"), minLength: 1, maxLength: 4 });
const label = fc.oneof(fc.constantFrom("x", "and", "not", "e1", "."), awkward);

const { tree } = fc.letrec<{ tree: Expression }>((tie) => ({
  tree: fc.oneof(
    { maxDepth: 4, depthSize: "large" },
    fc.double({ min: 0, max: 1e300, noNaN: true }).map((value): Expression => ({ kind: "number", value, span })),
    label.map((name): Expression => ({ kind: "name", name, span })),
    label.map((value): Expression => ({ kind: "text", value, span })),
    fc
      .tuple(fc.constantFrom("-" as const, "not" as const), tie("tree"))
      .map(([operator, operand]): Expression => ({ kind: "unary", operator, operand, span })),
    {
      weight: 5,
      arbitrary: fc
        .tuple(fc.constantFrom(...OPERATORS), tie("tree"), tie("tree"))
        .map(([operator, left, right]): Expression => ({ kind: "binary", operator, left, right, span })),
    },
    fc.tuple(label, label, tie("tree"), tie("tree")).map(
      ([callee, name, first, second]): Expression => ({
        kind: "call",
        callee: { text: callee, span },
        args: [{ value: first }, { name: { text: name, span }, value: second }],
        span,
      }),
    ),
  ),
}));

test("a tree built by hand is printed with the parentheses that it needs", () => {
  fc.assert(
    fc.property(tree, (built) => {
      const parsed = parseExpression(printExpression(built));
      expect(prefixForm(parsed).replace(/[[\]]/g, "")).toBe(prefixForm(built));
    }),
    { seed: 1, numRuns: 500 },
  );
});

const { terms } = fc.letrec<{ terms: string }>((tie) => ({
  terms: fc.oneof(
    { maxDepth: 4, depthSize: "large" },
    fc.constantFrom("1", "x", "`a b`", "-1", "+z"),
    tie("terms").map((inner) => `(${inner})`),
    tie("terms").map((inner) => `f(${inner}, k=${inner})`),
    {
      weight: 4,
      arbitrary: fc
        .tuple(tie("terms"), fc.constantFrom(..."++-*/:^|>", "||", "& not "), tie("terms"))
        .map((parts) => parts.join("")),
    },
  ),
}));

test("a parsed formula survives printing", () => {
  fc.assert(
    fc.property(terms, (right) => {
      fc.pre(!refusal(() => parseFormula(`y~${right}`)));
      const formula = parseFormula(`y~${right}`);
      expect(prefixForm(parseFormula(printFormula(formula)).right)).toBe(prefixForm(formula.right));
    }),
    { seed: 2, numRuns: 500 },
  );
});
