// Each parameter's estimate, standard error and interval, or the reason why it has none.
import { type Design, scalarsStart } from "./design.ts";
import type { Errors } from "./errors/choose.ts";
import type { MlEstimate, ScalarScale } from "./fit.ts";
import type { Gaps } from "./gaps.ts";
import { displaced } from "./scalars.ts";
import { gradientOf, type Solution } from "./solution.ts";
import { halfWidth, INTERVAL_TAIL, twoSidedP, varianceRatio } from "./student.ts";

export const REMARKS = {
  collinear: "collinear, left out",
  infinite: "no finite estimate",
  bound: "at its bound",
  constant: "held constant",
  reference: "fixed at 0",
  noError: "no standard error",
} as const;

/** Beyond this standard error on its link's scale, a bounded parameter counts as near its bound. */
const NEAR_BOUND = 0.5;
const SLOPE_STEP = 1e-5;

const NONE: MlEstimate = { estimate: NaN, se: NaN, lower: NaN, upper: NaN, statistic: NaN, p: NaN };
const fixedAt = (value: number): MlEstimate => ({ ...NONE, estimate: value, se: 0, lower: value, upper: value });

export interface Summaries {
  readonly summaries: Map<string, MlEstimate>;
  readonly remarks: Map<string, string>;
  /** One for each parameter without a predictor. */
  readonly scalars: readonly ScalarScale[];
}

export function summarise(design: Design, solution: Solution, { choices, covariance }: Errors, gaps: Gaps): Summaries {
  const { names, channels, model, held } = design;
  const { estimates, leastSquares } = solution;
  const width = halfWidth(choices.df);
  const summaries = new Map<string, MlEstimate>();
  const remarks = new Map<string, string>();
  const put = (name: string, estimate: MlEstimate, remark?: string): void => {
    summaries.set(name, estimate);
    if (remark || Number.isNaN(estimate.se)) remarks.set(name, remark ?? REMARKS.noError);
  };
  const errorOf = (gradient: Float64Array): number =>
    leastSquares?.isPerfect ? Number.NaN : covariance.standardError(gradient);

  const collinear = new Set(gaps.collinear.map(({ column }) => column.parameter));
  const putSum = (name: string, positions: readonly number[]): void => {
    const gradient = gradientOf(solution, positions);
    const estimate = positions.reduce((sum, at) => sum + estimates[at], 0);
    if (positions.some((at) => collinear.has(at))) put(name, NONE, REMARKS.collinear);
    else if (positions.some((at) => gaps.infinite.has(at))) put(name, NONE, REMARKS.infinite);
    else if (gradient.every((part) => part === 0)) put(name, fixedAt(estimate), REMARKS.constant);
    else {
      const se = errorOf(gradient);
      const [lower, upper, statistic] = [estimate - width * se, estimate + width * se, estimate / se];
      put(name, { estimate, se, lower, upper, statistic, p: twoSidedP(statistic, choices.df) });
    }
  };
  const first = scalarsStart(design);
  for (let at = 0; at < first; at++) putSum(names[at], [at]);
  for (const { name, of } of model.predictors.flatMap(({ totals }) => totals)) {
    putSum(
      name,
      of.map((part) => names.indexOf(part)),
    );
  }

  const scalars = design.scalars.map((transform, position): ScalarScale => {
    const at = first + position;
    const [name, linked, bound] = [names[at], estimates[at], gaps.atBound.get(at)];
    const gradient = gradientOf(solution, [at]);
    if (bound) put(name, { ...NONE, estimate: displaced(transform, bound * Infinity, 0) }, REMARKS.bound);
    else if (collinear.has(at)) put(name, NONE, REMARKS.collinear);
    else if (gaps.infinite.has(at)) put(name, NONE, REMARKS.infinite);
    else if (held.has(name) && gradient.every((part) => part === 0)) {
      put(
        name,
        fixedAt(linked),
        model.scalars[position].prior.kind === "constant" ? REMARKS.constant : REMARKS.reference,
      );
    } else if (leastSquares) {
      const { slope, df } = leastSquares.variance;
      const ends = [INTERVAL_TAIL, 1 - INTERVAL_TAIL].map((p) => -slope * Math.log(varianceRatio(p, df)));
      put(name, throughLink(transform, linked, Math.abs(slope) * Math.sqrt(2 / df), ends));
    } else {
      const se = errorOf(gradient);
      const lean = se > NEAR_BOUND ? solution.leans[channels.findIndex((own) => own.name === name)] : undefined;
      put(name, throughLink({ ...transform, lean }, linked, se, [-width * se, width * se]));
      return { ...transform, lean };
    }
    return transform;
  });
  return { summaries, remarks, scalars };
}

/** The standard error by the delta method. The interval's ends pass through the link, so they stay within bounds. */
function throughLink(own: ScalarScale, linked: number, se: number, ends: readonly number[]): MlEstimate {
  const at = (deviation: number): number => displaced(own, linked, deviation);
  const slope = Math.abs(at(SLOPE_STEP) - at(-SLOPE_STEP)) / (2 * SLOPE_STEP);
  const values = ends.map(at);
  return { ...NONE, estimate: at(0), se: slope * se, lower: Math.min(...values), upper: Math.max(...values) };
}
