#!/usr/bin/env node
// The command's entry point, kept tiny because it is the only code that is compiled at every start.
import { join } from "node:path";
import { loadBundle } from "./cached-bundle.ts";

// Once nothing is left to run or to write, leaving at once spares Node the freeing of every array.
process.once("beforeExit", () => process.exit());
loadBundle<typeof import("./main.ts")>(join(__dirname, "cli.cjs")).exports.main(process.argv.slice(2));
