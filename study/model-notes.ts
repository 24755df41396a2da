// The notes that concern one model: the table's, those of the derived columns that it reads, and its own.
import { feedsBack } from "../analysis/prediction/feedback.ts";
import { expressionsOf } from "../compiler/model/build.ts";
import type { Model } from "../compiler/model/model.ts";
import { lineageOf } from "../data/lineage.ts";
import type { Derived } from "../data/prepare.ts";
import type { ModelSpec, Spec } from "../grammar/spec.ts";

/** From this many rows a level, the bias of a lag's slope is under about 0.02. */
const ROWS_WITHOUT_BIAS = 100;

function derivedFor(entry: ModelSpec, spec: Spec, { table }: Derived): Set<string> {
  const read = [
    entry.formula.response,
    ...(entry.weights ? [entry.weights] : []),
    ...expressionsOf(entry, table, spec.families),
  ];
  return new Set(read.flatMap((one) => lineageOf(one, spec.derive).definitions.map(({ name }) => name.value)));
}

/** A unit's effect takes up part of its past noise, which a lagged response also holds. */
function dynamicBias({ panel, predictors, rows }: Model): string[] {
  const ofUnits = predictors[0].blocks.find(({ isFixed, grouping: { index, levels } }) => {
    if (!isFixed || !panel) return false;
    const unitOf = new Int32Array(levels.length).fill(-1);
    return index.every((level, row) => {
      if (unitOf[level] < 0) unitOf[level] = panel.unit[row];
      return unitOf[level] === panel.unit[row];
    });
  });
  const periods = ofUnits && Math.round(rows.count / new Set(panel?.unit).size);
  if (!periods || periods >= ROWS_WITHOUT_BIAS) return [];
  return [
    `A lagged response beside fe(${ofUnits.grouping.name}) is biased toward less persistence, by the order of 1/T (Nickell 1981), ` +
      `and a unit has about T = ${periods} periods here. The other slopes share in that bias, and more units do not shrink it. ` +
      "Compare with a fit that lacks the lag, and with one that lacks those effects.",
  ];
}

/** `entries` are all the models of the run. */
export function notesOn(
  model: Model,
  entry: ModelSpec,
  entries: readonly ModelSpec[],
  spec: Spec,
  prepared: Derived,
): string[] {
  const { notes, subjects, table } = prepared;
  const isReadBy = (models: readonly ModelSpec[], note: string): boolean =>
    models.some((one) => subjects.get(note)?.some((name) => derivedFor(one, spec, prepared).has(name)));
  // A column that no formula reads may still serve a scenario or a check, so every model tells of it.
  const own = notes.filter((note) => isReadBy([entry], note) || !isReadBy(entries, note));
  const bias = model.panel && feedsBack(spec, entry, table) ? dynamicBias(model) : [];
  return [...new Set([...own, ...model.notes, ...bias])];
}
