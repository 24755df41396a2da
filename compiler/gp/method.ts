// Chooses between the exact process and a basis, and refuses a model that neither can fit.
import { withCommas } from "../../core/digits.ts";
import { refuse } from "../../core/problem.ts";
import type { LinkName } from "../families/links.ts";
import type { Context } from "../model/context.ts";
import type { Block } from "../model/model.ts";
import { isStationary } from "./kernels.ts";
import {
  exactBytes,
  MOST_BASIS_INPUTS,
  MOST_EXACT_BYTES,
  MOST_ROWS_BEFORE_BASIS,
  MOST_ROWS_SAMPLED,
} from "./limits.ts";
import type { GpPlan } from "./plan.ts";

/** The predictor that holds the terms. */
export interface GpPlace {
  /** The family's parameter, unless it is the first. */
  readonly owner?: string;
  /** The size of a large change in the predictor. */
  readonly unit: number;
  readonly link: LinkName;
  readonly blocks: readonly Block[];
  readonly isSolePredictor: boolean;
  readonly hasSplines: boolean;
  readonly hasWeights: boolean;
}

/** A reason that completes "…, because", and a way out. */
type Obstacle = readonly [reason: string, fix: string];

const FEWEST_ROWS = 3;
const SLOW_ROWS = 500;

function obstacleToExact(plans: readonly GpPlan[], place: GpPlace, { family, frame, method }: Context) {
  const { blocks } = place;
  const { count } = frame.rows;
  const factors = plans.reduce((sum, plan) => sum + plan.factors.length, 0);
  const columns = plans.flatMap((plan) => plan.factors.flatMap(({ inputs }) => inputs)).length;
  const grouped = blocks.reduce((sum, { effects }) => sum + 1 + effects.filter(({ term }) => term).length, 0);
  const bytes = exactBytes(count, factors + grouped, columns);
  const gibibytes = (size: number): string => withCommas((size / 2 ** 30).toFixed(1));
  const need = `${withCommas(count)} rows need ${gibibytes(bytes)} GiB of memory, and the limit is ${gibibytes(MOST_EXACT_BYTES)}`;
  const obstacles: [boolean, ...Obstacle][] = [
    [plans.some(({ k, c }) => k || c), "k and c ask for a basis", "remove them"],
    [
      family.name.value !== "normal" || place.link !== "identity",
      "it needs the normal family with the identity link",
      "transform the response and use normal()",
    ],
    [!place.isSolePredictor, "it needs a constant sigma", "remove the terms of sigma"],
    [place.hasWeights, "it takes no weights", "remove the weights"],
    [place.hasSplines, "it takes no s() beside it", "write gp(x) for s(x)"],
    [blocks.some(({ isFixed }) => isFixed), "it takes no fe() beside it", "write factor(g) or (1 | g) for fe(g)"],
    [blocks.some(({ correlation }) => correlation), "it takes no correlated group effects", "write (1 + x || g)"],
    [blocks.some(({ process }) => process), "it takes no ar1() or rw() beside it", "write gp(time, kernel = matern32)"],
    [bytes > MOST_EXACT_BYTES, need, "fit fewer rows"],
    [
      method === "hmc" && count > MOST_ROWS_SAMPLED,
      `sampling ${withCommas(count)} rows would take many hours, and the limit is ${withCommas(MOST_ROWS_SAMPLED)}`,
      "use method: ml",
    ],
  ];
  return obstacles.find(([holds]) => holds)?.slice(1) as Obstacle | undefined;
}

function obstacleToBasis({ factors, products }: GpPlan): Obstacle | undefined {
  const fewInputs = `give each kernel at most ${MOST_BASIS_INPUTS} inputs, as in gp(a, b) + gp(c)`;
  for (const product of products) {
    const own = product.map((at) => factors[at]);
    if (own.length === 1 && !isStationary(own[0].kernel)) continue;
    const inputs = own.flatMap((factor) => factor.inputs);
    const isShared = products.some((other) => other !== product && other.some((at) => product.includes(at)));
    if (isShared || own.some(({ kernel }) => !isStationary(kernel)) || new Set(inputs).size < inputs.length) {
      return ["a basis multiplies only ard and Matérn kernels of different inputs", "write the kernel as a sum"];
    }
    if (inputs.length > MOST_BASIS_INPUTS) return [`a basis takes at most ${MOST_BASIS_INPUTS} inputs`, fewInputs];
  }
  return undefined;
}

export function choosesBasis(plans: readonly GpPlan[], place: GpPlace, context: Context): boolean {
  const { frame, method, notes, observed } = context;
  const { span } = plans[0];
  const { count } = frame.rows;
  if (count < FEWEST_ROWS) refuse(span, `gp() needs at least ${FEWEST_ROWS} rows.`, "Check the table and the filter.");
  const toExact = obstacleToExact(plans, place, context);
  const toBasis = plans.map(obstacleToBasis).find(Boolean);
  const isBasisBetter = toExact || count > MOST_ROWS_BEFORE_BASIS || place.blocks.length > 0;
  if (method === "hmc" && !toBasis && isBasisBetter) return true;
  if (toExact) {
    const changes = [...(method === "ml" ? ["use method: hmc"] : []), ...(toBasis ? [toBasis[1]] : [])];
    refuse(
      span,
      `The exact Gaussian process cannot be fitted, because ${toExact[0]}.${toBasis ? ` Nor can an approximate one, because ${toBasis[0]}.` : ""}`,
      `For the exact process, ${toExact[1]}. For an approximate one on a Hilbert-space basis, ${changes.join(", and ")}.`,
    );
  }
  if (!(observed.spread.sd > 0)) refuse(span, "The response has one value in every row.", "Check the filter.");
  if (method === "hmc" && count > SLOW_ROWS) {
    notes.push(
      `Sampling an exact gp() on ${withCommas(count)} rows is slow, and method: ml is hundreds of times faster.`,
    );
  }
  return false;
}
