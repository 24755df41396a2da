// An error as something that a run can report and go on from.
import type { Setback } from "../analysis/fit.ts";
import { InputError } from "../core/problem.ts";
import { VERSION } from "./version.ts";

export function setbackOf(error: unknown): Setback {
  if (error instanceof InputError) return { finding: error.problem.message, advice: error.problem.fix, cause: error };
  const finding = `This is a bug in tildefit ${VERSION}: ${error instanceof Error ? error.message : error}`;
  return { finding, advice: "Please report it with your spec.", cause: error };
}
