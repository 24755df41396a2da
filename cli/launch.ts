#!/usr/bin/env node
// The command's entry point, kept tiny because it is the only code that is compiled at every start.
import { join } from "node:path";
import { loadBundle } from "./cached-bundle.ts";

loadBundle<typeof import("./main.ts")>(join(__dirname, "cli.cjs")).exports.main(process.argv.slice(2));
