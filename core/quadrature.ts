// Integrates a density of unknown place and width, as Chebyshev series on panels that widen away from its peak.
import { type Curve, crossingBetween, findPeak, type Stretch, stretchOnto } from "./unbounded.ts";

/** A density or a set of masses, summed up. */
export interface Tabulated {
  readonly logTotal: number;
  /** The share of the total at or below `y`. */
  cdf(y: number): number;
  quantile(p: number): number;
}

const DEGREE = 16;
const POINTS = Float64Array.from({ length: DEGREE + 1 }, (_, at) => Math.cos((Math.PI * at) / DEGREE));
/** From the values at the points to the coefficients. */
const TRANSFORM = Float64Array.from({ length: (DEGREE + 1) ** 2 }, (_, cell) => {
  const [order, at] = [Math.floor(cell / (DEGREE + 1)), cell % (DEGREE + 1)];
  const halved = (index: number): number => (index % DEGREE === 0 ? 0.5 : 1);
  return (2 / DEGREE) * halved(order) * halved(at) * Math.cos((Math.PI * order * at) / DEGREE);
});

/** Relative to the area near the peak. The series' last terms overstate its error. */
const TOLERANCE = 1e-8;
const NEGLIGIBLE = 1e-12;
const MOST_PANELS = 2000;
/** A tail that has not died away by sinh of this many widths never will. */
const FURTHEST = 180;
/** A search for distant modes takes this many panels to each usual one, out to sinh(12) widths. */
const THOROUGH = { fineness: 16, reach: 12 };

interface Panel {
  readonly from: number;
  readonly to: number;
  /** Of the integral from `from`. */
  readonly series: readonly number[];
  readonly area: number;
}

/** Clenshaw's recurrence. */
function seriesAt(series: readonly number[], x: number): number {
  let next = 0;
  let later = 0;
  for (let order = series.length - 1; order > 0; order--) {
    const current = series[order] + 2 * x * next - later;
    later = next;
    next = current;
  }
  return series[0] + x * next - later;
}

/**
 * The log density over the real line. Near an end of the interval, and far out toward an infinite one, a double cannot
 * hold the value. There the density continues as the power that it has just followed.
 */
function unboundedHeight(logDensity: Curve, stretch: Stretch, lower: number, upper: number): Curve {
  const exact: Curve = (t) => {
    const height = logDensity(stretch.valueAt(t)) + stretch.logSlope(t);
    return Number.isNaN(height) ? -Infinity : height;
  };
  if (lower === -Infinity && upper === Infinity) return exact;
  const edge = (end: number, side: number): number => {
    const margin = Math.min(Math.max(1e-9 * Math.abs(end), 1e-100), 1e-3 * (upper - lower));
    const position = stretch.positionOf(end - side * margin);
    return Number.isFinite(position) ? position : side * 100;
  };
  const first = edge(lower, -1);
  const last = edge(upper, 1);
  return (t) => {
    if (t >= first && t <= last) return exact(t);
    const from = t < first ? first : last;
    const height = exact(from);
    if (height === -Infinity) return height;
    const slope = height - exact(t < first ? first + 1 : last - 1);
    return height + (Math.abs(slope) < 1e-6 ? 0 : slope) * Math.abs(t - from);
  };
}

const terms = new Float64Array(DEGREE + 3);

/** Adds panels that cover `from` to `to`, and returns their area. */
function cover(integrand: Curve, from: number, to: number, panels: Panel[]): number {
  const half = (to - from) / 2;
  const heights: number[] = [];
  for (let at = 0; at <= DEGREE; at++) heights.push(integrand(from + half * (1 + POINTS[at])));
  for (let order = 0, cell = 0; order <= DEGREE; order++) {
    let sum = 0;
    for (let at = 0; at <= DEGREE; at++) sum += TRANSFORM[cell++] * heights[at];
    terms[order] = sum;
  }
  const error = half * (Math.abs(terms[DEGREE - 1]) + Math.abs(terms[DEGREE]));
  if (error > TOLERANCE * (1 + half * terms[0]) && half > 1e-12 && panels.length < MOST_PANELS) {
    return cover(integrand, from, from + half, panels) + cover(integrand, from + half, to, panels);
  }
  const series = [0];
  for (let order = 1; order <= DEGREE + 1; order++) {
    series.push((half * ((order === 1 ? 2 : 1) * terms[order - 1] - terms[order + 1])) / (2 * order));
  }
  series[0] = -seriesAt(series, -1);
  const area = Math.max(0, seriesAt(series, 1));
  panels.push({ from, to, series, area });
  return area;
}

/** A `thorough` search also finds narrow modes far from the first. The density counts as 0 where it is NaN. */
export function integrate(logDensity: Curve, lower: number, upper: number, isThorough = false): Tabulated {
  const none = (logTotal: number): Tabulated => ({ logTotal, cdf: () => Number.NaN, quantile: () => Number.NaN });
  if (!(lower < upper)) return none(-Infinity);
  const stretch = stretchOnto(lower, upper);
  const height = unboundedHeight(logDensity, stretch, lower, upper);
  const { at: peak, top, width } = findPeak(height);
  if (!Number.isFinite(top)) return none(top);

  const integrand: Curve = (u) => {
    const growth = Math.exp(u);
    return (Math.exp(height(peak + (width * (growth - 1 / growth)) / 2) - top) * (growth + 1 / growth)) / 2;
  };
  const panels: Panel[] = [];
  const step = isThorough ? 1 / THOROUGH.fineness : 1;
  let total = 0;
  for (const side of [1, -1]) {
    for (let reach = step; ; reach += step) {
      if (reach > FURTHEST) return none(Infinity);
      const from = side > 0 ? reach - step : -reach;
      total += cover(integrand, from, from + step, panels);
      if (!Number.isFinite(total)) return none(Infinity);
      if (integrand(side * reach) <= NEGLIGIBLE * total && !(isThorough && reach < THOROUGH.reach)) break;
    }
  }
  panels.sort((a, b) => a.from - b.from);

  return {
    logTotal: top + Math.log(width * total),
    cdf(y) {
      if (y <= lower || y >= upper) return y <= lower ? 0 : 1;
      const u = Math.asinh((stretch.positionOf(y) - peak) / width);
      let sum = 0;
      for (const { from, to, series, area } of panels) {
        if (u <= from) break;
        sum += u >= to ? area : Math.max(0, seriesAt(series, (2 * (u - from)) / (to - from) - 1));
      }
      return Math.min(1, sum / total);
    },
    quantile(p) {
      let left = p * total;
      let at = 0;
      for (; at < panels.length - 1 && left > panels[at].area; at++) left -= panels[at].area;
      const { from, to, series, area } = panels[at];
      const x = crossingBetween((trial) => seriesAt(series, trial) - left, -1, 1, 1e-10 * area);
      return stretch.valueAt(peak + width * Math.sinh(from + ((to - from) * (x + 1)) / 2));
    },
  };
}
