// Says what is wrong with a row of tokens, with the right spelling for what R, Python and Stata users type.
import { tokenMatcher } from "chevrotain";
import { refuse } from "../core/problem.ts";
import { spanning } from "./excerpt.ts";
import { LIMITS } from "./limits.ts";
import type { Token } from "./tokens.ts";
import { Close, Comma, Equals, Foreign, Infix, Name, Numeral, Open, Prefix, Stray, Text, Tilde } from "./tokens.ts";

const MEMBERSHIP = 'Write is_in(x, "a", "b").';
const SPLIT = "Compute parts of it under derive, or under let in a family.";

const SPELLINGS: readonly (readonly [typed: RegExp, fix: string])[] = [
  [/^%in%$/, MEMBERSHIP],
  [/^%%$/, "Write % for the remainder."],
  [/^(%\/%|\/\/)$/, "Write floor(a / b)."],
  [/^(%\*%|[×·∗])$/, "Write * for a product."],
  [/^===$/, "Write ==."],
  [/^(!==|<>|~=|≠)$/, "Write !=."],
  [/^(=<|≤)$/, "Write <=."],
  [/^(=>|≥)$/, "Write >=."],
  [/^!$/, 'Write "not", as in not (x > 0).'],
  [/^[−–—]$/, "Write the plain minus sign -."],
  [/^[∼˜～]$/, "Write the plain tilde ~."],
  [/^[“”„‘’]$/, 'Write the plain quotation mark ".'],
  [/^::$/, "Write the function's name without its package."],
  [/^\$$/, "Write the column's name without its table."],
  [/^#$/, "For an interaction write a:b, or a*b with the main effects."],
  [/^\.+$/, "Write out each column's name. To test for a missing value, write is_missing(x)."],
  [/^[[\]{}]$/, "Group with round parentheses. A name with brackets goes in backticks, as in `x[1]`."],
  [/^``$/, "Put a name between the backticks."],
];

/** The faults that show without the grammar. Bounding the nesting here keeps the parser's recursion shallow. */
export function checkTokens(tokens: readonly Token[]): void {
  const unclosed: Token[] = [];
  let operators = 0;
  for (const token of tokens) {
    if (tokenMatcher(token, Stray) || tokenMatcher(token, Foreign)) refuseSign(token);
    if (tokenMatcher(token, Numeral) && !Number.isFinite(Number(token.image))) {
      refuse(token.span, "This number is too large.", "Use a number below 1e308.");
    }
    if (isOperator(token) && ++operators > LIMITS.operators) {
      refuse(token.span, `A formula or an expression may have at most ${LIMITS.operators} operators.`, SPLIT);
    }
    if (tokenMatcher(token, Open) && unclosed.push(token) > LIMITS.nesting) {
      refuse(token.span, `Parentheses may nest at most ${LIMITS.nesting} deep.`, SPLIT);
    }
    if (tokenMatcher(token, Close) && !unclosed.pop()) {
      refuse(token.span, 'This ")" closes nothing.', 'Remove it, or add the "(" that it should close.');
    }
  }
  if (unclosed.length > 0) refuse(unclosed.at(-1)?.span, 'This "(" is never closed.', 'Add the missing ")".');
}

const isOperator = (token: Token): boolean => tokenMatcher(token, Infix) || tokenMatcher(token, Prefix);

function refuseSign({ image, span }: Token): never {
  if (/^["'`]$/.test(image)) refuse(span, `This ${image} is never closed.`, `Add the closing ${image}.`);
  if (/\p{C}/u.test(image)) {
    const code = image.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
    refuse(span, `There is an invisible character here (U+${code}).`, "Delete it, or type the line again.");
  }
  const fix = SPELLINGS.find(([typed]) => typed.test(image))?.[1];
  refuse(span, `"${image}" has no meaning here.`, fix ?? "Remove it, or put the name that holds it in backticks.");
}

/** Explains why the grammar stopped at `tokens[index]`, which is past the end when the text stops too early. */
export function refuseUnexpected(tokens: readonly Token[], index: number, isFormula: boolean): never {
  const token: Token | undefined = tokens[index];
  const previous: Token | undefined = tokens[index - 1];
  if (isFormula && !tokens.some((each) => tokenMatcher(each, Tilde))) {
    const equals = token && tokenMatcher(token, Equals);
    refuse(
      equals ? token.span : spanning(tokens[0].span, tokens[tokens.length - 1].span),
      'This formula has no "~".',
      equals ? 'Write "~" in place of "=".' : "Write response ~ family(terms), as in y ~ normal(x).",
    );
  }
  if (token && tokenMatcher(token, Equals)) {
    refuse(token.span, '"=" only names an argument of a call.', 'Write "==" to compare two values.');
  }
  if (token && tokenMatcher(token, Tilde)) refuseTilde(tokens, index, isFormula);
  if (!previous) refuse(token.span, `Nothing comes before "${token.image}".`, "Put a value before it, or remove it.");
  if (!token || ![Name, Numeral, Text, Close].some((type) => tokenMatcher(previous, type))) {
    refuse(previous.span, `A value is missing after "${previous.image}".`, "Add the value, or remove the sign.");
  }
  if (tokenMatcher(token, Comma)) {
    refuse(
      token.span,
      "A comma only separates the arguments of a call.",
      isFormula ? 'Join terms with "+".' : 'Join conditions with "and", and write numbers as in 1234.5.',
    );
  }
  refuseNeighbours(previous, token, tokens[index + 1]);
}

function refuseTilde(tokens: readonly Token[], index: number, isFormula: boolean): never {
  const { span } = tokens[index];
  if (!isFormula) refuse(span, '"~" has a meaning only in a formula.', 'Remove it, or write "not" for a negation.');
  if (index === 0) refuse(span, 'The response is missing before "~".', "Name its column, as in y ~ normal(x).");
  if (tokens.findIndex((token) => tokenMatcher(token, Tilde)) === index) {
    refuse(span, 'The response before "~" is not complete.', "Write response ~ family(terms), as in y ~ normal(x).");
  }
  refuse(
    span,
    'A formula has only one "~".',
    "Predict another parameter with a named argument, as in y ~ normal(x, sigma = z).",
  );
}

/** Two values with no operator between them. */
function refuseNeighbours(left: Token, right: Token, next: Token | undefined): never {
  const word = right.image.toLowerCase();
  if (word === "in" || (word === "not" && next?.image === "in")) {
    refuse(right.span, 'There is no operator "in".', MEMBERSHIP);
  }
  if ((word === "and" || word === "or") && next) {
    refuse(right.span, `There is no operator "${right.image}".`, `Write "${word}" in lower case.`);
  }
  if (left.image === "NOT") refuse(left.span, 'There is no operator "NOT".', 'Write "not" in lower case.');
  if (word === "if") refuse(right.span, '"if" cannot follow a value.', "Write if(test, a, b), or use filter.");
  const gap = left.startOffset + left.image.length < right.startOffset ? " " : "";
  const joined = left.image + gap + right.image;
  const asName = /[()"'`]/.test(joined) ? "" : `, or write \`${joined}\` in backticks if it is one name`;
  refuse(
    spanning(left.span, right.span),
    `An operator is missing between "${left.image}" and "${right.image}".`,
    `Put one between them, such as + or *${asName}.`,
  );
}
