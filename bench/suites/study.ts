// The whole climate and conflict study with its report, beside what brms needs for one of its models.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify } from "yaml";
import { WORK } from "../cases.ts";
import { timePeer, timeRun } from "../measure.ts";
import { logged, middle, printHeadings, printRow, type Suite, shown } from "../suite.ts";

const SPEC = "specs/conflict-study.yaml";
const TABLE = "specs/data/paper-panel.csv";

function withoutRefits(): string {
  const path = join(WORK, "conflict-study.yaml");
  mkdirSync(WORK, { recursive: true });
  writeFileSync(path, stringify({ ...parse(readFileSync(SPEC, "utf8")), validate: undefined }));
  return path;
}

function secondsOf(spec: string, seed: number): number {
  const { seconds, hasFailed } = timeRun(spec, ["--data", TABLE, "--seed", String(seed)]);
  if (hasFailed) throw new Error(`A fit of ${spec} failed on seed ${seed}.`);
  return logged(`${spec} ${seed}`, seconds);
}

export const suite: Suite = {
  name: "study",
  cases: [],
  run({ seeds, peers, peersIn }) {
    const all = Array.from({ length: seeds }, (_, position) => position + 1);
    const [bare, whole] = [withoutRefits(), SPEC].map((spec) => middle(all, (seed) => secondsOf(spec, seed)));
    const brms = peers ? timePeer("brms", peersIn, "model7", TABLE, 1).seconds : undefined;
    printHeadings(["Spec", "Seconds", "With validation", "brms, model 7 alone", "Ratio"]);
    printRow([SPEC, shown(bare), shown(whole), ...(brms ? [shown(brms), `${shown(brms / bare)}×`] : ["", ""])]);
  },
};
