// The steps of a Hamiltonian transition around a model's own: the momentum, the motion, the metric and the accept step.
// The coordinates are those of `runtime/sampler/metric.ts`, and the motion is that of `runtime/sampler/integrator.ts`.
import type { Buffer, Kernels } from "../kernel/kernel.ts";
import { WARP_KNEE } from "../wasm/vector-routines.ts";
import type { Plan } from "./emit.ts";
import { indented, own, Room, type Step, type StepLimits } from "./step.ts";
import { sumTree } from "./sum-tree.ts";

/** The sizes of a metric: of all coordinates, of its dense block, and its number of further directions. */
export interface MetricShape {
  readonly dimension: number;
  readonly scalars: number;
  readonly rank: number;
}

/** As in Stan: a trajectory that gains more energy than this has diverged. */
const DIVERGENT_ENERGY = 1000;
/** No sum of squares overflows below this, and a trajectory that gets here has long diverged. */
const LARGEST_NUMBER = 1e9;
const COORDINATES_PER_TASK = 32;

/** Gives each name the next stretch of its length. */
function laidOut<Name extends string>(room: Room, lengths: Record<Name, number>): Record<Name, number> {
  const entries = Object.entries<number>(lengths).map(([name, length]) => [name, room.take(length)]);
  return Object.fromEntries(entries);
}

/** The host reads and writes runs of neighbouring entries, so their order matters. */
const stateOf = (room: Room, { dimension, rank }: MetricShape, chunks: number) =>
  laidOut(room, {
    key: 2,
    iteration: 1,
    // The step, the tangent of half of it, and its sine.
    step: 3,
    // The latest transition, and the point that it kept.
    acceptance: 1,
    isDivergent: 1,
    isAccepted: 1,
    energy: 1,
    // All of the proposal's energy error that is not its change in log density.
    otherError: 1,
    keptChange: 1,
    keptPosition: dimension,
    keptPoint: dimension,
    keptGradient: dimension,
    keptLogJacobian: 1,
    // The trajectory under way.
    point: dimension,
    momentum: dimension,
    gradient: dimension,
    warped: dimension,
    weights: rank,
    weightParts: rank * chunks,
    isBroken: 1,
    // The kinetic energy at the start and the end, and the warp's log Jacobian at the end.
    totals: 3,
    totalParts: 3 * chunks,
  });

export type ChainState = ReturnType<typeof stateOf>;

/** Where the binding `constants` holds each part of the metric. An image is A times a direction times its stretch. */
export const constantsOf = ({ dimension, scalars, rank }: MetricShape) =>
  laidOut(new Room(0), {
    centres: dimension,
    scales: dimension,
    skews: dimension,
    axes: scalars * scalars,
    directions: rank * dimension,
    images: rank * dimension,
    end: 0,
  });

const real = (offset: number, position?: string): string => `bitcast<f32>(${own(offset, position)})`;
const set = (offset: number, position: string | undefined, value: string): string =>
  `${own(offset, position)} = bitcast<u32>(${value});`;
const constant = (offset: number, position: string): string => `constants[${offset}u + ${position}]`;
const tamed = (value: string): string => `clamp(${value}, -${LARGEST_NUMBER}f, ${LARGEST_NUMBER}f)`;
/** An invalid number counts as 0. The step that kicks with the gradient notes that there was one. */
const guarded = (offset: number, position: string): string => tamed(`valid_or_zero(${own(offset, position)})`);

/** The routines `begin`, `leap` and `end` of one transition, from the routines `gradient` and `change`. */
export function trajectoryPlan(
  kernels: Kernels,
  model: Plan,
  shape: MetricShape,
  limits: StepLimits,
): Plan & { state: ChainState; position: number; change: number } {
  const { dimension, scalars, rank } = shape;
  const chunks = Math.ceil(dimension / COORDINATES_PER_TASK);
  const room = new Room(model.ownSize);
  const state = stateOf(room, shape, chunks);
  const metric = constantsOf(shape);
  const position = (kernels.vectors.get("position") as Buffer).offset;
  const [slopes, change] = kernels.programs.map(({ result }) => result.offset);

  const eachCoordinate = (label: string, work: number, body: string[]): Step => ({
    label,
    tasks: dimension,
    work: dimension * work,
    body: ["let at = task;", ...body],
  });
  const overChunk = (chunk: string, body: string[]): string[] => [
    `for (var at = ${chunk}; at < ${dimension}u; at += ${chunks}u) {`,
    ...indented(body),
    "}",
  ];
  const totalled = (count: number, parts: number, totals: number): Step[] =>
    sumTree(
      Array.from({ length: count }, (_, at) => ({
        start: parts + at * chunks,
        end: parts + (at + 1) * chunks,
        total: totals + at,
      })),
      room,
      limits,
    );
  const randomBits = (counter: string): string =>
    `random_bits(vec2u(${own(state.key)}, ${own(state.key + 1)}), vec2u(${own(state.iteration)}, ${counter}))`;
  const warpAt = [
    `let skew = ${constant(metric.skews, "at")};`,
    `let root = sqrt(y * y + ${WARP_KNEE});`,
    "let slope = 1 + skew * y / root;",
  ];

  /** Sets the weights to the products of a vector with the rows of a matrix. */
  function project(vector: number, rows: number): Step[] {
    const product = `${constant(rows, `task / ${chunks}u * ${dimension}u + at`)} * ${guarded(vector, "at")}`;
    const body = [
      "var total = 0f;",
      ...overChunk(`task % ${chunks}u`, [`total += ${product};`]),
      set(state.weightParts, "task", "total"),
    ];
    const step = { label: "metric", tasks: rank * chunks, work: 16 * rank * dimension, body };
    return rank === 0 ? [] : [step, ...totalled(rank, state.weightParts, state.weights)];
  }

  /** Sets `mixed` to an entry of the dense block's product with a vector, plus the weighted rows of a matrix. */
  const mix = (vector: number, axisEntry: string, rows: number): string[] => [
    `var mixed = select(${guarded(vector, "at")}, 0f, at < ${scalars}u);`,
    `for (var other = 0u; other < select(0u, ${scalars}u, at < ${scalars}u); other++) {`,
    `  mixed += ${constant(metric.axes, axisEntry)} * ${guarded(vector, "other")};`,
    "}",
    `for (var row = 0u; row < ${rank}u; row++) {`,
    `  mixed += ${constant(rows, `row * ${dimension}u + at`)} * ${real(state.weights, "row")};`,
    "}",
  ];
  const mixingWork = 50 + 16 * (rank + (scalars * scalars) / dimension);

  const begin: Step = {
    label: "momentum",
    tasks: chunks,
    work: 200 * dimension,
    body: [
      "var kinetic = 0f;",
      ...overChunk("task", [
        `let p = normal_of(${randomBits("at")});`,
        set(state.momentum, "at", "p"),
        `${own(state.point, "at")} = ${own(state.keptPoint, "at")};`,
        `${own(state.gradient, "at")} = ${own(state.keptGradient, "at")};`,
        // Less its mean, the sum stays small and keeps its digits.
        "kinetic += 0.5 * (p * p - 1);",
      ]),
      set(state.totalParts, "task", "kinetic"),
    ],
  };

  // Three shears make the rotation, and keep the volume exactly however their factors are rounded.
  const move = eachCoordinate("move", 60, [
    `var y = ${real(state.point, "at")};`,
    `var p = ${real(state.momentum, "at")} + 0.5 * ${real(state.step)} * (${real(state.gradient, "at")} + y);`,
    `y += ${real(state.step + 1)} * p;`,
    `p -= ${real(state.step + 2)} * y;`,
    `y = ${tamed(`y + ${real(state.step + 1)} * p`)};`,
    ...warpAt,
    set(state.point, "at", "y"),
    set(state.momentum, "at", "p"),
    set(state.warped, "at", `${constant(metric.centres, "at")} + ${constant(metric.scales, "at")} * (y + skew * root)`),
  ]);
  const place = eachCoordinate("metric", mixingWork, [
    ...mix(state.warped, `other * ${scalars}u + at`, metric.images),
    set(position, "at", "mixed"),
  ]);
  const kick = eachCoordinate("kick", mixingWork + 60, [
    ...mix(slopes, `at * ${scalars}u + other`, metric.directions),
    `let y = ${real(state.point, "at")};`,
    ...warpAt,
    `let pull = ${tamed(`mixed * ${constant(metric.scales, "at")} * slope + ${WARP_KNEE} * skew / (root * root * root * slope)`)};`,
    `let p = ${real(state.momentum, "at")} + 0.5 * ${real(state.step)} * (pull + y);`,
    set(state.gradient, "at", "pull"),
    set(state.momentum, "at", tamed("p")),
    `if (is_invalid(${own(slopes, "at")}) | (max(abs(p), abs(y)) >= ${LARGEST_NUMBER}f)) { ${own(state.isBroken)} = 1u; }`,
  ]);

  const measure: Step = {
    label: "energy",
    tasks: chunks,
    work: 80 * dimension,
    body: [
      "var kinetic = 0f;",
      "var log_jacobian = 0f;",
      ...overChunk("task", [
        `let y = ${real(state.point, "at")};`,
        `let p = ${real(state.momentum, "at")};`,
        ...warpAt,
        "kinetic += 0.5 * (p * p - 1);",
        "log_jacobian += log_of(slope);",
      ]),
      set(state.totalParts + chunks, "task", "kinetic"),
      set(state.totalParts + 2 * chunks, "task", "log_jacobian"),
    ],
  };
  const decide: Step = {
    label: "accept",
    tasks: 1,
    work: 200,
    body: [
      `let broken = ${own(state.isBroken)} == 1u;`,
      `let invalid = broken | is_invalid(${own(change)});`,
      `let change = clamp(valid_or_zero(${own(change)}), -1e20f, 1e20f);`,
      `let start = ${real(state.totals)} - ${real(state.keptLogJacobian)};`,
      `let other = ${real(state.totals + 1)} - ${real(state.totals + 2)} - start;`,
      `let error = other - (change - ${real(state.keptChange)});`,
      `let accepted = !invalid & (error < -log_of(uniform_of(${randomBits(`${dimension}u`)}.x)));`,
      set(state.acceptance, undefined, "select(exp_of(min(-error, 0)), 0f, invalid)"),
      set(state.isDivergent, undefined, `f32(invalid | (error > ${DIVERGENT_ENERGY}))`),
      set(state.isAccepted, undefined, "f32(accepted)"),
      set(state.energy, undefined, `start - ${real(state.keptChange)} + select(0f, error, accepted)`),
      `${own(state.otherError)} = to_bits(other, broken);`,
      "if (accepted) {",
      ...indented([
        set(state.keptChange, undefined, "change"),
        `${own(state.keptLogJacobian)} = ${own(state.totals + 2)};`,
      ]),
      "}",
      `${own(state.isBroken)} = 0u;`,
      `${own(state.iteration)} += 1u;`,
    ],
  };
  const keep = eachCoordinate("accept", 40, [
    `if (${real(state.isAccepted)} == 1) {`,
    `  ${own(state.keptPosition, "at")} = ${own(position, "at")};`,
    `  ${own(state.keptPoint, "at")} = ${own(state.point, "at")};`,
    `  ${own(state.keptGradient, "at")} = ${own(state.gradient, "at")};`,
    "}",
  ]);

  const ofModel = (name: string): readonly Step[] => model.routines.get(name) as readonly Step[];
  const routines = new Map([
    ["begin", [begin]],
    [
      "leap",
      [
        move,
        ...project(state.warped, metric.directions),
        place,
        ...ofModel("gradient"),
        ...project(slopes, metric.images),
        kick,
      ],
    ],
    ["end", [...ofModel("change"), measure, ...totalled(3, state.totalParts, state.totals), decide, keep]],
  ]);
  return { routines, ownSize: room.end, state, position, change };
}
