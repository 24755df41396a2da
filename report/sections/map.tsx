// A grouping's effects on the map that the spec gives.
import type { JSX } from "preact";
import type { RegionMap } from "../../analysis/comparison/region-map.ts";
import type { GroupEffects } from "../../analysis/group-effects.ts";
import { listedBriefly } from "../check-meanings.ts";
import { sentences } from "../format.ts";
import { Figure } from "../layout.tsx";
import { scaleName } from "../link-scale.ts";
import { EffectMap } from "../plots/region-map.tsx";

const MOST_NAMED = 12;

export function GroupMaps({ map, group }: { map: RegionMap; group: GroupEffects }): JSX.Element {
  const { grouping, effects, predictor } = group;
  const known = new Set(grouping.levels);
  const missing = map.levelsWithoutBorders.filter((level) => known.has(level));
  const unused = map.regions.flatMap(({ name, level }) => (level === undefined ? [name] : []));
  const caption = sentences(
    `The posterior mean of each effect by ${grouping.name}.`,
    "White is 0 for a slope, and the population value for an intercept.",
    "A heavy border marks a 95% interval that excludes white; elsewhere, the colour's sign is uncertain.",
    map.regions.some(({ level }) => level === undefined || !known.has(level)) && "Grey has no estimate.",
    missing.length > 0 && `The map's ${map.property} has no name that matches ${listedBriefly(missing, MOST_NAMED)}.`,
    missing.length > 0 &&
      unused.length > 0 &&
      `Its unmatched names are ${listedBriefly(unused, MOST_NAMED)}: pair them under rename in the spec's map.`,
  );
  return (
    <Figure caption={caption}>
      {effects.map(({ label, levels, population }) => (
        <EffectMap
          title={`Map of ${label}`}
          label={
            (population === undefined ? "Deviation" : label === "Intercept" ? label : "Slope") + scaleName(predictor)
          }
          map={map}
          effects={new Map(levels.map((interval, level) => [grouping.levels[level], interval]))}
          centre={label === "Intercept" ? (population ?? 0) : 0}
        />
      ))}
    </Figure>
  );
}
