// Prints a loop's instructions as WGSL. Beside each value goes a flag that says when it is not a finite number.
import type { Primitive } from "../../core/algebra.ts";
import type { Instruction } from "../kernel/kernel.ts";

/** A value's name, and the flags of which any marks it invalid. */
interface Value {
  readonly name: string;
  readonly flags: readonly string[];
}

interface Rule {
  readonly value: (x: string, y: string, z: string) => string;
  /** When valid arguments give no finite result. */
  readonly fails?: (x: string, y: string) => string;
  /** The arguments whose overflow might leave no trace in the result. Sums and products pass theirs on. */
  readonly absorbs?: readonly number[];
}

/** Flags are joined late, because most values share theirs, but not so late that the joins grow long. */
const MOST_LOOSE_FLAGS = 4;

const RULES: Record<Primitive, Rule> = {
  add: { value: (x, y) => `${x} + ${y}` },
  sub: { value: (x, y) => `${x} - ${y}` },
  mul: { value: (x, y) => `${x} * ${y}` },
  div: { value: (x, y) => `${x} / ${y}`, fails: (_, y) => `abs(${y}) < SMALLEST`, absorbs: [1] },
  min: { value: (x, y) => `min(${x}, ${y})`, absorbs: [0, 1] },
  max: { value: (x, y) => `max(${x}, ${y})`, absorbs: [0, 1] },
  neg: { value: (x) => `-${x}` },
  abs: { value: (x) => `abs(${x})` },
  floor: { value: (x) => `floor(${x})` },
  sqrt: { value: (x) => `sqrt(max(${x}, 0))`, fails: (x) => `${x} < 0`, absorbs: [0] },
  exp: { value: (x) => `exp_of(${x})`, fails: (x) => `${x} > HIGHEST_EXPONENT`, absorbs: [0] },
  expm1: { value: (x) => `expm1_of(${x})`, fails: (x) => `${x} > HIGHEST_EXPONENT`, absorbs: [0] },
  log: { value: (x) => `log_of(${x})`, fails: (x) => `${x} < SMALLEST`, absorbs: [0] },
  log1p: { value: (x) => `log1p_of(${x})`, fails: (x) => `${x} <= -1`, absorbs: [0] },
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
      const name = `v${number}`;
      if (isChosen(number)) this.values[number] = { name, flags: this.define(name, instruction) };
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

  private define(name: string, instruction: Instruction): string[] {
    switch (instruction.op) {
      case "constant": {
        const single = Math.fround(instruction.value);
        this.lines.push(`let ${name} = ${Number.isFinite(single) ? single.toExponential() : 0}f;`);
        return Number.isFinite(single) ? [] : ["true"];
      }
      case "load":
      case "broadcast":
      case "gather":
        return this.read(name, instruction);
      default: {
        const args = instruction.args.map((arg) => this.values[arg]);
        this.lines.push(`let ${name} = ${RULES[instruction.op].value(args[0].name, args[1]?.name, args[2]?.name)};`);
        const flags = [...new Set(this.flagsOf(instruction.op, args))];
        return flags.length > MOST_LOOSE_FLAGS ? [this.any(flags)] : flags;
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
    return [
      ...inherited,
      ...absorbs.map((position) => this.flag(`has_overflowed(${args[position].name})`)),
      ...(fails ? [this.flag(fails(x.name, y?.name))] : []),
    ];
  }
}
