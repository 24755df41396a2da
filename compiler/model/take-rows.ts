// Some of a model's rows as a model, with its encodings and priors unchanged.
import { gather } from "../../core/gather.ts";
import { takePanelRows } from "../../core/panel.ts";
import type { Block, Grouping, LevelEffect, Model } from "./model.ts";

/** `positions` are among the model's rows. A level that is left without rows is dropped. */
export function takeModelRows(model: Model, positions: Int32Array): Model {
  // Columns and groupings that were shared stay shared.
  const arrays = new Map<Float64Array, Float64Array>();
  const groupings = new Map<Grouping, { grouping: Grouping; kept: number[] }>();

  function column<T extends { readonly values: Float64Array }>(whole: T): T {
    const { values } = whole;
    if (!arrays.has(values)) arrays.set(values, gather(values, positions));
    return { ...whole, values: arrays.get(values) };
  }

  function levelsOf(whole: Grouping): { grouping: Grouping; kept: number[] } {
    const taken = groupings.get(whole) ?? takeLevels(whole, positions);
    groupings.set(whole, taken);
    return taken;
  }

  function block(whole: Block): Block {
    const { grouping, kept } = levelsOf(whole.grouping);
    const effect = <T extends LevelEffect>(each: T): T => ({
      ...column(each),
      levelNames: kept.map((level) => each.levelNames[level]),
    });
    if (whole.isFixed) return { ...whole, grouping, effects: whole.effects.map(effect) };
    const { process } = whole;
    return {
      ...whole,
      grouping,
      effects: whole.effects.map(effect),
      ...(process && { process: { ...process, times: kept.map((level) => process.times[level]) } }),
    };
  }

  const { rows, weights, clusters, panel } = model;
  return {
    ...model,
    rows: {
      ...rows,
      count: positions.length,
      numbers: gather(rows.numbers, positions),
      records: gather(rows.records, positions),
    },
    response: column(model.response),
    data: new Map([...model.data].map(([name, values]) => [name, column(values)])),
    ...(weights && { weights: column(weights) }),
    ...(clusters && { clusters: clusters.map((whole) => levelsOf(whole).grouping) }),
    ...(panel && { panel: takePanelRows(panel, positions) }),
    predictors: model.predictors.map((predictor) => ({
      ...predictor,
      slopes: predictor.slopes.map(column),
      offset: predictor.offset && column(predictor.offset),
      blocks: predictor.blocks.map(block),
      gps: predictor.gps.map((term) => ({ ...term, inputs: term.inputs.map(column) })),
      bases: predictor.bases.map((basis) => ({ ...basis, columns: basis.columns.map(column) })),
      curves: [],
    })),
  };
}

function takeLevels({ name, levels, index }: Grouping, positions: Int32Array): { grouping: Grouping; kept: number[] } {
  const taken = gather(index, positions);
  const renumbered = new Int32Array(levels.length).fill(-1);
  for (let row = 0; row < taken.length; row++) renumbered[taken[row]] = 0;
  const kept: number[] = [];
  for (let level = 0; level < levels.length; level++)
    if (renumbered[level] === 0) renumbered[level] = kept.push(level) - 1;
  for (let row = 0; row < taken.length; row++) taken[row] = renumbered[taken[row]];
  return { grouping: { name, levels: kept.map((level) => levels[level]), index: taken }, kept };
}
