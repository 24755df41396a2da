// A model as the optimiser sees it: channels into the family's density, each with its free columns and an offset.
import type { LinkName } from "../../compiler/families/links.ts";
import { familyStarts } from "../../compiler/families/starts.ts";
import type { Model, Parameter, Predictor } from "../../compiler/model/model.ts";
import { addScaled } from "../../core/linear-algebra.ts";
import { type NamedTerm, termsOf } from "./absorb/terms.ts";
import type { Transform } from "./fit.ts";
import type { ByRow } from "./row-loops.ts";

export interface Column {
  /** Its parameter's position in `names`. */
  readonly parameter: number;
  readonly label: string;
  readonly values: Float64Array;
  /** How far each of `names` moves for a unit rise in this column's coefficient. */
  readonly move: Float64Array;
  readonly isIntercept: boolean;
}

/** A predictor, or a free parameter without one, which is a predictor with an intercept alone. */
export interface Channel {
  /** The family's name for it. */
  readonly name: string;
  readonly transform: Transform;
  readonly isScalar: boolean;
  readonly columns: readonly Column[];
  /** With the terms that are held constant. */
  readonly offset?: Float64Array;
  /** Where it is expected to lie, and the size of a large change in it. */
  readonly scale: Predictor["scale"];
  /** Where it has to start, as ordered parameters do. */
  readonly start?: number;
}

export interface Design {
  readonly model: Model;
  readonly count: number;
  readonly weights: ByRow;
  /** All coefficients, and then all parameters without a predictor. */
  readonly names: readonly string[];
  /** Their values when every free coefficient is 0. */
  readonly origin: Float64Array;
  /** One for each of the last `names`. */
  readonly scalars: readonly Transform[];
  readonly channels: readonly Channel[];
  /** The family's parameters that enter the density as plain numbers. */
  readonly held: ReadonlyMap<string, number>;
  readonly terms: readonly NamedTerm[];
}

export const constantOf = ({ prior }: Parameter): number | undefined =>
  prior.kind === "constant" ? prior.value : undefined;

export const coefficientsOf = ({ intercept, slopes }: Predictor): Parameter[] => [
  ...(intercept ? [intercept] : []),
  ...slopes.map(({ coefficient }) => coefficient),
];

function transformOf(scalar: Parameter): Transform {
  const { lower, upper } = scalar;
  const finiteBounds = constantOf(scalar) === undefined ? [lower, upper].filter(Number.isFinite).length : 0;
  const link = (["identity", "log", "logit"] satisfies LinkName[])[finiteBounds];
  return finiteBounds === 0 ? { link } : { link, bounds: { lower, upper } };
}

/** The value on the scale of its link. */
function linked({ bounds }: Transform, value: number): number {
  if (!bounds) return value;
  const [above, below] = [value - bounds.lower, bounds.upper - value];
  return Math.log(above === Infinity ? below : below === Infinity ? above : above / below);
}

export function designOf(model: Model): Design {
  const { count } = model.rows;
  const parameters = [...model.predictors.flatMap(coefficientsOf), ...model.scalars];
  const names = parameters.map(({ name }) => name);
  const origin = Float64Array.from(parameters, (parameter) => constantOf(parameter) ?? 0);
  const starts = new Map(familyStarts(model));
  let ones: Float64Array | undefined;
  const columnOf = (parameter: Parameter, label: string, values?: Float64Array): Column => {
    const at = parameters.indexOf(parameter);
    const move = new Float64Array(names.length).fill(1, at, at + 1);
    if (values) return { parameter: at, label, values, move, isIntercept: false };
    ones ??= new Float64Array(count).fill(1);
    return { parameter: at, label, values: ones, move, isIntercept: true };
  };

  const channels = model.predictors.map((predictor): Channel => {
    const { intercept, link, bounds, scale } = predictor;
    const level = intercept && constantOf(intercept);
    const columns = intercept && level === undefined ? [columnOf(intercept, "the intercept")] : [];
    let offset = predictor.offset?.values;
    if (level !== undefined) offset = (offset ?? new Float64Array(count)).map((value) => value + level);
    for (const { coefficient, label, values, centre } of predictor.slopes) {
      // A constant intercept holds where the columns are at their centres, so the reported one moves with the slopes.
      const shift = level === undefined ? 0 : centre;
      const column = columnOf(coefficient, label, shift === 0 ? values : values.map((value) => value - shift));
      const value = constantOf(coefficient);
      if (intercept && shift !== 0) {
        column.move[parameters.indexOf(intercept)] = -shift;
        origin[parameters.indexOf(intercept)] -= shift * (value ?? 0);
      }
      if (value === undefined) columns.push(column);
      else {
        offset = offset?.slice() ?? new Float64Array(count);
        addScaled(offset, value, column.values);
      }
    }
    const name = predictor.parameter;
    return { name, transform: { link, bounds }, isScalar: false, columns, offset, scale, start: starts.get(name) };
  });

  const held = new Map<string, number>();
  const thresholds = thresholdsOf(model);
  // One that is constant fixes the level of all.
  if (thresholds.length > 0 && thresholds.every((threshold) => constantOf(threshold) === undefined)) {
    // The first threshold stays at 0, and an intercept or the absorbed effects take over the level from it.
    const level = starts.get(thresholds[0].name) ?? 0;
    held.set(thresholds[0].name, 0);
    for (const { name } of thresholds) starts.set(name, (starts.get(name) ?? 0) - level);
    const intercept = columnOf(thresholds[0], "the thresholds");
    for (const threshold of thresholds) intercept.move[parameters.indexOf(threshold)] = -1;
    const own = model.predictors[0].blocks.length > 0 ? [] : [intercept];
    channels[0] = { ...channels[0], start: -level, columns: [...own, ...channels[0].columns] };
  }

  const scalars = model.scalars.map(transformOf);
  for (const [at, scalar] of model.scalars.entries()) {
    const { name } = scalar;
    const value = constantOf(scalar);
    if (value !== undefined) held.set(name, value);
    if (held.has(name)) continue;
    const start = starts.get(name);
    channels.push({
      name,
      transform: scalars[at],
      isScalar: true,
      // Least squares never needs this column.
      get columns() {
        return [columnOf(scalar, name)];
      },
      scale: { location: 0, unit: 1 },
      start: start === undefined ? undefined : linked(scalars[at], start),
    });
  }
  const weights = model.weights?.values ?? 1;
  return { model, count, weights, names, origin, scalars, channels, held, terms: termsOf(model) };
}

export function thresholdsOf({ family, scalars }: Model): Parameter[] {
  const elements = family.vectors?.find(({ isThresholds }) => isThresholds)?.elements ?? [];
  return scalars.filter(({ name }) => elements.includes(name));
}

/** Where the parameters without a predictor start among the `names`. */
export const scalarsStart = ({ names, scalars }: Record<"names" | "scalars", { readonly length: number }>): number =>
  names.length - scalars.length;
