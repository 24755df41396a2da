// Cuts a loop into short passes over a tile, with exp and log between them.
import { argsOf, type Effect, type Instruction, type Loop } from "../kernel/kernel.ts";
import { ROUTINES, type Routine } from "./math.ts";

export interface Pass {
  /** The instructions that it works out, in order. It also repeats the reads that they need. */
  readonly computes: readonly number[];
  readonly effects: readonly Effect[];
  /** The instructions whose routine runs straight after it. */
  readonly calls: readonly number[];
}

/** Larger functions cost the optimising compiler more than they save, and the number of locals is limited. */
const LONGEST_PASS = 1000;

export const isRoutine = (op: Instruction["op"]): op is Routine => (ROUTINES as readonly string[]).includes(op);
export const isRead = (instruction: Instruction): boolean => !("args" in instruction);

/** The passes, and the values that one hands to a later one through a scratch buffer. */
export function cutIntoPasses({ instructions, effects }: Loop): { passes: Pass[]; handedOn: Set<number> } {
  // The round from which a value is available: a routine's result comes one round after its argument.
  const earliest: number[] = [];
  for (const instruction of instructions) {
    let round = 0;
    for (const arg of argsOf(instruction)) round = Math.max(round, earliest[arg]);
    earliest.push(round + (isRoutine(instruction.op) ? 1 : 0));
  }

  // Routines and effects run as early as they can, and the rest as late, so that few values are handed on.
  const roundOf = instructions.map(() => Infinity);
  for (const { value } of effects) roundOf[value] = earliest[value];
  for (let value = instructions.length - 1; value >= 0; value--) {
    if (isRoutine(instructions[value].op)) roundOf[value] = earliest[value] - 1;
    for (const arg of argsOf(instructions[value])) roundOf[arg] = Math.min(roundOf[arg], roundOf[value]);
  }

  const rounds = Array.from({ length: 1 + earliest.reduce((a, b) => Math.max(a, b)) }, () => ({
    computes: [] as number[],
    effects: [] as Effect[],
    calls: [] as number[],
  }));
  instructions.forEach((instruction, value) => {
    if (!isRead(instruction)) rounds[roundOf[value]][isRoutine(instruction.op) ? "calls" : "computes"].push(value);
  });
  for (const effect of effects) rounds[earliest[effect.value]].effects.push(effect);

  const passes = rounds.flatMap((round) => {
    const early: Pass[] = [];
    while (round.computes.length > LONGEST_PASS) {
      early.push({ computes: round.computes.splice(0, LONGEST_PASS), effects: [], calls: [] });
    }
    return [...early, round];
  });

  const handedOn = new Set<number>();
  for (const pass of passes) {
    const own = new Set(pass.computes);
    for (const value of usedBy(pass, instructions))
      if (!own.has(value) && !isRead(instructions[value])) handedOn.add(value);
    for (const value of pass.calls) handedOn.add(value).add(argsOf(instructions[value])[0]);
  }
  return { passes, handedOn };
}

/** The values that a pass's arithmetic and effects take, once for each use. */
export function usedBy({ computes, effects }: Pass, instructions: readonly Instruction[]): number[] {
  return [...computes.flatMap((value) => argsOf(instructions[value])), ...effects.map((effect) => effect.value)];
}
