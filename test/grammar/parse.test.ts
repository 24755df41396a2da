// What formulas and expressions parse to. Precedences are R's, but for `%` (Python's) and the bare bar.
import { describe, expect, test } from "vitest";
import type { Call, Expression } from "../../grammar/ast.ts";
import { parseExpression, parseFormula } from "../../grammar/parse.ts";
import { Syntax } from "../../grammar/syntax.ts";
import { namesIn } from "../../grammar/walk.ts";
import { marked, prefixForm } from "./inspect.ts";

test("the grammar passes Chevrotain's checks for ambiguity", () => {
  expect(() => new Syntax(true)).not.toThrow();
});

test.each([
  ["a + b * c", "(+ a (* b c))"],
  ["a - b - c", "(- (- a b) c)"],
  ["a / b * c % d", "(% (* (/ a b) c) d)"],
  ["(a + b) * c", "(* [(+ a b)] c)"],
  ["a^b^c", "(^ a (^ b c))"],
  ["-a^2", "(- (^ a 2))"],
  ["2^-a * b", "(* (^ 2 (- a)) b)"],
  ["-a * b", "(* (- a) b)"],
  ["a - -b + +c", "(+ (- a (- b)) c)"],
  ["a + 1 <= b", "(<= (+ a 1) b)"],
  ["a<-1", "(< a (- 1))"],
  ["a or b and not c == d", "(or a (and b (not (== c d))))"],
  ["not a and b", "(and (not a) b)"],
  ["(a > 0) != (b > 0)", "(!= [(> a 0)] [(> b 0)])"],
  ["order + android + notes + or.x + and_", "(+ (+ (+ (+ order android) notes) or.x) and_)"],
  ["1.5e-3 + .5 + 2. + 1E3", "(+ (+ (+ 0.0015 0.5) 2) 1000)"],
  ["Sepal.Length * .x * année * 降水量 * _n", "(* (* (* (* Sepal.Length .x) année) 降水量) _n)"],
  ["`Cattle Price` / `and`", "(/ Cattle Price and)"],
  [`a == "Murang'a" or a == 'say \\'hi\\''`, "(or (== a <Murang'a>) (== a <say 'hi'>))"],
  ['"a\\b(" != ""', "(!= <a\\b(> <>)"],
  ["flat", "flat"],
  ["std_normal()", "std_normal{}"],
  ["normal(-7, 2.5)", "normal{(- 7) 2.5}"],
  ["sum(PA / median(PA, by = region), by = month)", "sum{(/ PA median{PA by=region}) by=month}"],
  ["if(y == 0, a, b)", "if{(== y 0) a b}"],
  ["a +\r\n\tb\u00a0", "(+ a b)"],
  ["-a**2", "(- (^ a 2))"],
  ["a > 1 & b < 2 && c", "(and (and (> a 1) (< b 2)) c)"],
  ["a == 1 | b == 2 & c == 3", "(or (== a 1) (and (== b 2) (== c 3)))"],
  ["(a == 1) || not b", "(or [(== a 1)] (not b))"],
])("the expression %j", (text, tree) => {
  expect(prefixForm(parseExpression(text))).toBe(tree);
});

test.each([
  ["nb(TA|region + DL|region + (1|month))", "nb{(+ (+ (| TA region) (| DL region)) [(| 1 month)])}"],
  ["nb(1 + x | g)", "nb{(+ 1 (| x g))}"],
  ["nb((1 + x | g))", "nb{[(| (+ 1 x) g)]}"],
  ["nb(a*b|g:h + z)", "nb{(+ (| (* a b) (: g h)) z)}"],
  ["nb((a + b)|g)", "nb{(| [(+ a b)] g)}"],
  ["x + z | g", "(+ x (| z g))"],
  ["x + (x || g)", "(+ x [(|| x g)])"],
  ["(1 | a/b) + (1|a:b)", "(+ [(| 1 (/ a b))] [(| 1 (: a b))])"],
  ["(x - 1 | g)", "[(| (- x 1) g)]"],
  ["(-1 + log(x) | g)", "[(| (+ (- 1) log{x}) g)]"],
  ["(x + (1 | g))", "[(+ x [(| 1 g)])]"],
  ["0 + a*b:c^2", "(+ 0 (* a (: b (^ c 2))))"],
  ["zinb(x, zi = z|g + (1 + w|h), link = log)", "zinb{x zi=(+ (| z g) [(| (+ 1 w) h)]) link=log}"],
])("the formula y ~ %s", (right, tree) => {
  expect(prefixForm(parseFormula(`y ~ ${right}`).right)).toBe(tree);
});

test("a response is an expression", () => {
  expect(prefixForm(parseFormula("log(y + 1) / n ~ x").response)).toBe("(/ log{(+ y 1)} n)");
  expect(prefixForm(parseFormula("(a > 0 | b > 0) ~ x").response)).toBe("[(or (> a 0) (> b 0))]");
});

describe("spans", () => {
  const source = { name: "notes", text: "fit:  `a b` ~ f(-x^2, by = (1 | g)) ;" };
  const formula = parseFormula({ source, start: 4, end: source.text.length - 1 });
  const call = formula.right as Call;

  test("point into the source of a stretch", () => {
    expect(formula.span).toEqual({ source, start: 6, end: 35 });
  });

  test("cover each node exactly", () => {
    const parts = [formula.response, call, call.callee, call.args[0].value, call.args[1].name, call.args[1].value];
    expect(parts.map((part) => part && marked(part.span))).toEqual([
      "`a b`",
      "f(-x^2, by = (1 | g))",
      "f",
      "-x^2",
      "by",
      "(1 | g)",
    ]);
  });
});

test("namesIn lists columns in order, without callees or argument names", () => {
  const names = namesIn(parseExpression('not mean(-a, by = g) > (b + a) * 2 or c == "d"'));
  expect(names.map(({ name }) => name)).toEqual(["a", "g", "b", "a", "c"]);
});

test("the deepest tree within the limits can be walked", () => {
  const deepest: Expression = parseExpression(`${"f(".repeat(50)}${"x^".repeat(500)}x${")".repeat(50)}`);
  expect(namesIn(deepest)).toHaveLength(501);
});
