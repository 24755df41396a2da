// The schema of `map:`. Never loaded at run time.
import { Type } from "@sinclair/typebox";
import { keys, named, optionalSection, text } from "./parts.ts";

const map = keys(
  {
    file: text("The path of a GeoJSON file of polygons, relative to the spec.", "regions.geojson"),
    name: Type.Optional(text("The property that names a feature. By default, the one that matches best.", "ADM1_EN")),
    by: Type.Optional(text("The group that the features are levels of. By default, the one that matches.", "region")),
    rename: optionalSection(
      named(text("The level in the table.", "Banaadir"), {
        description: "Names that the map spells differently.",
        examples: [{ Banadir: "Banaadir" }],
      }),
    ),
  },
  { description: "Borders on which to draw each region's effects.", examples: [{ file: "regions.geojson" }] },
);

export const mapSchema = Type.Optional(Type.Unsafe({ ...map, type: ["object", "string", "null"] }));
