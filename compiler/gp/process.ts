// A predictor's Gaussian processes as plain data: inputs, and a covariance that is a sum of products of kernels.
import type { Parameter } from "../model/model.ts";
import type { KernelName } from "./kernels.ts";

export interface GpInput {
  readonly label: string;
  /** Of the fitted rows, with n − 1. An SD of 0 marks a constant column, whose standardised values are all 0. */
  readonly mean: number;
  readonly sd: number;
  /** Standardised, one per row. */
  readonly values: Float64Array;
}

/** One kernel over some of the term's inputs. */
export interface GpFactor {
  readonly kernel: KernelName;
  /** Positions among the term's inputs. */
  readonly inputs: readonly number[];
  /** The relevance γ of each of those inputs. A kernel of inner products has none. */
  readonly relevances: readonly Parameter[];
}

export interface GpProduct {
  /** Absent when every factor is `dot`. */
  readonly amplitude?: Parameter;
  /** Positions among the term's factors. */
  readonly factors: readonly number[];
}

export interface GpTerm {
  /** As in `gp(lat, lon)`. */
  readonly label: string;
  readonly inputs: readonly GpInput[];
  readonly factors: readonly GpFactor[];
  readonly products: readonly GpProduct[];
}

/** Amplitudes first, then relevances. */
export const parametersOf = ({ products, factors }: Pick<GpTerm, "products" | "factors">): Parameter[] => [
  ...products.flatMap(({ amplitude }) => amplitude ?? []),
  ...factors.flatMap(({ relevances }) => relevances),
];

/** For each column of a term's basis: the product that it belongs to, and its angular frequency in each input. */
export type GpSpectrum = {
  readonly term: Pick<GpTerm, "factors" | "products">;
  readonly columns: readonly { readonly product: number; readonly frequencies: readonly number[] }[];
  /** The largest relevance of each input that the columns can still follow, by name. */
  readonly resolved: ReadonlyMap<string, number>;
  readonly k: number;
};
