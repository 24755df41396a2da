// The effects of `ar1()` and `rw()`: their prior, and their map from standard normal coordinates. Each period is tied to
// its two neighbours only, so cyclic reduction finds the conditional posterior in log₂(periods) passes, in linear time.
import type { Graph } from "../graph/graph.ts";
import type { Axis, Index, Node } from "../graph/node.ts";

/** From each period to the next, the effect keeps `kept` of itself, and has noise of this `precision`. */
interface Links {
  readonly kept: Node;
  readonly precision: Node;
}

/** The terms −½·curvature·u² + slope·u of a log density, for each period. */
interface Evidence {
  readonly curvature: Node;
  readonly slope: Node;
}

function indexOf(from: Axis, to: Axis, position: (at: number) => number): Index {
  return { from, to, values: Int32Array.from({ length: from.size }, (_, at) => position(at)) };
}

/** By squaring, since the base may be negative. */
function wholePower(g: Graph, base: Node, exponents: readonly number[], axis: Axis): Node {
  let [power, square] = [g.constant(1), base];
  for (let rest = exponents; rest.some((exponent) => exponent > 0); rest = rest.map((exponent) => exponent >> 1)) {
    const bits = Float64Array.from(rest, (exponent) => exponent & 1);
    if (!bits.includes(0)) power = g.mul(power, square);
    else if (bits.includes(1)) power = g.mul(power, g.add(1, g.mul(g.data("gap's bit", axis, bits), g.sub(square, 1))));
    square = g.mul(square, square);
  }
  return power;
}

export class Periods {
  private readonly g: Graph;
  private readonly axis: Axis;
  private readonly links: Links;
  /** From each link to its two periods. */
  private readonly earlier: Index;
  private readonly later: Index;
  /** The precision of the first period's prior, and 0 for the others. */
  private readonly start: Node;
  private readonly sd: Node;

  /** `axis` has one position for each of the rising `times`. A random walk has no `correlation`. */
  constructor(g: Graph, axis: Axis, times: readonly number[], sd: Node, correlation?: Node) {
    const steps: Axis = { name: `steps of ${axis.name}`, size: axis.size - 1 };
    const gaps = times.slice(1).map((time, at) => time - times[at]);
    const kept = correlation ? wholePower(g, correlation, gaps, steps) : g.constant(1);
    const share = correlation ? g.mul(g.sub(1, kept), g.add(1, kept)) : g.data("gap", steps, Float64Array.from(gaps));
    const precision = g.div(1, g.mul(sd, sd));
    this.g = g;
    this.axis = axis;
    this.sd = sd;
    this.links = { kept, precision: g.mul(precision, g.div(1, share)) };
    this.earlier = indexOf(steps, axis, (step) => step);
    this.later = indexOf(steps, axis, (step) => step + 1);
    this.start = g.mul(precision, g.data("first period", axis, new Float64Array(axis.size).fill(1, 0, 1)));
  }

  /** aᵀQb, where Q is the prior's precision. */
  product(a: Node, b: Node): Node {
    const { g, links, earlier, later } = this;
    const surprise = (u: Node): Node => g.sub(g.gather(u, later), g.mul(links.kept, g.gather(u, earlier)));
    return g.add(
      g.sum(g.mul(this.start, g.mul(a, b)), this.axis),
      g.sum(g.mul(links.precision, g.mul(surprise(a), surprise(b))), earlier.from),
    );
  }

  /** The effects, and their log prior with the map's Jacobian. */
  map({ curvature, slope }: Evidence, coordinates: Node): { effects: Node; logDensity: Node } {
    const { g, axis, links, earlier } = this;
    const logPivots: Node[] = [];
    const effects = reduce(
      g,
      axis,
      { curvature: g.add(curvature, this.start), slope },
      { kept: g.scatter(links.kept, earlier), precision: g.scatter(links.precision, earlier) },
      coordinates,
      logPivots,
    );
    const logDeterminant = g.sub(g.sum(g.log(links.precision), earlier.from), g.mul(2, g.log(this.sd)));
    const twice = g.sub(logDeterminant, g.total([...logPivots, this.product(effects, effects)]));
    return { effects, logDensity: g.mul(0.5, twice) };
  }
}

/**
 * Integrates every second period out, draws the rest, and then draws each of those between its neighbours. `links` lie
 * on their earlier periods, and the last period's has no precision. Every precision is a sum of positive terms.
 */
function reduce(g: Graph, axis: Axis, evidence: Evidence, links: Links, coordinates: Node, logPivots: Node[]): Node {
  const drawn = (pivot: Node, pull: Node, normal: Node, on: Axis): Node => {
    logPivots.push(g.sum(g.log(pivot), on));
    return g.mul(g.add(pull, g.mul(g.sqrt(pivot), normal)), g.div(1, pivot));
  };
  if (axis.size === 1) return drawn(evidence.curvature, evidence.slope, coordinates, axis);

  const odd: Axis = { name: `${axis.size >> 1} periods between`, size: axis.size >> 1 };
  const even: Axis = { name: `${axis.size - odd.size} periods`, size: axis.size - odd.size };
  const [atOdd, beforeOdd] = [1, 0].map((offset) => indexOf(odd, axis, (at) => 2 * at + offset));
  const atEven = indexOf(even, axis, (at) => 2 * at);
  const [left, right] = [0, 1].map((offset) => indexOf(odd, even, (at) => Math.min(at + offset, even.size - 1)));
  const [into, onward] = [beforeOdd, atOdd].map((index) => ({
    kept: g.gather(links.kept, index),
    precision: g.gather(links.precision, index),
  }));

  const [curvature, slope] = [g.gather(evidence.curvature, atOdd), g.gather(evidence.slope, atOdd)];
  const [toLeft, toRight] = [into, onward].map(({ kept, precision }) => g.mul(kept, precision));
  const pivot = g.total([curvature, into.precision, g.mul(toRight, onward.kept)]);
  const variance = g.div(1, pivot);
  const passedOn = (own: Node, leftShare: Node, rightShare: Node): Node => {
    const value = g.mul(g.gather(own, atOdd), variance);
    return g.total([
      g.gather(own, atEven),
      g.scatter(g.mul(leftShare, value), left),
      g.scatter(g.mul(rightShare, value), right),
    ]);
  };
  const rest = reduce(
    g,
    even,
    {
      curvature: passedOn(evidence.curvature, g.mul(toLeft, into.kept), onward.precision),
      slope: passedOn(evidence.slope, toLeft, toRight),
    },
    {
      kept: g.scatter(g.mul(into.kept, onward.kept), left),
      precision: g.scatter(g.mul(g.mul(into.precision, onward.precision), variance), left),
    },
    g.gather(coordinates, atEven),
    logPivots,
  );
  const pull = g.total([slope, g.mul(toLeft, g.gather(rest, left)), g.mul(toRight, g.gather(rest, right))]);
  return g.add(g.scatter(rest, atEven), g.scatter(drawn(pivot, pull, g.gather(coordinates, atOdd), odd), atOdd));
}
