// A process as sines on a box around its inputs, weighted by its spectrum (Riutort-Mayol et al. 2023).
import { withCommas } from "../../core/digits.ts";
import { numbers } from "../../core/numbers.ts";
import { refuse } from "../../core/problem.ts";
import type { Graph } from "../graph/graph.ts";
import type { Node } from "../graph/node.ts";
import { cellOf, type Frame } from "../model/frame.ts";
import type { Basis } from "../model/model.ts";
import { spreadOf } from "../model/spread.ts";
import { isStationary, STATIONARY, type StationaryName } from "./kernels.ts";
import type { GpPlan } from "./plan.ts";
import { type GpInput, type GpSpectrum, type GpTerm, parametersOf } from "./process.ts";

/** In standardised units. The sines vanish at `c` times an input's reach from its middle. */
export interface Box {
  readonly k: number;
  readonly c: number;
  readonly sides: readonly { readonly middle: number; readonly reach: number }[];
}

/** By the number of inputs. More inputs leave room for fewer sines in each. */
const DEFAULTS = [
  { k: 40, c: 2 },
  { k: 14, c: 1.6 },
  { k: 7, c: 1.4 },
];
const MOST_COLUMNS = 1000;
/** The paper's rule: a length scale is resolved down to this times the box's half-width over k. */
const SHORTEST_SCALE: Record<StationaryName, number> = { ard: 1.75, matern52: 2.65, matern32: 3.42 };
/** Weights this small add nothing, and their SDs must stay clear of 0. */
const LEAST_LOG_SD = -25;

export function boxAround({ factors, products, k, c }: GpPlan, inputs: readonly GpInput[]): Box {
  const curved = products.map((product) => product.filter((at) => isStationary(factors[at].kernel)));
  const dimensions = Math.max(1, ...curved.map((product) => product.flatMap((at) => factors[at].inputs).length));
  const sides = inputs.map(({ values }) => {
    const { least, greatest } = spreadOf(values);
    return { middle: (least + greatest) / 2, reach: (greatest - least) / 2 };
  });
  return { k: k ?? DEFAULTS[dimensions - 1].k, c: c ?? DEFAULTS[dimensions - 1].c, sides };
}

/** From a length scale as long as the box is wide, to the shortest that the sines resolve. */
export function relevanceRange(kernel: StationaryName, { k, c, sides }: Box, input: number): [number, number] {
  const halfWidth = c * sides[input].reach;
  const relevance = (scale: number): number => 1 / (STATIONARY[kernel].spectrum.squaredScale * scale ** 2);
  return [relevance(halfWidth), relevance(halfWidth * Math.min(0.5, SHORTEST_SCALE[kernel] / k))];
}

/** The sines' numbers in each dimension, within a ball: a corner of the grid has a higher frequency than k reaches. */
function wavesOf(dimensions: number, k: number): number[][] {
  const squares = (wave: number[]): number => wave.reduce((sum, count) => sum + count * count, 0);
  let waves: number[][] = [[]];
  for (let dimension = 0; dimension < dimensions && waves.length <= MOST_COLUMNS; dimension++) {
    waves = waves
      .flatMap((wave) => Array.from({ length: Math.min(k, MOST_COLUMNS + 1) }, (_, at) => [...wave, at + 1]))
      .filter((wave) => squares(wave) < k * k + dimensions);
  }
  return waves.sort((a, b) => squares(a) - squares(b));
}

/** Toward the box's edge the sines force the process to 0 with no doubt, which would pass for a prediction. */
function checkInside({ variables }: GpPlan, input: number, { values, label }: GpInput, box: Box, frame: Frame): void {
  const { middle, reach } = box.sides[input];
  const row = values.findIndex((value) => Math.abs(value - middle) > (reach * (1 + box.c)) / 2);
  if (row < 0) return;
  refuse(
    cellOf(frame, variables[input].expression, row),
    `${label} lies too far outside the fitted rows here for the basis of gp().`,
    `Fit it again with a wider basis, as in gp(…, c = ${Math.ceil(2 * box.c)}, k = ${2 * box.k}).`,
  );
}

export function buildBasis(
  plan: GpPlan,
  term: GpTerm,
  box: Box,
  naming: { stem: string; unit: number },
  frame: Frame,
): Basis {
  const { inputs, factors, products } = term;
  const columns: (GpSpectrum["columns"][number] & { values: Float64Array })[] = [];
  for (const [product, { factors: own }] of products.entries()) {
    const used = own.flatMap((at) => factors[at].inputs).filter((at) => inputs[at].sd > 0);
    if (!isStationary(factors[own[0]].kernel)) {
      columns.unshift(...used.map((at) => ({ product, frequencies: [], values: inputs[at].values })));
      continue;
    }
    const waves = wavesOf(used.length, box.k);
    if (columns.length + waves.length > MOST_COLUMNS) {
      refuse(plan.span, `This basis has more than ${withCommas(MOST_COLUMNS)} functions, the limit.`, "Lower k.");
    }
    for (const at of used) checkInside(plan, at, inputs[at], box, frame);
    for (const wave of waves) {
      const frequencies = inputs.map(() => 0);
      const values = new Float64Array(frame.rows.count).fill(1);
      for (const [dimension, at] of used.entries()) {
        const halfWidth = box.c * box.sides[at].reach;
        const [edge, height] = [box.sides[at].middle - halfWidth, 1 / Math.sqrt(halfWidth)];
        frequencies[at] = (Math.PI * wave[dimension]) / (2 * halfWidth);
        for (let row = 0; row < values.length; row++) {
          values[row] *= height * Math.sin(frequencies[at] * (inputs[at].values[row] - edge));
        }
      }
      columns.push({ product, frequencies, values });
    }
  }
  const ranges = new Map(
    factors.flatMap(({ kernel, inputs: read, relevances }) =>
      isStationary(kernel)
        ? relevances.map(({ name }, at) => [name, relevanceRange(kernel, box, read[at])] as const)
        : [],
    ),
  );
  const startOf = (name: string): number => {
    const range = ranges.get(name);
    return range ? Math.sqrt(range[0] * range[1]) : naming.unit ** 2 / 4;
  };
  const spectrum: GpSpectrum = {
    term: { factors, products },
    columns: columns.map(({ product, frequencies }) => ({ product, frequencies })),
    resolved: new Map([...ranges].map(([name, [, most]]) => [name, most])),
    k: box.k,
  };
  return {
    label: term.label,
    columns: columns.map(({ values }, at) => {
      const label = `${naming.stem}[${at + 1}]`;
      return { label, name: `w_${label}`, values };
    }),
    hyperparameters: parametersOf(term).map((parameter) => ({ parameter, start: startOf(parameter.name) })),
    gp: { term, spectrum },
  };
}

/** The prior SD of one column's weight, given the nodes of `parametersOf` the term. */
export function basisSd(g: Graph, { term, columns }: GpSpectrum, nodes: readonly Node[], column: number): Node {
  const names = parametersOf(term).map(({ name }) => name);
  const nodeOf = ({ name }: { name: string }): Node => nodes[names.indexOf(name)];
  const { product, frequencies } = columns[column];
  const { amplitude, factors } = term.products[product];
  const logDensities = factors.flatMap((at) => {
    const { kernel, inputs, relevances } = term.factors[at];
    if (!isStationary(kernel)) return [];
    const { freedom, squaredScale } = STATIONARY[kernel].spectrum;
    const axes = inputs.flatMap((input, which) =>
      frequencies[input] > 0 ? { frequency: frequencies[input], relevance: nodeOf(relevances[which]) } : [],
    );
    const half = axes.length / 2;
    const squares = g.total(axes.map((axis) => g.mul(axis.frequency ** 2 / squaredScale, g.div(1, axis.relevance))));
    // The spectral density is (2π)^D times the density of the frequencies.
    const height = g.total(axes.map(({ relevance }) => g.mul(-0.5, g.log(relevance))));
    const gaussian = g.add(half * Math.log((2 * Math.PI) / squaredScale), height);
    if (freedom === Infinity) return g.sub(gaussian, g.mul(0.5, squares));
    const student = numbers.logRising(freedom / 2, half) - half * Math.log(freedom / 2);
    return g.sub(g.add(student, gaussian), g.mul(freedom / 2 + half, g.log1p(g.mul(1 / freedom, squares))));
  });
  const logVariance = g.total([amplitude ? g.log(nodeOf(amplitude)) : 0, ...logDensities]);
  return g.exp(g.max(g.mul(0.5, logVariance), LEAST_LOG_SD));
}
