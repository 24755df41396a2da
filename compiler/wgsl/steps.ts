// Turns a loop into steps of independent tasks: first its positions, then the rounds of its sums and scatters.
import type { Effect, Loop } from "../kernel/kernel.ts";
import { element, InstructionPrinter } from "./instructions.ts";
import { type Stretch, sumTree } from "./sum-tree.ts";
import type { Tables } from "./tables.ts";

/** Statements to run once for each `task` below `tasks`. The next step may read what any of them wrote. */
export interface Step {
  readonly label: string;
  readonly tasks: number;
  readonly body: readonly string[];
}

/** On a long axis one task takes this many positions, and keeps its share of each sum in a register. */
const POSITIONS_PER_TASK = 8;
/** Up to this many positions each have a task of their own. */
const FEWEST_SHARED_TASKS = 64;

export const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

/** How an effect is printed: before a task's positions, at each, and after them, with what is then left to add up. */
interface Writing {
  readonly before?: string;
  readonly each: string;
  readonly after?: string;
  readonly stretches?: readonly Stretch[];
}

/** The loop may use a chain's own space from `scratchStart` up to the `scratchEnd` that it returns. */
export function stepsOf(loop: Loop, tables: Tables, scratchStart: number): { steps: Step[]; scratchEnd: number } {
  const { name, size } = loop.axis;
  const tasks = Math.min(size, Math.max(FEWEST_SHARED_TASKS, Math.ceil(size / POSITIONS_PER_TASK)));
  const printer = new InstructionPrinter(loop.instructions, tables);
  let scratchEnd = scratchStart;
  const take = (length: number): number => {
    scratchEnd += length;
    return scratchEnd - length;
  };

  function writing(effect: Effect, number: number): Writing {
    const bits = printer.bits(effect.value);
    const { buffer } = effect;
    if (effect.op === "store") return { each: `${element(buffer, "at")} = ${bits};` };
    const offset = take(effect.op === "sum" ? tasks : size);
    const scratch = { space: "private", offset } as const;
    if (effect.op === "scatter") {
      const { ranks, starts } = tables.sorted(effect.index);
      return {
        each: `${element(scratch, `tables[${ranks}u + at]`)} = ${bits};`,
        stretches: Array.from({ length: effect.index.to.size }, (_, level) => ({
          start: offset + starts[level],
          end: offset + starts[level + 1],
          total: buffer.offset + level,
        })),
      };
    }
    return {
      before: `var sum${number} = 0u;`,
      each: `sum${number} = plus(sum${number}, ${bits});`,
      after: `${element(scratch, "task")} = sum${number};`,
      stretches: [{ start: offset, end: offset + tasks, total: buffer.offset }],
    };
  }

  const writings = loop.effects.map(writing);
  // Neighbouring tasks take neighbouring positions, so that a device can merge their reads.
  const body = [
    ...writings.flatMap(({ before }) => before ?? []),
    `for (var at = task; at < ${size}u; at += ${tasks}u) {`,
    ...indented([...printer.lines, ...writings.map(({ each }) => each)]),
    "}",
    ...writings.flatMap(({ after }) => after ?? []),
  ];
  const stretches = writings.flatMap((written) => written.stretches ?? []);
  const rounds = sumTree(stretches, take).map((round): Step => {
    const table = tables.place(round.flatMap(({ start, end, total }) => [start, end, total]));
    return { label: "sums", tasks: round.length, body: [`add_up(own, ${table}u + 3u * task);`] };
  });
  // An axis is named by the user's data, and its label goes into a comment.
  return { steps: [{ label: name.replace(/[^\w:.]/g, "_"), tasks, body }, ...rounds], scratchEnd };
}
