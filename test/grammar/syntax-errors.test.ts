// Bad formulas and expressions: the marked text, the message and the fix.
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseExpression, parseFormula } from "../../grammar/parse.ts";
import { refusal } from "./inspect.ts";

test.each([
  ["year = 2009", "=", '"=" only names an argument of a call.', '"=="'],
  ["!x", "!", '"!" has no meaning here.', '"not"'],
  ["g %in% c(1, 2)", "%in%", '"%in%" has no meaning here.', 'is_in(x, "a", "b")'],
  ["g in (1, 2)", "in", 'There is no operator "in".', 'is_in(x, "a", "b")'],
  ["g not in (1, 2)", "not", 'There is no operator "in".', 'is_in(x, "a", "b")'],
  ["a %% 2", "%%", '"%%" has no meaning here.', "Write % for the remainder."],
  ["a // 2", "//", '"//" has no meaning here.', "floor(a / b)"],
  ["a ~= 1", "~=", '"~=" has no meaning here.', "Write !=."],
  ["a => 1", "=>", '"=>" has no meaning here.', "Write >=."],
  ["a ≤ 1", "≤", '"≤" has no meaning here.', "Write <=."],
  ["a − 1", "−", '"−" has no meaning here.', "plain minus sign"],
  ["a == “b”", "“", '"“" has no meaning here.', "plain quotation mark"],
  ["d$x", "$", '"$" has no meaning here.', "without its table"],
  ["base::log(x)", "::", '"::" has no meaning here.', "without its package"],
  ["x[1]", "[", '"[" has no meaning here.', "round parentheses"],
  ["x != .", ".", '"." has no meaning here.', "is_missing(x)"],
  ["a @ 😀", "@", '"@" has no meaning here.', "backticks"],
  ["😀", "😀", '"😀" has no meaning here.', "backticks"],
  ["a\u200b + 1", "\u200b", "There is an invisible character here (U+200B).", "Delete it"],
  ["mean(x | g)", "|", '"|" is unclear here, outside a formula.', "mean(x, by = g)"],
  ["x == 1 | 2", "|", '"|" is unclear here, outside a formula.', '"or"'],
  ["year == 1990:2000", ":", '":" has a meaning only in a formula.', "x >= 1 and x <= 5"],
  ["1990 < year <= 2000", "<=", "Comparisons cannot be chained.", "Write 1990 < year and year <= 2000."],
  ["a * not b", "not", '"not" cannot follow this operator directly.', "(not x)"],
  ["a > 1 AND b > 1", "AND", 'There is no operator "AND".', 'Write "and" in lower case.'],
  ["NOT a", "NOT", 'There is no operator "NOT".', 'Write "not" in lower case.'],
  ["a if b else c", "if", '"if" cannot follow a value.', "if(test, a, b)"],
  ["~x", "~", '"~" has a meaning only in a formula.', '"not"'],
  ["Cattle Price + 1", "Cattle Price", 'An operator is missing between "Cattle" and "Price".', "`Cattle Price`"],
  ["2x", "2x", 'An operator is missing between "2" and "x".', "`2x`"],
  ["2(x)", "2(", 'An operator is missing between "2" and "(".', "such as + or *."],
  ["x > 1,5", ",", "A comma only separates the arguments of a call.", "1234.5"],
  ["log(x + f(y)", "(", 'This "(" is never closed.', 'Add the missing ")".'],
  ["log(x))", ")", 'This ")" closes nothing.', "Remove it"],
  ['g == "Bay', '"', 'This " is never closed.', 'Add the closing ".'],
  ["`a b", "`", "This ` is never closed.", "Add the closing `."],
  ["`` + 1", "``", '"``" has no meaning here.', "Put a name between"],
  ["a +", "+", 'A value is missing after "+".', "Add the value"],
  ["normal(0, )", ",", 'A value is missing after ",".', "Add the value"],
  ["f(by = )", "=", 'A value is missing after "=".', "Add the value"],
  ["f(, a)", "(", 'A value is missing after "(".', "Add the value"],
  ["* a", "*", 'Nothing comes before "*".', "Put a value before it"],
  ["1e999", "1e999", "This number is too large.", "below 1e308"],
  [" ", " ", "The expression is empty.", "x + 1"],
])("the expression %j", (text, marked, message, fix) => {
  expect(refusal(() => parseExpression(text))).toEqual([marked, message, expect.stringContaining(fix)]);
});

test.each([
  ["normal(x + z)", "normal(x + z)", 'This formula has no "~".', "response ~ family(terms)"],
  ["y x z", "y x z", 'This formula has no "~".', "response ~ family(terms)"],
  ["y = x + z", "=", 'This formula has no "~".', 'Write "~" in place of "=".'],
  ["~ x", "~", 'The response is missing before "~".', "Name its column"],
  ["bf(y ~ x)", "~", 'The response before "~" is not complete.', "response ~ family(terms)"],
  ["y ~", "~", 'A value is missing after "~".', "Add the value"],
  ["y ~ normal(x, sigma ~ z)", "~", 'A formula has only one "~".', "sigma = z"],
  ["y | trials(n + 1) ~ x", "| trials(n + 1)", 'Only the response stands before "~".', "binomial(..., trials = n + 1)"],
  ["y | weights(w) ~ x", "| weights(w)", 'Only the response stands before "~".', "Remove the bar"],
  ["y ~ (1 | p | g)", "|", "A group term has only one bar.", "(1 | a) + (1 | b)"],
  ["y ~ (a|g + b|g)", "|", "A group term has only one bar.", "(1 | a) + (1 | b)"],
  ["y ~ nb(x|g||h)", "||", "A group term has only one bar.", "(1 | a/b)"],
  ["y ~ (1 | )", "|", 'A value is missing after "|".', "Add the value"],
  ["y ~ .", ".", '"." has no meaning here.', "Write out each column's name."],
  ["y ~ c.x#i.g", "#", '"#" has no meaning here.', "a:b"],
  ["y ~ x, z", ",", "A comma only separates the arguments of a call.", 'Join terms with "+".'],
  ["", "", "The formula is empty.", "y ~ normal(x)"],
])("the formula %j", (text, marked, message, fix) => {
  expect(refusal(() => parseFormula(text))).toEqual([marked, message, expect.stringContaining(fix)]);
});

test.each([
  ["a long sum", `${"a+".repeat(501)}a`, "A formula or an expression may have at most 500 operators."],
  ["a run of signs", `${"-".repeat(19_000)}a`, "A formula or an expression may have at most 500 operators."],
  ["nested calls", `${"f(".repeat(51)}a${")".repeat(51)}`, "Parentheses may nest at most 50 deep."],
  ["a huge text", "(".repeat(5_000_000), "This expression is longer than 20,000 characters."],
])("%s is past a limit", (_, text, message) => {
  expect(refusal(() => parseExpression(text))?.[1]).toBe(message);
});

test("the unclosed parenthesis is the one marked", () => {
  expect(() => parseExpression("f(a) + g(h(b)")).toThrow(
    expect.objectContaining({ problem: expect.objectContaining({ place: expect.objectContaining({ start: 8 }) }) }),
  );
});

test("any text gives a tree or a refusal with a place", () => {
  const piece = fc.constantFrom(..."xy1 ~~(())+-*^:|,=<&'`.", "not ", " and ", "f(", "trials(", "||", "y ~ ");
  const text = fc.oneof(fc.string({ unit: piece, maxLength: 9 }), fc.string({ unit: "binary" }));
  fc.assert(
    fc.property(text, (typed) => {
      refusal(() => parseExpression(typed));
      refusal(() => parseFormula(typed));
      refusal(() => parseFormula(`y ~ f(${typed})`));
    }),
    { seed: 3, numRuns: 3000 },
  );
});
