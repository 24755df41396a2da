// Blocks of partially pooled effects: their groupings, columns, names and priors.
import { refuse } from "../../core/problem.ts";
import type { BlockTerms } from "./bars.ts";
import type { Context } from "./context.ts";
import { groupSdPrior } from "./default-priors.ts";
import { designColumns, isLevel, type Limit } from "./design.ts";
import { onesOf } from "./frame.ts";
import { groupingOf, levelNamesOf } from "./groupings.ts";
import { isConstantWithin } from "./level-constants.ts";
import { MOST_COLUMNS, MOST_CORRELATED_EFFECTS } from "./limits.ts";
import type { DesignColumn, Grouping, PooledBlock, VaryingEffect } from "./model.ts";
import { POSITIVE } from "./priors.ts";
import { isConstant, spreadOf } from "./spread.ts";

const CORRELATED: Limit = {
  columns: MOST_CORRELATED_EFFECTS,
  of: "one correlated block",
  fix: "Drop the correlations with (x || g), or write a factor f as a group: (1 | g:f).",
};
const UNCORRELATED: Limit = { columns: MOST_COLUMNS, of: "one block", fix: "Write a factor f as a group: (1 | g:f)." };

/** Fewer levels than this say little about the spread between them. */
const FEW_LEVELS = 5;
/** With J levels around an unknown mean, the likelihood falls like sd^(1 − J), which is integrable from J = 3. */
const LEAST_LEVELS_FOR_FLAT_SD = 3;

/** `owner` is the family's parameter whose name the effects carry, and is absent for the first predictor. */
export function buildBlocks(
  written: readonly BlockTerms[],
  owner: string | undefined,
  unit: number,
  context: Context,
): PooledBlock[] {
  const { frame, encodings, priors, notes } = context;
  const prefix = owner ? `${owner}_` : "";
  const varying = new Map<Grouping, Map<string, BlockTerms>>();

  return written.map((terms): PooledBlock => {
    const { isCorrelated, span } = terms;
    const grouping = groupingOf(terms.group, context);
    const columns = designColumns(terms.effects, context, isCorrelated ? CORRELATED : UNCORRELATED);
    const sdName = (label: string): string => `sd_${grouping.name}__${prefix}${label}`;
    const sdClasses = [`${prefix}sd_${grouping.name}`, `${prefix}sd`];
    const corClasses = [`${prefix}cor_${grouping.name}`, `${prefix}cor`, `cor_${grouping.name}`, "cor"];
    // Centring changes what the intercept's SD and the correlations mean, so a user's prior on either rules it out.
    const mayCentre =
      isCorrelated &&
      terms.effects.hasIntercept &&
      ![sdName("Intercept"), ...sdClasses, ...corClasses].some((key) => priors.has(key));
    const centres = encodings.learn(`centres of ${sdName(columns.map(({ label }) => label).join())}`, () => {
      const centred = mayCentre ? columns.filter(isNumeric) : [];
      return new Map(centred.map(({ label, values }) => [label, spreadOf(values).mean]));
    });
    if (!encodings.isReplay) {
      checkLevels(grouping, terms, context);
      noteDistantZeros(
        columns.filter(({ label }) => !centres.has(label)),
        grouping,
        notes,
      );
      if (terms.effects.hasIntercept) noteLevelConstants(columns, grouping, notes);
    }
    if (terms.effects.hasIntercept) {
      columns.unshift({ label: "Intercept", values: onesOf(frame) });
    }

    const taken = varying.get(grouping) ?? new Map<string, BlockTerms>();
    varying.set(grouping, taken);
    const effects = columns.map((column): VaryingEffect => {
      // a:b and b:a are one effect.
      const key = JSON.stringify(column.term?.parts.toSorted() ?? []);
      const earlier = taken.get(key);
      if (earlier !== undefined) refuseRepeat(column.label, grouping, terms, earlier);
      taken.set(key, terms);
      const slot = { name: sdName(column.label), classes: sdClasses, range: POSITIVE, span };
      const centre = centres.get(column.label);
      const sd = priors.parameter(slot, () => groupSdPrior(unit, spreadOf(column.values), centre !== undefined));
      const isTooFew = !encodings.isReplay && grouping.levels.length < LEAST_LEVELS_FOR_FLAT_SD;
      if (context.method === "hmc" && sd.prior.kind === "flat" && isTooFew) {
        refuse(
          span,
          `With only ${grouping.levels.length} levels of ${grouping.name}, ${sd.name} has no posterior under a flat prior.`,
          "Give it a proper prior such as exponential(1).",
        );
      }
      return {
        ...column,
        sd,
        ...(centre !== undefined && { centre }),
        levelNames: levelNamesOf(grouping, column.label, owner),
      };
    });
    if (!isCorrelated || effects.length === 1) return { grouping, effects };

    const labels = effects.map(({ label }) => `${prefix}${label}`);
    const names = labels.flatMap((second, k) =>
      labels.slice(0, k).map((first) => `cor_${grouping.name}__${first}__${second}`),
    );
    return { grouping, effects, correlation: priors.correlation(names, corClasses, span) };
  });
}

/** A factor's 0 is its reference level, and not an arbitrary origin. Centring would leave nothing of a constant. */
const isNumeric = ({ term, values }: DesignColumn): boolean =>
  !term?.parts.some(isLevel) && !isConstant(spreadOf(values));

function refuseRepeat(label: string, { name }: Grouping, terms: BlockTerms, earlier: BlockTerms): never {
  const reason =
    terms.isBare || earlier.isBare ? `A bare bar such as x|${name} already` : `A term such as (x | ${name})`;
  refuse(
    terms.span,
    `${label === "Intercept" ? "The intercept" : label} varies twice by ${name}.`,
    label === "Intercept"
      ? `${reason} includes a varying intercept. Remove (1 | ${name}), or leave one out with (0 + x | ${name}).`
      : "Keep it in one of the two terms.",
  );
}

function checkLevels({ name, levels }: Grouping, { span }: BlockTerms, { family, frame, notes }: Context): void {
  if (levels.length === 1) {
    refuse(
      span,
      `The group ${name} has only the level "${levels[0]}" in the rows used, so nothing can vary by it.`,
      "Remove the term, or check the filter and the missing values.",
    );
  }
  if (levels.length < FEW_LEVELS) {
    notes.push(
      `The group ${name} has only ${levels.length} levels, so the SDs of its effects will lean on their priors.`,
    );
  }
  // For counts this is the usual way to add overdispersion.
  if (levels.length === frame.rows.count && family.support !== "count") {
    notes.push(`Every row has its own level of ${name}, so the data can hardly tell its effects from noise.`);
  }
}

/**
 * Without a centre, the priors describe the levels where the column is 0. If that is far from the data, as
 * the year 0 is, any ordinary prior rules out lines that fan out, and the fit converges on nearly parallel ones.
 */
function noteDistantZeros(columns: readonly DesignColumn[], { name }: Grouping, notes: string[]): void {
  for (const { label, values } of columns) {
    const spread = spreadOf(values);
    const { least, greatest } = spread;
    if (isConstant(spread) || Math.max(least, -greatest) <= greatest - least) continue;
    notes.push(
      `${label} is far from 0 in every row, and its slope varies by ${name} around ${label} = 0. That can shrink the slopes' SD to almost nothing, and make the population slope look too certain. Centre it under derive, as in x_c: x - mean(x).`,
    );
  }
}

/** A slope is learned from differences within a level. */
function noteLevelConstants(columns: readonly DesignColumn[], grouping: Grouping, notes: string[]): void {
  const { name } = grouping;
  const constants = columns.filter(({ values }) => isConstantWithin(values, grouping));
  for (const label of new Set(constants.map(({ term }) => term?.label))) {
    notes.push(
      `${label} never changes within a level of ${name}, so its varying slope cannot be told from the varying intercept.`,
    );
  }
}
