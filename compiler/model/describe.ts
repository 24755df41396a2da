// A model as equations with their priors, in the symbols of the coefficient table, for a terminal or a page.
import { withCommas } from "../../core/digits.ts";
import type { Method } from "../../grammar/spec.ts";
import { rescaledText } from "../families/links.ts";
import { gpEquations } from "../gp/describe.ts";
import { parametersOf } from "../gp/process.ts";
import { isLevel, isOrthonormal } from "./design.ts";
import { listed } from "./identification.ts";
import type {
  Basis,
  Block,
  DesignColumn,
  FixedBlock,
  Grouping,
  LevelEffect,
  Model,
  Parameter,
  PooledBlock,
  Predictor,
  Prior,
  Process,
  Total,
} from "./model.ts";
import { applied, elided, joined, numberText, plain, runsOf, symbol, tuple } from "./pieces.ts";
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
  const priors = [
    ...model.predictors.flatMap((predictor) => predictorPriors(predictor, letterOf)),
    ...model.scalars.map((scalar) => priorEquation([[{ text: scalar.name, role: "symbol" }]], scalar)),
  ];
  return {
    model: [
      likelihood(model),
      ...model.predictors.flatMap((predictor) => [
        linearPredictor(predictor, letterOf, model.method),
        ...predictor.blocks.flatMap((block) => (block.isFixed ? [] : pooling(block, letterOf(block.grouping)))),
        ...splinesOf(predictor).map(penalty),
        ...processesOf(predictor).flatMap((process) => process.model),
        ...predictor.totals.map(totalEquation),
      ]),
    ],
    // Under ml, only the parameters that are held constant have a line.
    priors: model.method === "ml" ? priors.filter(({ relation }) => relation === "=") : priors,
  };
}

type LevelLetter = (grouping: Grouping) => string;

const LEVEL_LETTERS = "jklmn";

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
    note: [
      `for each of ${withCommas(model.rows.count)} rows`,
      ...(model.weights ? [`weighted by ${model.weights.label}`] : []),
      ...(model.method === "ml" ? ["by maximum likelihood"] : []),
    ].join(", "),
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
function deviation(block: Block, effect: LevelEffect, letter: string): Piece[] {
  const name = effect.levelNames[0];
  const stem = name.slice(0, -`[${block.grouping.levels[0]},${effect.label}]`.length);
  return symbol(`${stem}[${letter},${effect.label}]`);
}

function linearPredictor(predictor: Predictor, letterOf: LevelLetter, method: Method): Equation {
  const { intercept, slopes, offset, blocks, link } = predictor;
  const summands: Piece[][] = [
    ...(intercept ? [symbol(intercept.name)] : []),
    ...products(slopes, ({ coefficient }) => symbol(coefficient.name)),
    ...splinesOf(predictor).flatMap((run) =>
      products(
        run.flatMap(({ columns }) => columns),
        ({ name }) => symbol(name),
      ),
    ),
    ...processesOf(predictor).map(({ summand }) => summand),
    ...(offset ? [[{ text: offset.label, role: "data" } as const]] : []),
    ...blocks.flatMap((block) =>
      products<LevelEffect>(block.effects, (effect) => deviation(block, effect, letterOf(block.grouping))),
    ),
  ];
  const parameter: Piece[] = [{ text: rescaledText(predictor.parameter, predictor.bounds), role: "symbol" }];
  const groupings = [...new Set(blocks.map(({ grouping }) => grouping))];
  const legend = groupings.map((grouping) => `${letterOf(grouping)} is the row's ${grouping.name}`);
  if (method === "ml" && blocks.some(({ isFixed }) => isFixed)) {
    legend.push("the fe effects are absorbed, and take the intercept's place");
  }
  const columns = [...slopes, ...blocks.flatMap<DesignColumn>(({ effects }) => effects)];
  if (columns.some(isOrthonormal)) {
    legend.push("poly1, poly2, … are the polynomials that are orthonormal over the rows used");
  }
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

const forEachLevel = ({ name, levels }: Grouping): string =>
  `for each of the ${withCommas(levels.length)} levels of ${name}`;

const centredNormal = ({ name }: Parameter): Piece[] => applied("normal", [[plain("0")], symbol(name)]);

/** The bases of each `s()`, of which `by` makes several. */
const splinesOf = ({ bases }: Predictor): Basis[][] =>
  runsOf(
    bases.filter(({ gp }) => !gp),
    ({ columns }) => columns[0].term?.label,
  );

const processesOf = ({ gps, bases }: Predictor) => [
  ...gps.map((term) => gpEquations(term)),
  ...bases.flatMap(({ gp, columns }) => (gp ? gpEquations(gp.term, columns.length) : [])),
];

const bends = ({ length }: readonly DesignColumn[]): string =>
  `s1, s2, … are the bends of a natural cubic spline with ${length + 2} knots`;

function penalty([{ columns, hyperparameters }, ...others]: readonly Basis[]): Equation {
  return {
    left: joined(elided(columns.map(({ name }) => symbol(name))), ", "),
    relation: "~",
    right: centredNormal(hyperparameters[0].parameter),
    note: bends(columns) + (others.length > 0 ? "; every other level has a spline and an SD of its own" : ""),
  };
}

const totalEquation = ({ name, of }: Total): Equation => ({
  left: symbol(name),
  relation: "=",
  right: joined(elided(of.map(symbol)), " + "),
});

function succession(block: PooledBlock, { correlation }: Process, letter: string): Equation {
  const [effect] = block.effects;
  const [sd, before] = [symbol(effect.sd.name), deviation(block, effect, `${letter}-1`)];
  const ar = correlation && symbol(correlation.name);
  return {
    left: deviation(block, effect, letter),
    relation: "~",
    right: applied(
      "normal",
      ar
        ? [
            [...ar, plain("·"), ...before],
            [...sd, plain("·√(1 - "), ...ar, plain("²)")],
          ]
        : [before, sd],
    ),
    note: `for each step of ${block.grouping.name}, also across gaps; the first has mean 0 and SD ${effect.sd.name}`,
  };
}

function pooling(block: PooledBlock, letter: string): Equation[] {
  const { grouping, effects, correlation, process, isCurve } = block;
  if (process) return [succession(block, process, letter)];
  const note = forEachLevel(grouping);
  if (isCurve) {
    const left = joined(elided(effects.map((effect) => deviation(block, effect, letter))), ", ");
    return [{ left, relation: "~", right: centredNormal(effects[0].sd), note: `${note}; ${bends(effects)}` }];
  }
  if (correlation === undefined) {
    return effects.map((effect) => ({
      left: deviation(block, effect, letter),
      relation: "~",
      right: centredNormal(effect.sd),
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

const fixedPriors = (block: FixedBlock, letter: string): Equation[] =>
  block.effects.map((effect) =>
    priorEquation([deviation(block, effect, letter)], effect.each, `unpooled, ${forEachLevel(block.grouping)}`),
  );

function predictorPriors(predictor: Predictor, letterOf: LevelLetter): Equation[] {
  const { intercept, slopes } = predictor;
  const blocks = predictor.blocks.filter((block): block is PooledBlock => !block.isFixed);
  const places = new Map(blocks.map((block) => [block.effects[0].sd, whereCentred(block)]));
  const shared = (parameters: Parameter[]): Equation[] =>
    runsOf(parameters, (parameter) => JSON.stringify([parameter.prior, places.get(parameter)])).map((run) =>
      priorEquation(elided(run.map(({ name }) => symbol(name))), run[0], places.get(run[0])),
    );
  const where = slopes.some(({ centre }) => centre !== 0) ? "with the columns at their means" : undefined;
  return [
    ...(intercept ? [priorEquation([symbol(intercept.name)], intercept, where)] : []),
    ...shared(slopes.map(({ coefficient }) => coefficient)),
    ...predictor.blocks.flatMap((block) => (block.isFixed ? fixedPriors(block, letterOf(block.grouping)) : [])),
    ...shared([...new Set(blocks.flatMap(({ effects }) => effects.map(({ sd }) => sd)))]),
    ...shared(blocks.flatMap(({ process }) => process?.correlation ?? [])),
    ...shared(predictor.bases.flatMap(({ hyperparameters }) => hyperparameters.map(({ parameter }) => parameter))),
    ...shared(predictor.gps.flatMap(parametersOf)),
    ...blocks.flatMap((block) => (block.correlation ? [correlationPrior(block.correlation, whereCentred(block))] : [])),
  ];
}

/** Where the priors of a block's intercept SD and correlations apply, unless that is at 0. */
function whereCentred({ effects }: PooledBlock): string | undefined {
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
