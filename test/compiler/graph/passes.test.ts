// The simplifier and every pass keep the values of random graphs, and the passes do shorten the work.
import fc from "fast-check";
import { expect, test } from "vitest";
import { groupPredictors } from "../../../compiler/graph/group-predictors.ts";
import { interpret } from "../../../compiler/graph/interpret.ts";
import { ancestry, type Program, rootsOf } from "../../../compiler/graph/node.ts";
import { expandToPrimitives } from "../../../compiler/graph/rewrite.ts";
import { shrinkSums } from "../../../compiler/graph/shrink-sums.ts";
import { SPECIALS } from "../../../core/special.ts";
import { expectValues, randomGraph, recipes, runs } from "./random-graphs.ts";

const nodesOf = (program: Program) => ancestry(rootsOf([program]));

test("the simplifier and each pass keep every value", () => {
  const axesMade = new Set<string>();
  fc.assert(
    fc.property(recipes, (recipe) => {
      const graph = randomGraph(recipe);
      const { g, program, vectors } = graph;
      const [shrunk] = shrinkSums(g, [program]);
      const [grouped] = groupPredictors(g, [shrunk]);
      const [expanded] = expandToPrimitives(g, [grouped]);
      for (const stage of [program, shrunk, grouped, expanded])
        expectValues(interpret(stage, vectors), graph, "double");
      expect(nodesOf(expanded).filter(({ op }) => op === "dot" || op in SPECIALS)).toEqual([]);
      for (const { axis } of nodesOf(shrunk)) axesMade.add(axis.name);
    }),
    runs(150),
  );
  expect([...axesMade]).toEqual(expect.arrayContaining(["triangle", "distinct0"]));
});
