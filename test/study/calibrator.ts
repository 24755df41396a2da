// Calibrates small models on threads that last as long as the test file.
import { afterAll } from "vitest";
import type { Calibration } from "../../analysis/calibration/calibration.ts";
import { calibrateModel } from "../../study/calibrate.ts";
import { Workers } from "../../study/workers.ts";
import { exampleRows, OWN_FAMILIES } from "../compiler/families/examples.ts";
import { modelOf } from "../models.ts";

export function calibrator(rows: number, runs: number): (entry: object, rest?: object) => Promise<Calibration> {
  const workers = new Workers(2);
  afterAll(() => workers.close());
  return (entry, rest) => {
    const model = modelOf(entry, exampleRows(rows), { families: OWN_FAMILIES, ...rest });
    return calibrateModel(model, { chains: 2 }, { runs, seed: 1, backend: "cpu" }, workers);
  };
}

/** The quantities that fail at a level which a correct model meets once in 10,000 times. */
export const miscalibrated = ({ quantities }: Calibration): string[] =>
  quantities.filter(({ p }) => p < 1e-4 / quantities.length).map(({ name }) => name);
