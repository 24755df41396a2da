// The public API, which is also all that the command uses.
export type * from "./analysis/fit.ts";
export { InputError, type Problem } from "./core/problem.ts";
export { type FitOptions, fitSpec } from "./study/fit-spec.ts";
export { type CheckedSpec, type CheckOptions, checkSpec } from "./study/load.ts";
