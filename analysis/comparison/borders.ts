// Projects borders onto a small canvas with equal areas, and keeps no more detail than it can show.
import {
  type GeoGeometryObjects,
  geoArea,
  geoAzimuthalEqualArea,
  geoBounds,
  geoEqualEarth,
  geoIdentity,
  geoPath,
} from "d3-geo";
import type { Feature, Ring } from "./geojson.ts";

export interface Outline {
  /** SVG path data, to be filled by the even-odd rule. It is empty when the region is too small to see. */
  readonly path: string;
  /** Where to put a dot, for a region too small to show its colour. */
  readonly dot?: readonly [x: number, y: number];
}

export interface Borders {
  readonly width: number;
  readonly height: number;
  /** One for each feature. */
  readonly outlines: readonly Outline[];
}

const CANVAS = { width: 320, height: 300, margin: 4 };
/** The grids that points snap to, in steps per unit of the canvas. Neighbours snap alike, and so stay joined. */
const GRIDS = [2, 1, 0.5];
/** Every map of the report repeats the paths, so a coarser grid is tried while they are longer than this. */
const MOST_CHARACTERS = 40_000;
const LEAST_VISIBLE_AREA = 20;
/** In degrees of longitude. A wider map gets a projection of the whole world. */
const WIDEST_REGIONAL_MAP = 150;

export function projectBorders(features: readonly Feature[]): Borders {
  // Files exported in metres are common, although the standard forbids them.
  const isPlanar = features.some(({ polygons }) =>
    polygons.some(([outer]) => outer.some(([x, y]) => Math.abs(x) > 361 || Math.abs(y) > 91)),
  );
  const geometries = features.map(({ polygons }) => {
    const coordinates = polygons.map((rings) => (isPlanar ? rings : rings.map(wound)));
    return { type: "MultiPolygon" as const, coordinates };
  });
  const whole: GeoGeometryObjects = { type: "GeometryCollection", geometries };
  const projection = isPlanar ? geoIdentity().reflectY(true) : equalAreaFor(whole);
  const { width, height, margin } = CANVAS;
  projection.fitSize([width - 2 * margin, height - 2 * margin], whole);
  const [[, top], [, bottom]] = geoPath(projection).bounds(whole);
  const [x, y] = projection.translate();
  projection.translate([x + margin, y + margin - top]);

  const projected = geometries.map((geometry) => {
    const rings: Ring[] = [];
    const ignore = (): void => {};
    const moveTo = (x: number, y: number) => rings.push([[x, y]]);
    const lineTo = (x: number, y: number) => rings[rings.length - 1].push([x, y]);
    geoPath(projection, { moveTo, lineTo, arc: ignore, beginPath: ignore, closePath: ignore })(geometry);
    const measure = geoPath(projection);
    return { rings, dot: measure.area(geometry) < LEAST_VISIBLE_AREA ? measure.centroid(geometry) : undefined };
  });
  let outlines: Outline[] = [];
  for (const grid of GRIDS) {
    outlines = projected.map(({ rings, dot }) => ({ path: rings.map((ring) => snapped(ring, grid)).join(""), dot }));
    if (outlines.reduce((sum, { path }) => sum + path.length, 0) <= MOST_CHARACTERS) break;
  }
  return { width, height: Math.ceil(bottom - top + 2 * margin), outlines };
}

/** On a sphere a ring bounds two areas, and files disagree on the direction that picks one. A region is the smaller. */
function wound(ring: Ring, position: number): Ring {
  const enclosesSmaller = geoArea({ type: "Polygon", coordinates: [ring] }) <= 2 * Math.PI;
  return enclosesSmaller === (position === 0) ? ring : ring.toReversed();
}

function equalAreaFor(whole: GeoGeometryObjects) {
  const [[west, south], [east, north]] = geoBounds(whole);
  const span = east >= west ? east - west : east + 360 - west;
  if (span > WIDEST_REGIONAL_MAP) return geoEqualEarth().rotate([span > 300 ? 0 : -west - span / 2, 0]);
  return geoAzimuthalEqualArea().rotate([-west - span / 2, -(south + north) / 2]);
}

/** Relative steps between grid points, with steps in one direction joined. */
function snapped(ring: Ring, grid: number): string {
  const points = ring.map(([x, y]) => [Math.round(x * grid), Math.round(y * grid)]);
  const steps: number[][] = [];
  for (let at = 1; at < points.length; at++) {
    const [dx, dy] = [points[at][0] - points[at - 1][0], points[at][1] - points[at - 1][1]];
    const last = steps.at(-1);
    if (last && last[0] * dy === last[1] * dx) last.splice(0, 2, last[0] + dx, last[1] + dy);
    else if (dx !== 0 || dy !== 0) steps.push([dx, dy]);
  }
  if (steps.length < 2) return "";
  const text = (pair: readonly number[]): string => pair.map((value) => value / grid).join(" ");
  return `M${text(points[0])}l${steps.map(text).join(" ")}z`.replace(/(?<![\d.])0\./g, ".").replaceAll(" -", "-");
}
