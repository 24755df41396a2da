// Prints kernels as WGSL compute shaders, in single precision, for many chains at once.
import type { Kernels } from "../kernel/kernel.ts";
import { LIBRARY } from "./library.ts";
import { indented, Room, type Step, type StepLimits } from "./step.ts";
import { stepsOf } from "./steps.ts";

/** Named lists of steps over the same chains' spaces. */
export interface Plan {
  readonly routines: ReadonlyMap<string, readonly Step[]>;
  /** How many words each chain needs. */
  readonly ownSize: number;
}

/** How the chains lie in a buffer and in workgroups. No result depends on it. */
export interface Geometry {
  /** The chains in one buffer, a multiple of 4. */
  readonly stride: number;
  /** A software adapter runs vectors of four one after another, and pays for idle lanes and for barriers. */
  readonly isSoftware: boolean;
}

export interface Dispatch {
  readonly label: string;
  /** The function `main`, which needs the `preamble`. */
  readonly code: string;
  readonly workgroups: readonly [chains: number, tasks: number];
  /** Roughly how many operations one chain takes. */
  readonly work: number;
  /** What the binding `table` must hold: each step's `base` and number of tasks, and then their own tables. */
  readonly table: Uint32Array<ArrayBuffer>;
}

/** Neighbouring steps with less work than this share a dispatch, in which a few chains have one workgroup. */
const MOST_WORK_OF_SHORT_STEP = 60_000;
/** Eight chains fill the smallest unit that a GPU reads from memory, and 32 fill a wave. */
const WORKGROUPS = {
  short: { chains: 8, size: 256 },
  long: { chains: 32, size: 128 },
  software: { chains: 4, size: 4 },
};
/** The time to compile a shader grows faster than its length, so steps share one only up to this many lines. */
const MOST_LINES = { hardware: 2000, software: 200 };
/** Every adapter allows this many. */
const MOST_WORKGROUPS = 65535;

/** The shaders only read the shared space. The host fills it, hoisted values included. */
export function planOf(kernels: Kernels, shared: Float64Array, limits: StepLimits): Plan {
  let ownSize = kernels.sizes.private;
  const routines = kernels.programs.map(({ name, loops }): [string, Step[]] => [
    name,
    loops.flatMap((loop) => {
      const room = new Room(kernels.sizes.private);
      const steps = stepsOf(loop, shared, room, limits);
      ownSize = Math.max(ownSize, room.end);
      return steps;
    }),
  ]);
  return { routines: new Map(routines), ownSize };
}

export const preamble = ({ stride }: Geometry): string => `const STRIDE = ${stride}u;\n${LIBRARY}`;

const isShort = ({ work, tasks, isSlab }: Step): boolean => !isSlab && (tasks === 1 || work <= MOST_WORK_OF_SHORT_STEP);
/** With its two entries at the start of a dispatch's table. */
const wordsOf = ({ table }: Step): number => 2 + (table?.length ?? 0);

function grouped(steps: readonly Step[], tableWords: number, mostLines: number): Step[][] {
  const groups: Step[][] = [];
  let [words, lines] = [0, 0];
  for (const [at, step] of steps.entries()) {
    const isFull = words + wordsOf(step) > tableWords || lines + step.body.length > mostLines;
    if (at === 0 || !isShort(step) || !isShort(steps[at - 1]) || isFull) {
      groups.push([]);
      [words, lines] = [0, 0];
    }
    groups[groups.length - 1].push(step);
    words += wordsOf(step);
    lines += step.body.length;
  }
  return groups;
}

function joinedTable(steps: readonly Step[]): Uint32Array<ArrayBuffer> {
  const whole = new Uint32Array(steps.reduce((words, step) => words + wordsOf(step), 0));
  let base = 2 * steps.length;
  for (const [at, { tasks, table = [] }] of steps.entries()) {
    whole.set([base, tasks], 2 * at);
    whole.set(table, base);
    base += table.length;
  }
  return whole;
}

function dispatchOf(steps: readonly Step[], { stride, isSoftware }: Geometry): Dispatch {
  const kind = isSoftware ? "software" : isShort(steps[0]) ? "short" : "long";
  const chainLanes = Math.min(WORKGROUPS[kind].chains, stride & -stride);
  const taskLanes = WORKGROUPS[kind].size / chainLanes;
  const body = steps.flatMap(({ label, body }, at) => [
    ...(at > 0 && taskLanes > 1 ? ["storageBarrier();"] : []),
    `// ${label}`,
    `for (var task = id.y; task < table[${2 * at + 1}u]; task += workgroups.y * ${taskLanes}u) {`,
    ...indented([`let base = table[${2 * at}u];`, ...body]),
    "}",
  ]);
  const code = [
    `@compute @workgroup_size(${chainLanes}, ${taskLanes})`,
    "fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {",
    ...indented(["let chain = id.x;", ...body]),
    "}",
  ].join("\n");
  return {
    label: [...new Set(steps.map(({ label }) => label))].join(", "),
    code,
    workgroups: [
      stride / chainLanes,
      isShort(steps[0]) ? 1 : Math.min(Math.ceil(steps[0].tasks / taskLanes), MOST_WORKGROUPS),
    ],
    work: steps.reduce((total, { work }) => total + work, 0),
    table: joinedTable(steps),
  };
}

/** In the order in which they must run. */
export const dispatchesOf = (steps: readonly Step[], geometry: Geometry, { tableWords }: StepLimits): Dispatch[] =>
  grouped(steps, tableWords, MOST_LINES[geometry.isSoftware ? "software" : "hardware"]).map((group) =>
    dispatchOf(group, geometry),
  );

/** One module with every dispatch of a model, as a GPU with no limits would run them for 64 chains. */
export function printWgsl(kernels: Kernels): string {
  const geometry = { stride: 64, isSoftware: false };
  const limits = { tableWords: 2 ** 30, stagedWords: Infinity, work: Infinity };
  const { routines } = planOf(kernels, new Float64Array(kernels.sizes.shared), limits);
  const functions = [...routines].flatMap(([name, steps]) =>
    dispatchesOf(steps, geometry, limits).map(({ code }, at) => code.replace("fn main(", `fn ${name}_${at}(`)),
  );
  return [preamble(geometry), ...functions].join("\n\n");
}
