// The Chevrotain grammar of formulas and expressions.
import { EmbeddedActionsParser, type IToken } from "chevrotain";
import type { Argument, Expression, Formula } from "./ast.ts";
import { spanning } from "./excerpt.ts";
import { type Chain, groupChain, type Setting } from "./precedence.ts";
import type { Token } from "./tokens.ts";
import {
  Close,
  Comma,
  Equals,
  Infix,
  Name,
  Numeral,
  Open,
  Prefix,
  Text,
  Tilde,
  unquote,
  VOCABULARY,
} from "./tokens.ts";

// Chevrotain hands back the tokens that it was given, and ours have spans.
const spanOf = (token: IToken) => (token as Token).span;
const word = (token: IToken) => ({ text: unquote(token), span: spanOf(token) });

/**
 *     formula  = chain "~" chain
 *     chain    = prefix* operand (infix prefix* operand)*
 *     operand  = number | text | name | name "(" [argument ("," argument)*] ")" | "(" chain ")"
 *     argument = [name "="] chain
 *
 * Precedence comes from a table and not from a ladder of rules, because a bar's depends on its parentheses.
 */
export class Syntax extends EmbeddedActionsParser {
  /** Validating the grammar costs start-up time, so only the tests ask for it. */
  constructor(validate = false) {
    super(VOCABULARY, { maxLookahead: 2, skipValidations: !validate });
    this.performSelfAnalysis();
  }

  readonly formula = this.RULE("formula", (): Formula => {
    const response = this.SUBRULE1(this.chain, { ARGS: ["response"] });
    this.CONSUME(Tilde);
    const right = this.SUBRULE2(this.chain, { ARGS: ["terms"] });
    return this.ACTION(() => ({ response, right, span: spanning(response.span, right.span) }));
  });

  readonly chain = this.RULE("chain", (setting: Setting): Expression => {
    const links: Chain[number][] = [];
    this.SUBRULE1(this.signedOperand, { ARGS: [setting, links] });
    this.MANY(() => {
      links.push(this.CONSUME(Infix) as Token);
      this.SUBRULE2(this.signedOperand, { ARGS: [setting, links] });
    });
    return this.ACTION(() => groupChain(links, setting));
  });

  private readonly signedOperand = this.RULE("signedOperand", (setting: Setting, links: Chain[number][] = []): void => {
    this.MANY(() => links.push(this.CONSUME(Prefix) as Token));
    links.push(
      this.OR<Expression>([
        { ALT: () => this.SUBRULE(this.literal) },
        { ALT: () => this.SUBRULE(this.nameOrCall, { ARGS: [setting] }) },
        { ALT: () => this.SUBRULE(this.parentheses, { ARGS: [setting] }) },
      ]),
    );
  });

  private readonly literal = this.RULE("literal", (): Expression => {
    const token = this.OR([{ ALT: () => this.CONSUME(Numeral) }, { ALT: () => this.CONSUME(Text) }]);
    return token.tokenType === Numeral
      ? { kind: "number", value: Number(token.image), span: spanOf(token) }
      : { kind: "text", value: unquote(token), span: spanOf(token) };
  });

  private readonly nameOrCall = this.RULE("nameOrCall", (setting: Setting): Expression => {
    const name = word(this.CONSUME(Name));
    const args: Argument[] = [];
    const close = this.OPTION(() => {
      this.CONSUME(Open);
      this.MANY_SEP({ SEP: Comma, DEF: () => args.push(this.SUBRULE(this.argument, { ARGS: [setting] })) });
      return this.CONSUME(Close);
    });
    return this.ACTION(() =>
      close
        ? { kind: "call", callee: name, args, span: spanning(name.span, spanOf(close)) }
        : { kind: "name", name: name.text, span: name.span },
    );
  });

  private readonly argument = this.RULE("argument", (setting: Setting): Argument => {
    const name = this.OPTION(() => {
      const token = this.CONSUME(Name);
      this.CONSUME(Equals);
      return word(token);
    });
    const value = this.SUBRULE(this.chain, { ARGS: [inside(setting, "terms")] });
    return name ? { name, value } : { value };
  });

  private readonly parentheses = this.RULE("parentheses", (setting: Setting): Expression => {
    const open = this.CONSUME(Open);
    const inner = this.SUBRULE(this.chain, { ARGS: [inside(setting, "enclosed terms")] });
    const close = this.CONSUME(Close);
    return this.ACTION(() => ({ kind: "parentheses", inner, span: spanning(spanOf(open), spanOf(close)) }));
  });
}

/** Within a response's parentheses there are no terms, only an ordinary expression. */
const inside = (outer: Setting, amongTerms: Setting): Setting =>
  outer === "expression" || outer === "response" ? "expression" : amongTerms;
