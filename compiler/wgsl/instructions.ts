// Prints a loop's instructions as WGSL. Beside each value goes a flag that says when it is not a finite number.
import type { Primitive } from "../../core/algebra.ts";
import type { Instruction } from "../kernel/kernel.ts";
import { FINITE, HIGHEST_EXPONENT, mayOverflow, type Range, rangeOf, SMALLEST } from "./ranges.ts";

/** A value's name, and the flags of which any marks it invalid. */
interface Value {
  readonly name: string;
  readonly flags: readonly string[];
  readonly range: Range;
}

interface Rule {
  readonly value: (x: string, y: string, z: string) => string;
  /** When valid arguments give no finite result, unless their ranges rule that out. */
  readonly fails?: (x: Value, y: Value) => string | false;
  /** The arguments whose overflow might leave no trace in the result. Sums and products pass theirs on. */
  readonly absorbs?: readonly number[];
}

/** Flags are joined late, because most values share theirs, but not so late that the joins grow long. */
const MOST_LOOSE_FLAGS = 4;

const isTooHigh = ({ name, range }: Value) => range[1] > HIGHEST_EXPONENT && `${name} > HIGHEST_EXPONENT`;
const isNearZero = ({ name, range }: Value) => range[0] < SMALLEST && range[1] > -SMALLEST && `abs(${name}) < SMALLEST`;

const RULES: Record<Primitive, Rule> = {
  add: { value: (x, y) => `${x} + ${y}` },
  sub: { value: (x, y) => `${x} - ${y}` },
  mul: { value: (x, y) => `${x} * ${y}` },
  div: { value: (x, y) => `${x} / ${y}`, fails: (_, y) => isNearZero(y), absorbs: [1] },
  min: { value: (x, y) => `min(${x}, ${y})`, absorbs: [0, 1] },
  max: { value: (x, y) => `max(${x}, ${y})`, absorbs: [0, 1] },
  neg: { value: (x) => `-${x}` },
  abs: { value: (x) => `abs(${x})` },
  floor: { value: (x) => `floor(${x})` },
  sqrt: { value: (x) => `sqrt(max(${x}, 0))`, fails: (x) => x.range[0] < 0 && `${x.name} < 0`, absorbs: [0] },
  exp: { value: (x) => `exp_of(${x})`, fails: isTooHigh, absorbs: [0] },
  expm1: { value: (x) => `expm1_of(${x})`, fails: isTooHigh, absorbs: [0] },
  log: { value: (x) => `log_of(${x})`, fails: (x) => x.range[0] < SMALLEST && `${x.name} < SMALLEST`, absorbs: [0] },
  log1p: { value: (x) => `log1p_of(${x})`, fails: (x) => x.range[0] <= -1 && `${x.name} <= -1`, absorbs: [0] },
  less: { value: (x, y) => `${x} < ${y}`, absorbs: [0, 1] },
  lessEqual: { value: (x, y) => `${x} <= ${y}`, absorbs: [0, 1] },
  equal: { value: (x, y) => `${x} == ${y}`, absorbs: [0, 1] },
  and: { value: (x, y) => `${x} & ${y}` },
  or: { value: (x, y) => `${x} | ${y}` },
  not: { value: (x) => `!${x}` },
  select: { value: (test, yes, no) => `select(${no}, ${yes}, ${test})` },
};

export type Reading = Extract<Instruction, { readonly buffer: unknown }>;

/** Where in memory an instruction finds its bits. They need no flag if the host has seen that all are valid. */
export type Source = (reading: Reading) => { word: string; isValid: boolean };

/** The statements that work out a loop's instructions. */
export class InstructionPrinter {
  private lines: string[] = [];
  private readonly values: Value[] = [];
  private readonly flagNames = new Map<string, string>();
  private readonly instructions: readonly Instruction[];
  private readonly source: Source;

  constructor(instructions: readonly Instruction[], source: Source) {
    this.instructions = instructions;
    this.source = source;
  }

  /** The statements for some of the instructions. Those of an earlier call must be in scope. */
  print(isChosen: (instruction: number) => boolean): string[] {
    this.lines = [];
    for (const [number, instruction] of this.instructions.entries()) {
      if (isChosen(number)) this.values[number] = this.define(`v${number}`, instruction);
    }
    return this.lines;
  }

  result(instruction: number): { name: string; isInvalid: string } {
    const { name, flags } = this.values[instruction];
    return { name, isInvalid: flags.join(" | ") || "false" };
  }

  /** A real instruction's value in the form that memory holds. */
  bits(instruction: number): string {
    const { name, isInvalid } = this.result(instruction);
    return `to_bits(${name}, ${isInvalid})`;
  }

  private flag(condition: string): string {
    if (!this.flagNames.has(condition)) {
      const name = `bad${this.flagNames.size}`;
      this.flagNames.set(condition, name);
      this.lines.push(`let ${name} = ${condition};`);
    }
    return this.flagNames.get(condition) as string;
  }

  private any(flags: readonly string[]): string {
    return flags.length <= 1 ? (flags[0] ?? "false") : this.flag(flags.toSorted().join(" | "));
  }

  private read(name: string, reading: Reading): string[] {
    const { word, isValid } = this.source(reading);
    this.lines.push(`let ${name}_bits = ${word};`, `let ${name} = bitcast<f32>(${name}_bits);`);
    return isValid ? [] : [this.flag(`is_invalid(${name}_bits)`)];
  }

  private define(name: string, instruction: Instruction): Value {
    switch (instruction.op) {
      case "constant": {
        const single = Math.fround(instruction.value);
        this.lines.push(`let ${name} = ${Number.isFinite(single) ? single.toExponential() : 0}f;`);
        return Number.isFinite(single)
          ? { name, flags: [], range: [single, single] }
          : { name, flags: ["true"], range: [0, 0] };
      }
      case "load":
      case "broadcast":
      case "gather":
        return { name, flags: this.read(name, instruction), range: FINITE };
      default: {
        const args = instruction.args.map((arg) => this.values[arg]);
        this.lines.push(`let ${name} = ${RULES[instruction.op].value(args[0].name, args[1]?.name, args[2]?.name)};`);
        const flags = [...new Set(this.flagsOf(instruction.op, args))];
        const range = rangeOf(
          instruction.op,
          args.map((arg) => arg.range),
        );
        return { name, flags: flags.length > MOST_LOOSE_FLAGS ? [this.any(flags)] : flags, range };
      }
    }
  }

  private flagsOf(op: Primitive, args: readonly Value[]): string[] {
    const [x, y, z] = args;
    const inherited = args.flatMap(({ flags }) => flags);
    if (op === "select") {
      if (y.flags.length + z.flags.length === 0) return inherited;
      return [...x.flags, this.flag(`select(${this.any(z.flags)}, ${this.any(y.flags)}, ${x.name})`)];
    }
    if ((op === "and" || op === "or") && inherited.length > 0) {
      // One valid operand can settle the answer, as when the other tests a branch that was not taken.
      const isOpen = ({ name, flags }: Value): string => `(${this.any(flags)} | ${op === "and" ? "" : "!"}${name})`;
      return [this.flag(`${this.any([...new Set(inherited)])} & ${isOpen(x)} & ${isOpen(y)}`)];
    }
    const { fails, absorbs = [] } = RULES[op];
    const overflows = absorbs.map((at) => mayOverflow(args[at].range) && `has_overflowed(${args[at].name})`);
    return [...inherited, ...[...overflows, fails?.(x, y)].flatMap((test) => (test ? [this.flag(test)] : []))];
  }
}
