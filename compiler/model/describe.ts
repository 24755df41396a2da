// A model as equations with their priors, in the symbols of the coefficient table, for a terminal or a page.
import { withCommas } from "../../core/digits.ts";
import { isLevel } from "./design.ts";
import { listed } from "./identification.ts";
import type { Block, DesignColumn, Grouping, Model, Parameter, Predictor, Prior } from "./model.ts";
import { supportOf } from "./read-prior.ts";

export interface Piece {
  /** Carries its own spacing, so that pieces are joined with nothing between them. */
  readonly text: string;
  /** A parameter, a column of the table, the name of a function or distribution, or punctuation and numbers. */
  readonly role: "symbol" | "data" | "word" | "plain";
  readonly subscript?: string;
}

export interface Equation {
  readonly left: Piece[];
  readonly relation: "~" | "=";
  readonly right: Piece[];
  readonly note?: string;
}

export interface ModelDescription {
  readonly model: Equation[];
  readonly priors: Equation[];
}

/** The equation on one line, without its note. A subscript follows an underscore, as in the parameters' names. */
export function equationText(equation: Equation): string {
  const side = (pieces: Piece[]): string =>
    pieces.map(({ text, subscript }) => (subscript === undefined ? text : `${text}_${subscript}`)).join("");
  return `${side(equation.left)} ${equation.relation} ${side(equation.right)}`;
}

export function describeModel(model: Model): ModelDescription {
  const groupings = [...new Set(model.predictors.flatMap(({ blocks }) => blocks.map(({ grouping }) => grouping)))];
  const letterOf: LevelLetter = (grouping) => {
    const position = groupings.indexOf(grouping);
    return LEVEL_LETTERS[position] ?? `j${position + 1}`;
  };
  return {
    model: [
      likelihood(model),
      ...model.predictors.flatMap((predictor) => [
        linearPredictor(predictor, letterOf),
        ...predictor.blocks.flatMap((block) => pooling(block, letterOf(block.grouping))),
      ]),
    ],
    priors: [
      ...model.predictors.flatMap(predictorPriors),
      ...model.scalars.map((scalar) => priorEquation([[{ text: scalar.name, role: "symbol" }]], scalar)),
    ],
  };
}

type LevelLetter = (grouping: Grouping) => string;

const LEVEL_LETTERS = "jklmn";
const LONGEST_RUN_SHOWN = 6;

const plain = (text: string): Piece => ({ text, role: "plain" });
const joined = (items: Piece[][], separator: string): Piece[] =>
  items.flatMap((item, position) => (position === 0 ? item : [plain(separator), ...item]));
const tuple = (items: Piece[][]): Piece[] => [plain("("), ...joined(items, ", "), plain(")")];
const applied = (name: string, args: Piece[][]): Piece[] => [{ text: name, role: "word" }, ...tuple(args)];
const elided = (items: Piece[][]): Piece[][] =>
  items.length > LONGEST_RUN_SHOWN ? [items[0], items[1], [plain("…")], items[items.length - 1]] : items;
const numberText = (value: number): string => String(Number(value.toPrecision(10)));

/** `b_TA` becomes b with the subscript TA. */
function symbol(name: string): Piece[] {
  const split = name.indexOf("_");
  return [{ text: name.slice(0, split), role: "symbol", subscript: name.slice(split + 1) }];
}

function runsOf<T>(items: readonly T[], keyOf: (item: T) => string | undefined): T[][] {
  const runs: T[][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run !== undefined && keyOf(run[0]) === keyOf(item)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}

function likelihood(model: Model): Equation {
  const data = [...model.data].map(([name, { label }]): Piece[] => [
    plain(`${name} = `),
    { text: label, role: "data" },
  ]);
  const parameters = model.family.parameters.map(({ name }): Piece[] => [{ text: name.value, role: "symbol" }]);
  return {
    left: [{ text: model.response.label, role: "data" }],
    relation: "~",
    right: applied(model.family.name.value, [...parameters, ...data]),
    note: `for each of ${withCommas(model.rows.count)} rows`,
  };
}

function products<T extends DesignColumn>(columns: readonly T[], coefficientOf: (column: T) => Piece[]): Piece[][] {
  const product = (column: T): Piece[] =>
    joined(
      [coefficientOf(column), ...(column.term?.parts ?? []).map((text): Piece[] => [{ text, role: "data" }])],
      "·",
    );
  return runsOf(columns, ({ term }) => term?.label).flatMap((run) => elided(run.map(product)));
}

/** The name of an effect's deviations, with a letter in place of the level. */
function deviation(block: Block, effect: Block["effects"][number], letter: string): Piece[] {
  const name = effect.levelNames[0];
  const stem = name.slice(0, -`[${block.grouping.levels[0]},${effect.label}]`.length);
  return symbol(`${stem}[${letter},${effect.label}]`);
}

function linearPredictor(predictor: Predictor, letterOf: LevelLetter): Equation {
  const { intercept, slopes, offset, blocks, link } = predictor;
  const summands: Piece[][] = [
    ...(intercept ? [symbol(intercept.name)] : []),
    ...products(slopes, ({ coefficient }) => symbol(coefficient.name)),
    ...(offset ? [[{ text: offset.label, role: "data" } as const]] : []),
    ...blocks.flatMap((block) =>
      products(block.effects, (effect) => deviation(block, effect, letterOf(block.grouping))),
    ),
  ];
  const parameter: Piece[] = [{ text: predictor.parameter, role: "symbol" }];
  const groupings = [...new Set(blocks.map(({ grouping }) => grouping))];
  const legend = groupings.map((grouping) => `${letterOf(grouping)} is the row's ${grouping.name}`);
  const columns = [...slopes, ...blocks.flatMap(({ effects }) => effects)];
  if (columns.some(({ term }) => term?.parts.some(isLevel))) {
    legend.push("a condition in brackets is 1 where it holds and 0 elsewhere");
  }
  return {
    // Softplus alone is named after its inverse, which is what turns the predictor into the parameter.
    left: link === "identity" ? parameter : applied(link === "softplus" ? "softplus⁻¹" : link, [parameter]),
    relation: "=",
    right: summands.length > 0 ? joined(summands, " + ") : [plain("0")],
    ...(legend.length > 0 && { note: legend.join("; ") }),
  };
}

function pooling(block: Block, letter: string): Equation[] {
  const { grouping, effects, correlation } = block;
  const note = `for each of the ${withCommas(grouping.levels.length)} levels of ${grouping.name}`;
  if (correlation === undefined) {
    return effects.map((effect) => ({
      left: deviation(block, effect, letter),
      relation: "~",
      right: applied("normal", [[plain("0")], symbol(effect.sd.name)]),
      note,
    }));
  }
  const sds = tuple(elided(effects.map(({ sd }) => symbol(sd.name))));
  const correlations = elided(correlation.names.map(symbol));
  return [
    {
      left: tuple(elided(effects.map((effect) => deviation(block, effect, letter)))),
      relation: "~",
      right: applied("multi_normal", [
        [plain("0")],
        [plain("sd = "), ...sds],
        [plain("cor = "), ...(correlations.length > 1 ? tuple(correlations) : correlations[0])],
      ]),
      note,
    },
  ];
}

function predictorPriors({ intercept, slopes, blocks }: Predictor): Equation[] {
  const places = new Map(blocks.map((block) => [block.effects[0].sd, whereCentred(block)]));
  const shared = (parameters: Parameter[]): Equation[] =>
    runsOf(parameters, (parameter) => JSON.stringify([parameter.prior, places.get(parameter)])).map((run) =>
      priorEquation(elided(run.map(({ name }) => symbol(name))), run[0], places.get(run[0])),
    );
  const where = slopes.some(({ centre }) => centre !== 0) ? "with the columns at their means" : undefined;
  return [
    ...(intercept ? [priorEquation([symbol(intercept.name)], intercept, where)] : []),
    ...shared(slopes.map(({ coefficient }) => coefficient)),
    ...shared(blocks.flatMap(({ effects }) => effects.map(({ sd }) => sd))),
    ...blocks.flatMap((block) => (block.correlation ? [correlationPrior(block.correlation, whereCentred(block))] : [])),
  ];
}

/** Where the priors of a block's intercept SD and correlations apply, unless that is at 0. */
function whereCentred({ effects }: Block): string | undefined {
  const labels = effects.filter(({ centre }) => centre).map(({ label }) => label);
  if (labels.length === 0) return undefined;
  return `with ${listed(labels)} at ${labels.length === 1 ? "its mean" : "their means"}`;
}

function correlationPrior({ eta, isDefault, names }: NonNullable<Block["correlation"]>, where?: string): Equation {
  const entries = elided(names.map(symbol));
  return {
    left: entries.length > 1 ? tuple(entries) : entries[0],
    relation: "~",
    right: applied("lkj", [[plain(numberText(eta))]]),
    ...(isDefault && { note: where ? `default prior, ${where}` : "default prior" }),
  };
}

function priorEquation(symbols: Piece[][], parameter: Parameter, where?: string): Equation {
  const { prior } = parameter;
  const remarks = [prior.isDefault ? "default prior" : undefined, truncation(parameter), where].filter(Boolean);
  return {
    left: joined(symbols, ", "),
    relation: prior.kind === "constant" ? "=" : "~",
    right: priorPieces(prior),
    ...(remarks.length > 0 && { note: remarks.join(", ") }),
  };
}

function priorPieces(prior: Prior): Piece[] {
  if (prior.kind === "constant") return [plain(numberText(prior.value))];
  if (prior.kind === "flat") return [{ text: "flat", role: "word" }];
  return applied(
    prior.name,
    prior.args.map((value) => [plain(numberText(value))]),
  );
}

function truncation({ prior, lower, upper }: Parameter): string | undefined {
  if (prior.kind === "constant") return undefined;
  const [from, to] = supportOf(prior);
  if (lower === from && upper === to) return undefined;
  return upper === Infinity
    ? `above ${numberText(lower)} only`
    : `from ${numberText(lower)} to ${numberText(upper)} only`;
}
