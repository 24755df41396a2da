// Tests a family's definition without any data: on plain numbers, and by fitting a table simulated from it.
import { existsSync } from "node:fs";
import { basename, dirname, extname, resolve } from "node:path";
import { checkOptionalParts, checkTotal } from "../analysis/family-check/agreement.ts";
import { checkExtremes } from "../analysis/family-check/extremes.ts";
import type { FamilyFinding } from "../analysis/family-check/finding.ts";
import { judgeRecovery, simulateExperiment } from "../analysis/family-check/recovery.ts";
import { familyNamed } from "../compiler/families/catalogue.ts";
import { lawOf } from "../compiler/families/law.ts";
import { sizeFamily } from "../compiler/families/sized.ts";
import { trialValues } from "../compiler/families/trials.ts";
import { validateFamily } from "../compiler/families/validate.ts";
import { buildModel } from "../compiler/model/build.ts";
import { refuse, suggest } from "../core/problem.ts";
import { Random } from "../core/random.ts";
import { prepareTable } from "../data/prepare.ts";
import { readTable } from "../data/read-table.ts";
import { readFamily, readFamilyFile } from "../grammar/read-family.ts";
import { readSpec } from "../grammar/read-spec.ts";
import type { FamilyDefinition, FamilySpec } from "../grammar/spec.ts";
import { readYaml } from "../grammar/yaml-file.ts";
import { readSource } from "./files.ts";
import { fitBayes } from "./fit-bayes.ts";
import { Workers } from "./workers.ts";

const TRIALS = 8;
const TRIALS_AT_EXTREMES = 3;
const TRIAL_CATEGORIES = [1, 2, 3, 4];

export interface FamilyReport {
  readonly name: string;
  readonly findings: readonly FamilyFinding[];
}

function familiesIn(input: string | FamilyDefinition): readonly FamilySpec[] {
  if (typeof input !== "string") return [readFamily("own", input)];
  const builtIn = existsSync(input) ? undefined : familyNamed(input);
  if (builtIn) return [builtIn];
  const source = readSource(input, "family or spec");
  const file = readYaml(source, "family");
  if (!["models", "families"].some((key) => file.get(key))) {
    return [readFamilyFile({ value: basename(input, extname(input)), span: file.key.span }, source)];
  }
  const { families } = readSpec(source, ({ value, span }) =>
    readSource(resolve(dirname(input), value), "family", span),
  );
  return families.length > 0
    ? families
    : refuse({ file: input }, "This spec defines no family.", "Add one under families:.");
}

async function checkRecovery(
  defined: FamilySpec,
  sized: FamilySpec,
  trial: Float64Array,
  workers: Workers,
): Promise<FamilyFinding> {
  const experiment = simulateExperiment(sized, trial, new Random(1));
  // A file's name need not be one that a formula can call.
  const family = defined.isBuiltIn ? defined : { ...defined, name: { ...defined.name, value: "own" } };
  const columns = family.data.map((_, at) => `data_${at}`);
  const formula = `y ~ ${family.name.value}(${["x", ...family.data.map(({ name }, at) => `${name.value} = ${columns[at]}`)].join(", ")})`;
  const text = JSON.stringify({ data: "simulated.csv", models: { simulated: { formula } } });
  const spec = readSpec({ name: "simulated spec", text }, ({ span }) => span.source);
  const csv = [["y", "x", ...columns], ...experiment.rows].join("\n");
  const { table } = prepareTable(spec, await readTable(spec.data.value, new TextEncoder().encode(csv)));
  const model = buildModel(spec.models[0], table, defined.isBuiltIn ? [] : [family]);
  return judgeRecovery(await fitBayes(model, {}, { seed: 1, backend: "cpu" }, workers), experiment);
}

async function findingsOn(defined: FamilySpec, workers: Workers): Promise<FamilyFinding[]> {
  const family = sizeFamily(defined, defined.support === "ordinal" ? TRIAL_CATEGORIES : undefined);
  const { derived } = lawOf(family);
  const all = trialValues(family, family.data.length > 0 ? 10 * TRIALS : TRIALS);
  // The family may rule out some values of its data arguments.
  const allowed = family.data.length > 0 ? all.filter((values) => derived.tableAt(values).logTotal !== -Infinity) : all;
  const trials = (allowed.length > 0 ? allowed : all).slice(0, TRIALS);
  const total = checkTotal(family, trials);
  const usable = trials.filter((values) => Number.isFinite(derived.tableAt(values).logTotal));
  if (usable.length === 0) return [total];
  return [
    total,
    ...checkOptionalParts(family, usable),
    checkExtremes(family, usable.slice(0, TRIALS_AT_EXTREMES)),
    await checkRecovery(defined, family, usable[0], workers),
  ];
}

/** `input` is a definition, the path of a family's file or of a spec, or the name of a built-in family. */
export async function checkFamilies(
  input: string | FamilyDefinition,
  { family: wanted }: { family?: string } = {},
): Promise<FamilyReport[]> {
  const families = familiesIn(input).map(validateFamily);
  const names = families.map(({ name }) => name.value);
  if (wanted !== undefined && !names.includes(wanted)) {
    refuse(undefined, `There is no family "${wanted}" here.`, suggest(wanted, names, "families"));
  }
  const workers = new Workers();
  try {
    const reports: FamilyReport[] = [];
    for (const family of families) {
      const name = family.name.value;
      if (name === (wanted ?? name)) reports.push({ name, findings: await findingsOn(family, workers) });
    }
    return reports;
  } finally {
    await workers.close();
  }
}
