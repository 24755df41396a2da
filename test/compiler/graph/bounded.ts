// Plain arithmetic that carries a bound on its rounding error in single precision, so that no tolerance is guessed.
import type { Algebra, Operation } from "../../../core/algebra.ts";
import { numbers } from "../../../core/numbers.ts";
import { SPECIALS } from "../../../core/special.ts";

export interface Bounded {
  readonly value: number;
  readonly slack: number;
}

/** Four units in the last place. WGSL allows a division 2.5. */
const ROUNDING = 2 ** -21;
/** Takes a slack to double precision. The special functions are good to 10⁻¹⁵, and that leaves them a factor of 30. */
export const TO_DOUBLE = 2 ** -24;
/** The gamma functions subtract terms of up to this size, whatever their result. */
const CANCELLED_IN_SPECIALS = 32;
const UNDERFLOW = 1e-37;
const UNROUNDED = new Set(["less", "lessEqual", "equal", "and", "or", "not", "floor", "min", "max", "neg", "abs"]);

export const exactly = (value: number): Bounded => ({ value, slack: 0 });

function apply(op: Operation, args: readonly Bounded[]): Bounded {
  if (op === "select") {
    const chosen = args[args[0].value ? 1 : 2];
    return args[0].slack === 0 ? chosen : { value: chosen.value, slack: Infinity };
  }
  const at = (moved: number, sign: number): number => {
    const [x, y, z] = args.map(({ value, slack }, position) => (position === moved ? value + sign * slack : value));
    return numbers[op](x, y, z);
  };
  const value = at(-1, 0);
  let slack = UNROUNDED.has(op) ? 0 : ROUNDING * Math.abs(value) + UNDERFLOW;
  if (op in SPECIALS) slack += ROUNDING * CANCELLED_IN_SPECIALS;
  for (const moved of args.keys()) slack += Math.max(Math.abs(at(moved, 1) - value), Math.abs(at(moved, -1) - value));
  return { value, slack };
}

export const bounded = Object.fromEntries(
  Object.keys(numbers).map((op) => [
    op,
    (...args: (Bounded | number)[]) =>
      apply(
        op as Operation,
        args.map((arg) => (typeof arg === "number" ? exactly(arg) : arg)),
      ),
  ]),
) as unknown as Algebra<Bounded>;

/** In any order of addition that is no worse than a tree's. */
export const boundedTotal = (terms: readonly Bounded[]): Bounded => ({
  value: terms.reduce((sum, { value }) => sum + value, 0),
  slack: terms.reduce((sum, { value, slack }) => sum + slack + 4 * ROUNDING * Math.abs(value), 0),
});
