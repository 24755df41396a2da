// Reads the polygons of a GeoJSON file, and refuses what cannot be drawn.
import { type Place, refuse } from "../../core/problem.ts";

export type Ring = [x: number, y: number][];

export interface Feature {
  /** Those that could be a name, with the feature's `id` among them. */
  readonly properties: ReadonlyMap<string, string>;
  /** Each has its outer ring first, then its holes. */
  readonly polygons: readonly Ring[][];
}

const MOST_MEGABYTES = 100;
const FIX = "Export the borders as a GeoJSON FeatureCollection of polygons, for example from QGIS or mapshaper.";

type Json = Readonly<Record<string, unknown>>;
const isObject = (value: unknown): value is Json => typeof value === "object" && value !== null;

export function readGeoJson(bytes: Uint8Array, place: Place): Feature[] {
  if (bytes.length > MOST_MEGABYTES * 1e6) {
    refuse(place, `The map is over ${MOST_MEGABYTES} MB.`, "Simplify its borders, for example with mapshaper.");
  }
  const root = parse(bytes, place);
  if (isObject(root) && root.type === "Topology") refuse(place, "The map is TopoJSON, not GeoJSON.", FIX);
  if (!isObject(root) || !Array.isArray(root.features)) refuse(place, "The map has no list of features.", FIX);
  const features = root.features.flatMap((feature: unknown, at): Feature[] => {
    const damaged = (): never => refuse(place, `Feature ${at + 1} of the map has no valid coordinates.`, FIX);
    if (!isObject(feature)) return damaged();
    const { geometry } = feature;
    const parts = isObject(geometry) && Array.isArray(geometry.geometries) ? geometry.geometries : [geometry];
    const polygons = parts.flatMap((part) => polygonsOf(part, damaged));
    return polygons.length > 0 ? [{ properties: propertiesOf(feature), polygons }] : [];
  });
  if (features.length === 0) refuse(place, "The map has no polygons.", FIX);
  return features;
}

function parse(bytes: Uint8Array, place: Place): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return refuse(place, "The map is not valid JSON.", FIX);
  }
}

function propertiesOf({ id, properties }: Json): Map<string, string> {
  const entries = [...(isObject(properties) ? Object.entries(properties) : [])];
  if (!entries.some(([key]) => key === "id")) entries.push(["id", id]);
  const names = entries.filter(([, value]) => typeof value === "string" || typeof value === "number");
  return new Map(names.map(([key, value]) => [key, String(value)]));
}

/** Points and lines have none. */
function polygonsOf(geometry: unknown, damaged: () => never): Ring[][] {
  if (!isObject(geometry) || (geometry.type !== "Polygon" && geometry.type !== "MultiPolygon")) return [];
  const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : damaged());
  const point = (value: unknown): Ring[number] => {
    const [x, y] = list(value);
    return Number.isFinite(x) && Number.isFinite(y) ? [x as number, y as number] : damaged();
  };
  const polygons = geometry.type === "Polygon" ? [geometry.coordinates] : list(geometry.coordinates);
  return polygons
    .map((polygon) => list(polygon).map((ring) => closed(list(ring).map(point))))
    .filter(([outer]) => outer?.length > 3)
    .map((rings) => rings.filter((ring) => ring.length > 3));
}

const closed = (ring: Ring): Ring => (String(ring[0]) === String(ring.at(-1)) ? ring : [...ring, ring[0]]);
