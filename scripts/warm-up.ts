// Runs the built command once, then saves its code cache: V8 compiles a function only when it is first called.
import { resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { loadBundle } from "../cli/cached-bundle.ts";

const path = resolve("dist/cli.cjs");
const { exports: command, makeCache } = loadBundle<typeof import("../cli/main.ts")>(path);
command.main(process.argv.slice(2)).then(() => writeFileAtomic(`${path}.cache`, makeCache()));
