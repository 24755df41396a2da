// The covariance between the rows of an exact model: its processes, its group effects and its noise, by position.
import type { Model, Parameter, Total } from "../model/model.ts";
import { isStationary, type StationaryName } from "./kernels.ts";
import { parametersOf } from "./process.ts";

/** A function of one statistic of two rows: their inner product, their squared distance, or whether labels match. */
export interface Factor {
  readonly kernel: StationaryName | "inner" | "same";
  /** Positions among the inputs of `GpRows`. */
  readonly inputs: readonly number[];
  /** Positions among the parameters, one for each input of a stationary kernel. */
  readonly relevances: readonly number[];
}

export interface Hyperparameter extends Parameter {
  /** A `group` or `noise` parameter is reported as an SD, and enters the covariance squared. */
  readonly role: "amplitude" | "relevance" | "group" | "noise";
}

export interface Covariance {
  /** The noise comes last. */
  readonly parameters: readonly Hyperparameter[];
  readonly factors: readonly Factor[];
  readonly products: readonly { readonly amplitude?: number; readonly factors: readonly number[] }[];
  /** Of the mean's columns, which are centred: an intercept comes first, and is its value at the centres. */
  readonly coefficients: readonly (Parameter & { readonly centre: number })[];
  readonly hasIntercept: boolean;
}

export const isSd = ({ role }: Hyperparameter): boolean => role === "group" || role === "noise";

/** The hyperparameters of a setting as the covariance takes them. */
export const variancesOf = ({ parameters }: Covariance, setting: Float64Array): Float64Array =>
  Float64Array.from(parameters, (parameter, at) => (isSd(parameter) ? setting[at] ** 2 : setting[at]));

/** Each reported coefficient and total as a mix of the coefficients. The intercept is reported for uncentred columns. */
export function reportedMixes(
  { coefficients, hasIntercept }: Covariance,
  totals: readonly Total[],
): Map<string, Float64Array> {
  const sums = [...coefficients.map(({ name }) => ({ name, of: [name] })), ...totals];
  return new Map(
    sums.map(({ name, of }, at) => [
      name,
      Float64Array.from(coefficients, (own) => +of.includes(own.name) - (hasIntercept && at === 0 ? own.centre : 0)),
    ]),
  );
}

/** Inputs are numbered as `rowsOf` lists them. */
export function covarianceOf({
  predictors: [{ gps, blocks, intercept, slopes }],
  scalars: [sigma],
}: Model): Covariance {
  const parameters: Hyperparameter[] = [];
  const factors: Factor[] = [];
  const products: Covariance["products"][number][] = [];
  const positionOf = ({ name }: Parameter): number => parameters.findIndex((known) => known.name === name);
  let firstInput = 0;
  for (const term of gps) {
    for (const parameter of parametersOf(term)) {
      const isAmplitude = term.products.some(({ amplitude }) => amplitude?.name === parameter.name);
      parameters.push({ ...parameter, role: isAmplitude ? "amplitude" : "relevance" });
    }
    for (const { amplitude, factors: own } of term.products) {
      products.push({ amplitude: amplitude && positionOf(amplitude), factors: own.map((at) => factors.length + at) });
    }
    for (const { kernel, inputs, relevances } of term.factors) {
      factors.push({
        kernel: isStationary(kernel) ? kernel : "inner",
        inputs: inputs.map((at) => firstInput + at),
        relevances: relevances.map(positionOf),
      });
    }
    firstInput += term.inputs.length;
  }
  for (const { effects } of blocks.filter((block) => !block.isFixed)) {
    const same = factors.push({ kernel: "same", inputs: [firstInput++], relevances: [] }) - 1;
    for (const { sd, term } of effects) {
      const slope = term ? [factors.push({ kernel: "inner", inputs: [firstInput++], relevances: [] }) - 1] : [];
      products.push({ amplitude: parameters.push({ ...sd, role: "group" }) - 1, factors: [same, ...slope] });
    }
  }
  parameters.push({ ...sigma, role: "noise" });
  const coefficients = [
    ...(intercept ? [{ ...intercept, centre: 0 }] : []),
    ...slopes.map(({ coefficient, centre }) => ({ ...coefficient, centre })),
  ];
  return { parameters, factors, products, coefficients, hasIntercept: intercept !== undefined };
}
