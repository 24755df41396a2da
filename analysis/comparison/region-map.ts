// Matches a map's features to the levels of a grouping, by name.
import type { Model } from "../../compiler/model/model.ts";
import { refuse, suggest } from "../../core/problem.ts";
import type { MapSpec } from "../../grammar/sections/map.ts";
import { type Borders, projectBorders } from "./borders.ts";
import { type Feature, readGeoJson } from "./geojson.ts";

export interface RegionMap extends Borders {
  /** The name of the grouping that the features are levels of. */
  readonly by: string;
  /** The property that holds the features' names. */
  readonly property: string;
  /** For each outline: its name in the file, and its level if it has one. */
  readonly regions: readonly { readonly name: string; readonly level?: string }[];
  readonly levelsWithoutBorders: readonly string[];
}

/** Case, accents, spacing and a code's leading zeros often differ between a table and a map. */
const folded = (name: string): string =>
  name
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[\s_'’-]+/g, " ")
    .trim()
    .replace(/^0+(?=\d+$)/, "");

/** An exact match comes first. A loose one counts only where it can mean one level, and that level has no exact one. */
function levelsOf(names: readonly string[], levels: readonly string[]): (string | undefined)[] {
  const [exact, taken] = [new Set(levels), new Set(names)];
  const loose = new Map<string, string | undefined>();
  for (const level of levels)
    loose.set(folded(level), loose.has(folded(level)) || taken.has(level) ? undefined : level);
  return names.map((name) => (exact.has(name) ? name : loose.get(folded(name))));
}

const namesIn = (features: readonly Feature[], property: string): string[] =>
  features.map(({ properties }) => properties.get(property) ?? "");

export function regionMap(spec: MapSpec, bytes: Uint8Array, models: readonly Model[]): RegionMap {
  const features = readGeoJson(bytes, spec.file.span);
  const groupings = new Map<string, string[]>();
  for (const { grouping } of models.flatMap(({ predictors }) => predictors.flatMap(({ blocks }) => blocks))) {
    groupings.set(grouping.name, [...new Set([...(groupings.get(grouping.name) ?? []), ...grouping.levels])]);
  }
  if (spec.by && !groupings.has(spec.by.value)) {
    const fix = suggest(spec.by.value, [...groupings.keys()], "groups");
    refuse(spec.by.span, `No sampled model has effects by "${spec.by.value}" to draw.`, fix);
  }
  const properties = [...new Set(features.flatMap((feature) => [...feature.properties.keys()]))];
  if (spec.name && !properties.includes(spec.name.value)) {
    const fix = suggest(spec.name.value, properties, "properties");
    refuse(spec.name.span, `The map's features have no property "${spec.name.value}".`, fix);
  }

  const renamed = new Map(spec.rename.map(({ from, to }) => [from.value, to.value]));
  const pairings = (spec.by ? [spec.by.value] : [...groupings.keys()]).flatMap((by) =>
    (spec.name ? [spec.name.value] : properties).map((property) => {
      const [levels, names] = [groupings.get(by) as string[], namesIn(features, property)];
      const matched = levelsOf(
        names.map((name) => renamed.get(name) ?? name),
        levels,
      );
      return { by, property, levels, names, matched, count: new Set(matched.filter(Boolean)).size };
    }),
  );
  // Small whole numbers match by accident, as the months 1 to 12 do a feature's running number.
  const isWorded = ({ levels }: { levels: string[] }): number => Number(levels.some((level) => /\p{L}/u.test(level)));
  const [best, next] = pairings
    .filter(({ count }) => count > 0)
    .sort((a, b) => isWorded(b) - isWorded(a) || b.count - a.count);
  if (!best) {
    const quoted = (texts: readonly string[] = []): string => JSON.stringify(texts.slice(0, 3)).slice(1, -1);
    refuse(
      (spec.name ?? spec.file).span,
      `No name in the map matches a level of ${spec.by?.value ?? [...groupings.keys()].join(" or ")}.`,
      `The levels begin ${quoted(pairings[0]?.levels)}. Give the property that holds such names, as in name: ADM1_EN.`,
    );
  }
  if (!isWorded(best) && next && !(spec.name && spec.by)) {
    refuse(
      spec.file.span,
      `The map's "${best.property}" matches the codes of ${best.by}, and its "${next.property}" those of ${next.by}.`,
      `Say which is meant, as in map: {file: …, name: ${best.property}, by: ${best.by}}.`,
    );
  }
  for (const { from, to } of spec.rename) {
    if (!best.names.includes(from.value)) {
      refuse(from.span, `The map's ${best.property} has no "${from.value}".`, suggest(from.value, best.names, "names"));
    }
    if (!best.levels.includes(to.value)) {
      refuse(to.span, `There is no level "${to.value}" of ${best.by}.`, suggest(to.value, best.levels, "levels"));
    }
  }
  const drawn = new Set(best.matched);
  return {
    ...projectBorders(features),
    by: best.by,
    property: best.property,
    regions: best.names.map((name, at) => ({ name, level: best.matched[at] })),
    levelsWithoutBorders: best.levels.filter((level) => !drawn.has(level)),
  };
}
