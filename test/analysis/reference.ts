// Reads the cases that fixtures/make.R wrote, and compares results with R's.
import { readFileSync } from "node:fs";
import { expect } from "vitest";

/** R's NA, NaN and infinities are stored as text. */
type Stored = number | string;

export interface Case {
  readonly name: string;
  /** Chains of a parameter, or data rows of a log likelihood. */
  readonly columns: number;
  readonly draws: Float64Array;
  readonly expected: Readonly<Record<string, number>>;
}

const UNIT = 2 ** -16;
const parse = (value: Stored): number => Number(String(value).replace("Inf", "Infinity"));

export function readCases(file: string): Case[] {
  const stored: { name: string; columns?: number; draws: Stored[]; expected: Record<string, Stored> }[] = JSON.parse(
    readFileSync(new URL(`fixtures/${file}`, import.meta.url), "utf8"),
  );
  return stored.map(({ name, columns = 1, draws, expected }) => ({
    name,
    columns,
    draws: Float64Array.from(draws, (draw) => parse(draw) * UNIT),
    expected: Object.fromEntries(Object.entries(expected).map(([key, value]) => [key, parse(value)])),
  }));
}

export function expectAgreement(actual: object, expected: Case["expected"]): void {
  for (const [key, wanted] of Object.entries(expected)) {
    const got = (actual as Record<string, number>)[key];
    if (!Number.isFinite(wanted)) expect.soft(got, key).toBe(wanted);
    else
      expect.soft(Math.abs(got - wanted), `${key}: ${got} for ${wanted}`).toBeLessThanOrEqual(1e-10 * Math.abs(wanted));
  }
}
