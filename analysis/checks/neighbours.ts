// Each place's nearest neighbours on the globe.

const EARTH_RADIUS_KM = 6371.0088;

export interface Place {
  readonly lat: number;
  readonly lon: number;
}

export interface Neighbours {
  /** Positions among the places. */
  readonly ends: readonly [number, number];
  readonly km: number;
  /** 0 if one of the two is the other's nearest, 1 if its second nearest, and so on. */
  readonly rank: number;
}

/** Every pair in which one place is among the `count` nearest to the other. */
export function nearestPairs(places: readonly Place[], count: number): Neighbours[] {
  const points = places.map(({ lat, lon }) => {
    const [north, east] = [(lat * Math.PI) / 180, (lon * Math.PI) / 180];
    return [Math.cos(north) * Math.cos(east), Math.cos(north) * Math.sin(east), Math.sin(north)];
  });
  const spans = [0, 1, 2].map((axis) =>
    points.reduce((most, point) => Math.max(most, Math.abs(point[axis] - points[0][axis])), 0),
  );
  const axis = spans.indexOf(Math.max(...spans));
  const order = [...points.keys()].sort((a, b) => points[a][axis] - points[b][axis]);

  const pairs = new Map<number, Neighbours>();
  for (const [position, place] of order.entries()) {
    const own = points[place];
    const nearest: { other: number; square: number }[] = [];
    // Outward along the widest axis, until the gap on it alone exceeds the farthest neighbour's distance.
    for (let step = 1, isOpen = true; isOpen; step++) {
      isOpen = false;
      for (let at = position - step; at <= position + step; at += 2 * step) {
        if (at < 0 || at >= order.length) continue;
        const point = points[order[at]];
        const limit = nearest.length < count ? Infinity : nearest[count - 1].square;
        if ((point[axis] - own[axis]) ** 2 >= limit) continue;
        isOpen = true;
        const square = (point[0] - own[0]) ** 2 + (point[1] - own[1]) ** 2 + (point[2] - own[2]) ** 2;
        if (square >= limit) continue;
        nearest.splice(nearest.findLastIndex((near) => near.square <= square) + 1, 0, { other: order[at], square });
        nearest.length = Math.min(nearest.length, count);
      }
    }
    for (const [rank, { other, square }] of nearest.entries()) {
      const ends = [Math.min(place, other), Math.max(place, other)] as const;
      const key = ends[0] * places.length + ends[1];
      const km = 2 * EARTH_RADIUS_KM * Math.asin(Math.min(1, Math.sqrt(square) / 2));
      if (rank < (pairs.get(key)?.rank ?? Infinity)) pairs.set(key, { ends, km, rank });
    }
  }
  return [...pairs.values()];
}
