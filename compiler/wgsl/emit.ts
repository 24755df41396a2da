// Prints one program of the kernels as WGSL compute shaders, in single precision, for many chains at once.
import type { Buffer, Kernels } from "../kernel/kernel.ts";
import { LIBRARY } from "./library.ts";
import { indented, type Step, stepsOf } from "./steps.ts";
import { Tables } from "./tables.ts";

/** An entry point to dispatch over `workgroups` × chains. */
export interface Dispatch {
  readonly entryPoint: string;
  readonly workgroups: number;
}

export interface WgslProgram {
  readonly source: string;
  /** In the order in which they must run. */
  readonly dispatches: readonly Dispatch[];
  /** What the binding `tables` must hold. */
  readonly tables: Uint32Array<ArrayBuffer>;
  /** How many numbers each chain has in `own_spaces`: the kernels' private space, then room for sums. */
  readonly ownSize: number;
  readonly result: Buffer;
}

/** The pipeline constant that sets a workgroup's size. No result depends on it. */
export const LANES = "lanes";
/** Its default, which fills a wave on every common GPU. */
const DEFAULT_LANES = 64;
/** Neighbouring steps with no more tasks than this share a dispatch, as one workgroup per chain with barriers. */
const MOST_TASKS_OF_SHORT_STEP = 512;
/** Every adapter allows this many. */
const MOST_WORKGROUPS = 65535;

const isShort = ({ tasks }: Step): boolean => tasks <= MOST_TASKS_OF_SHORT_STEP;

function groupIntoDispatches(steps: readonly Step[]): Step[][] {
  const groups: Step[][] = [];
  steps.forEach((step, at) => {
    if (at > 0 && isShort(step) && isShort(steps[at - 1])) groups[groups.length - 1].push(step);
    else groups.push([step]);
  });
  return groups;
}

function printEntryPoint({ entryPoint, workgroups }: Dispatch, steps: readonly Step[], ownSize: number): string {
  const body = steps.flatMap(({ label, tasks, body }, at) => [
    ...(at > 0 ? ["storageBarrier();"] : []),
    `// ${label}`,
    `for (var task = id.x; task < ${tasks}u; task += ${workgroups}u * ${LANES}) {`,
    ...indented(body),
    "}",
  ]);
  return [
    `@compute @workgroup_size(${LANES})`,
    `fn ${entryPoint}(@builtin(global_invocation_id) id: vec3u) {`,
    ...indented([`let own = id.y * ${ownSize}u;`, ...body]),
    "}",
  ].join("\n");
}

/** The shaders only read the shared space. The host fills it, hoisted values included. */
export function emitWgsl(kernels: Kernels, programName: string): WgslProgram {
  const program = kernels.programs.find(({ name }) => name === programName);
  if (!program) throw new Error(`The kernels have no program ${programName}`);
  const tables = new Tables();
  const loops = program.loops.map((loop) => stepsOf(loop, tables, kernels.sizes.private));
  const ownSize = loops.reduce((size, { scratchEnd }) => Math.max(size, scratchEnd), kernels.sizes.private);

  const groups = groupIntoDispatches(loops.flatMap(({ steps }) => steps));
  const dispatches = groups.map(([first], at) => ({
    entryPoint: `${programName}_${at}`,
    workgroups: isShort(first) ? 1 : Math.min(Math.ceil(first.tasks / DEFAULT_LANES), MOST_WORKGROUPS),
  }));
  const source = [
    `override ${LANES} = ${DEFAULT_LANES}u;`,
    LIBRARY,
    ...dispatches.map((dispatch, at) => printEntryPoint(dispatch, groups[at], ownSize)),
  ].join("\n\n");
  return { source, dispatches, tables: tables.joined(), ownSize, result: program.result };
}
