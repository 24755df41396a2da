// Crossed blocks can trade a constant without changing any row: all regions up and all months down. Only the priors limit
// that, and those of unpooled effects are wide. So the earlier block is mapped with the later ones' mean integrated out.
import type { Graph } from "../graph/graph.ts";
import type { Axis, Index, Node } from "../graph/node.ts";
import { inner } from "./matrix.ts";

/** The intercepts of a block that is mapped later. */
export interface Partner {
  readonly index: Index;
  readonly variance: Node;
  /** At the reference point, measured from their prior mean. */
  readonly held: Node;
}

/** What the rows say about a block's levels, in the coordinates that whiten them. */
export interface Whitened {
  /** The curvature and the slope in the intercept alone, before whitening. */
  readonly curvature: Node;
  readonly slope: Node;
  /** The curvature between the intercept and each effect. */
  readonly link: readonly Node[];
  readonly pull: readonly Node[];
}

/** Numbers the sets of levels that rows connect, in the order of their first level of `own`. */
function connectedSets(own: Index, other: Index): { ofOwn: Int32Array; ofOther: Int32Array; count: number } {
  const offset = own.to.size;
  const parents = Int32Array.from({ length: offset + other.to.size }, (_, level) => level);
  const rootOf = (start: number): number => {
    let level = start;
    for (; parents[level] !== level; level = parents[level]) parents[level] = parents[parents[level]];
    return level;
  };
  for (let row = 0; row < own.values.length; row++) {
    parents[rootOf(own.values[row])] = rootOf(offset + other.values[row]);
  }
  const numbers = new Map<number, number>();
  const sets = Int32Array.from(parents.keys(), (level) => {
    const root = rootOf(level);
    return numbers.get(root) ?? numbers.set(root, numbers.size).size - 1;
  });
  return { ofOwn: sets.slice(0, offset), ofOther: sets.slice(offset), count: numbers.size };
}

/**
 * The whitened effects for these standard normal coordinates, and the log Jacobian of this step. Each connected set has
 * one shift, which adds a matrix of rank one to the covariance of its levels, and so stretches one direction.
 */
export function withSharedShift(
  g: Graph,
  index: Index,
  partners: readonly Partner[],
  { curvature, slope, link, pull }: Whitened,
  coordinates: readonly Node[],
): { whitened: Node[]; logJacobian: Node } {
  const joined = partners.map((partner) => ({ ...partner, ...connectedSets(index, partner.index) }));
  const finest = joined.reduce((best, next) => (next.count > best.count ? next : best));
  const axis: Axis = { name: `sets of ${index.to.name}`, size: finest.count };
  const toSets: Index = { from: index.to, to: axis, values: finest.ofOwn };
  const means = joined
    .filter(({ ofOwn }) => ofOwn.every((set, level) => set === finest.ofOwn[level]))
    .map(({ index: { to }, ofOther, variance, held }) => {
      const within: Index = { from: to, to: axis, values: ofOther };
      const levels = g.scatter(g.constant(1), within);
      return { variance: g.div(variance, levels), held: g.div(g.scatter(held, within), levels) };
    });
  const variance = g.total(means.map((mean) => mean.variance));
  const held = g.total(means.map((mean) => mean.held));

  const total = (node: Node): Node => g.scatter(node, toSets);
  const absorbed = inner(g, link, link);
  const precision = g.add(total(g.max(g.sub(curvature, absorbed), 0)), g.div(1, variance));
  const shift = g.div(g.sub(total(g.sub(slope, inner(g, link, pull))), g.div(held, variance)), precision);
  const stretch = g.sqrt(g.add(1, g.div(total(absorbed), precision)));
  const extra = g.div(total(inner(g, link, coordinates)), g.mul(precision, g.add(1, stretch)));
  const along = g.gather(g.sub(extra, shift), toSets);
  return {
    whitened: pull.map((mean, at) => g.add(g.add(mean, coordinates[at]), g.mul(link[at], along))),
    logJacobian: g.sum(g.log(stretch), axis),
  };
}
