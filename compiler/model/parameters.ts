// Lists a predictor's parameters of one kind.
import { parametersOf } from "../gp/process.ts";
import type { Parameter, Predictor } from "./model.ts";

/** Those of its Gaussian processes, exact or on a basis. */
export const processParameters = ({ gps, bases }: Predictor): Parameter[] =>
  [...gps, ...bases.flatMap(({ gp }) => gp?.term ?? [])].flatMap(parametersOf);
