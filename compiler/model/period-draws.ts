// The effects of periods that an `ar1()` or `rw()` was not fitted to: forecasts, and bridges across gaps.
import { bisectLeft } from "d3-array";
import type { PooledBlock, Process } from "./model.ts";

interface Known {
  readonly time: number;
  readonly draws: Float64Array;
}

/**
 * Gives the draws at a level of the block, given those of the fitted periods. `drawsOf` has nothing for a period that
 * the fit lacks, and `normals` gives the same standard normals for the same key. A period is reached by doubling the
 * distance and then halving it, so its draws do not depend on which others are asked for, and a far one is cheap.
 */
export function periodDraws(
  { effects: [effect], process }: PooledBlock,
  drawsOf: (name: string) => Float64Array | undefined,
  normals: (key: string) => Float64Array,
): (level: number) => Float64Array {
  const { correlation, times, fitted } = process as Process;
  const sd = drawsOf(effect.sd.name) as Float64Array;
  const ar = correlation && drawsOf(correlation.name);
  const kept = (gap: number, draw: number): number => (ar ? ar[draw] ** gap : 1);
  const variance = (gap: number, draw: number): number => sd[draw] ** 2 * (ar ? 1 - kept(gap, draw) ** 2 : gap);

  const made = new Map<number, Known>();
  /** Both processes look the same backward in time, so `from` may lie on either side. */
  function drawn(time: number, from?: Known, beyond?: Known): Known {
    const known = made.get(time);
    if (known) return known;
    const draws = normals(`${effect.sd.name} ${time}`).map((z, draw) => {
      if (!from) return sd[draw] * z;
      const gap = Math.abs(time - from.time);
      const [mean, spread] = [kept(gap, draw) * from.draws[draw], variance(gap, draw)];
      if (!beyond) return mean + Math.sqrt(spread) * z;
      const rest = Math.abs(beyond.time - time);
      const [onward, noise] = [kept(rest, draw), variance(rest, draw)];
      const total = noise + onward * onward * spread;
      const surprise = beyond.draws[draw] - onward * mean;
      return mean + (onward * spread * surprise) / total + Math.sqrt((spread * noise) / total) * z;
    });
    return made.set(time, { time, draws }).get(time) as Known;
  }

  function between(time: number, one: Known, other: Known): Float64Array {
    if (time === other.time) return other.draws;
    const middle = drawn(Math.floor((one.time + other.time) / 2), one, other);
    return between(time, Math.sign(time - middle.time) === Math.sign(one.time - middle.time) ? one : other, middle);
  }

  function outward(time: number, edge: Known): Float64Array {
    const side = Math.sign(time - edge.time);
    for (let near = edge, reach = 1; ; reach *= 2) {
      const far = drawn(edge.time + side * reach, near);
      if (side * (far.time - time) >= 0) return between(time, near, far);
      near = far;
    }
  }

  const anchors = fitted.times.flatMap((time, at) => {
    const draws = drawsOf(fitted.levelNames[at]);
    return draws ? { time, draws } : [];
  });
  if (anchors.length === 0) anchors.push(drawn(fitted.times[0]));
  const anchorTimes = anchors.map(({ time }) => time);
  return (level) => {
    const time = times[level];
    const next = bisectLeft(anchorTimes, time);
    const [before, after] = [anchors[next - 1], anchors[next]];
    if (after?.time === time) return after.draws;
    return before && after ? between(time, before, after) : outward(time, before ?? after);
  };
}
