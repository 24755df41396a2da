// The built-in families at extreme predictors and toward the Poisson limit, against mpmath.
import { test } from "vitest";
import { logLikelihood } from "../../../compiler/density/log-likelihood.ts";
import { familyNamed } from "../../../compiler/families/catalogue.ts";
import { LINKS } from "../../../compiler/families/links.ts";
import { gradient } from "../../../compiler/graph/gradient.ts";
import { createGraph } from "../../../compiler/graph/graph.ts";
import { interpret } from "../../../compiler/graph/interpret.ts";
import { expandToPrimitives } from "../../../compiler/graph/rewrite.ts";
import { fuse } from "../../../compiler/kernel/fuse.ts";
import { expectWithin, mixed, runOnCpu } from "../back-ends.ts";
import cases from "./likelihoods.json" with { type: "json" };

test.each(cases)("$family with the $link link has the right value and gradient", ({ family, link, trials, rows }) => {
  const [y, etas, logOthers, values, ...slopes] = rows[0].map((_, column) => rows.map((row) => row[column]));
  const g = createGraph();
  const axis = { name: "row", size: rows.length };
  const position = g.vector("position", "parameter");
  const [eta, logOther] = ["predictor", "log of sigma or shape"].map((name) => g.input(position, name, axis));
  const bindings = new Map([
    ["y", g.data("y", axis, Float64Array.from(y))],
    ["trials", g.constant(trials)],
    ["mu", LINKS[link].inverse(g, eta)],
    ["sigma", g.exp(logOther)],
    ["shape", g.exp(logOther)],
  ]);
  const terms = logLikelihood(g, familyNamed(family), bindings);
  const nodes = [terms, ...gradient(g, g.sum(terms, axis), position.inputs)];
  const program = { name: "likelihood", outputs: nodes.map((node) => ({ axis, node })) };

  const vectors = { position: Float64Array.from([...etas, ...logOthers]) };
  const kernels = fuse(expandToPrimitives(g, [program]), [position]);
  for (const result of [interpret(program, vectors), runOnCpu(kernels, "likelihood", vectors)]) {
    expectWithin(result.subarray(0, axis.size), values, mixed(1e-11));
    // The probit's slope at 700 is the exponential of a difference of numbers near 245,000.
    expectWithin(result.subarray(axis.size), slopes.flat(), mixed(1e-9));
  }
});
