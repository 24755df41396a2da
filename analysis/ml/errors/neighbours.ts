// Finds the pairs of rows that share a period and lie within some distance, without looking at the other pairs.
// Places are points on the unit sphere in a grid of cubes, so neither the poles nor the date line are special.
import { gather } from "../../../core/gather.ts";
import type { Panel } from "../../../core/panel.ts";
import { sortRows } from "./sort-rows.ts";

export const EARTH_RADIUS_KM = 6371.0088;
/** With cubes of this side, three coordinates still fit in one exact number. */
const LEAST_SIDE = 2e-5;
const RADIANS = Math.PI / 180;

export type Places = Pick<Panel, "unit" | "units" | "time"> & {
  readonly lat: Float64Array;
  readonly lon: Float64Array;
};

/** Gets a row, and the first `count` of its `partners` with their distances. Each pair comes once. */
export type PairVisitor = (row: number, count: number, partners: Int32Array, km: Float64Array) => void;

const STEPS = [-1, 0, 1];

/** Up to 0.1, or 1,276 km, the series is good to 13 digits and several times quicker. */
function arcsine(x: number): number {
  if (x > 0.1) return Math.asin(Math.min(1, x));
  const s = x * x;
  return x * (1 + s * (1 / 6 + s * (3 / 40 + s * (5 / 112 + s * (35 / 1152 + s * (63 / 2816))))));
}

export class Neighbours {
  /** The rows by period and cube. A visitor is given positions in this order. */
  readonly order: Int32Array;
  private readonly time: Int32Array;
  private readonly cube: Int32Array;
  private readonly point: readonly Float64Array[];
  /** For each cube, the occupied ones in half of the directions around it. */
  private readonly adjacent: readonly (readonly number[])[];
  private readonly reach: number;
  private readonly chord: number;

  constructor({ unit, units, time, lat, lon }: Places, reachKm: number) {
    this.reach = reachKm;
    // The margin leaves the decision to the distance itself.
    this.chord = 2.000001 * Math.sin(Math.min(Math.PI, reachKm / EARTH_RADIUS_KM) / 2);
    const side = Math.max(this.chord, LEAST_SIDE);
    const across = Math.ceil(2 / side) + 3;
    const slot = (coordinate: number): number => Math.floor((coordinate + 1) / side) + 1;

    const [x, y, z] = STEPS.map(() => new Float64Array(unit.length));
    const cube = new Int32Array(unit.length);
    const cubes = new Map<number, number>();
    const lastRows = new Int32Array(units.length).fill(-1);
    for (let row = 0; row < unit.length; row++) {
      const last = lastRows[unit[row]];
      if (last >= 0 && lat[last] === lat[row] && lon[last] === lon[row]) {
        x[row] = x[last];
        y[row] = y[last];
        z[row] = z[last];
        cube[row] = cube[last];
        continue;
      }
      lastRows[unit[row]] = row;
      x[row] = Math.cos(RADIANS * lat[row]) * Math.cos(RADIANS * lon[row]);
      y[row] = Math.cos(RADIANS * lat[row]) * Math.sin(RADIANS * lon[row]);
      z[row] = Math.sin(RADIANS * lat[row]);
      const key = (slot(x[row]) * across + slot(y[row])) * across + slot(z[row]);
      if (!cubes.has(key)) cubes.set(key, cubes.size);
      cube[row] = cubes.get(key) as number;
    }

    const offsets = STEPS.flatMap((a) => STEPS.flatMap((b) => STEPS.map((c) => (a * across + b) * across + c)));
    const forward = offsets.filter((offset) => offset > 0);
    this.adjacent = Array.from(cubes.keys(), (key) =>
      forward.map((offset) => cubes.get(key + offset)).filter((other) => other !== undefined),
    );
    this.order = sortRows(time, sortRows(cube));
    this.time = gather(time, this.order);
    this.cube = gather(cube, this.order);
    this.point = [x, y, z].map((values) => gather(values, this.order));
  }

  visit(visitor: PairVisitor): void {
    const { time, cube, adjacent } = this;
    const [starts, ends] = [new Int32Array(adjacent.length), new Int32Array(adjacent.length)];
    const [partners, km] = [new Int32Array(time.length), new Float64Array(time.length)];
    for (let first = 0, end = 0; first < time.length; first = end) {
      for (; end < time.length && time[end] === time[first]; end++) {
        if (ends[cube[end]] <= first) starts[cube[end]] = end;
        ends[cube[end]] = end + 1;
      }
      for (let row = first; row < end; row++) {
        let count = this.addNear(row, starts[cube[row]], row, 0, partners, km);
        for (const other of adjacent[cube[row]]) {
          if (ends[other] > first) count = this.addNear(row, starts[other], ends[other], count, partners, km);
        }
        if (count > 0) visitor(row, count, partners, km);
      }
    }
  }

  private addNear(
    row: number,
    from: number,
    to: number,
    found: number,
    partners: Int32Array,
    km: Float64Array,
  ): number {
    const { point, chord, reach } = this;
    const x = point[0];
    const y = point[1];
    const z = point[2];
    let count = found;
    for (let other = from; other < to; other++) {
      const dx = x[other] - x[row];
      const dy = y[other] - y[row];
      const dz = z[other] - z[row];
      const squared = dx * dx + dy * dy + dz * dz;
      if (squared > chord * chord) continue;
      // A quarter of the squared chord is the haversine of the angle.
      km[count] = 2 * EARTH_RADIUS_KM * arcsine(Math.sqrt(squared) / 2);
      if (km[count] <= reach) partners[count++] = other;
    }
    return count;
  }
}
