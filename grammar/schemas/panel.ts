// The shape of a spec's `panel:`. Never loaded at run time.
import { Type } from "@sinclair/typebox";
import { keys, text } from "./parts.ts";

export const panelSchema = keys(
  {
    unit: text("The column that names each row's unit. Join several as origin:destination.", "region"),
    time: text("The column of whole numbers, months (YYYY-MM) or dates.", "month_year"),
    lat: Type.Optional(text("The column of latitudes, in degrees.", "lat")),
    lon: Type.Optional(text("The column of longitudes, in degrees.", "lon")),
  },
  { description: "The units and periods of the rows.", examples: [{ unit: "region", time: "month_year" }] },
);
