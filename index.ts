// The public API, which is also all that the command uses.
export type { Calibration } from "./analysis/calibration/calibration.ts";
export type * from "./analysis/fit.ts";
export type { GpFit } from "./analysis/gp/fit.ts";
export { type Drivers, LEADERS } from "./analysis/gp/ranking.ts";
export { sampledView } from "./analysis/gp/sampled.ts";
export type { ErrorChoices, MlEstimate, MlFit, MlStats } from "./analysis/ml/fit.ts";
export { GROUP_CHOICES } from "./analysis/prediction/draw-source.ts";
export type { Change, Projection, Scenario, Scenarios } from "./analysis/scenarios/scenario.ts";
export { hasFailedRefit } from "./analysis/validation/summary.ts";
export type { Metric } from "./analysis/validation/tally.ts";
export type { Fold, SubsetFit, Validation, ValidationRun } from "./analysis/validation/validation.ts";
export { familyTable } from "./compiler/families/reference.ts";
export type { Model } from "./compiler/model/model.ts";
export { InputError, type Place, type Problem } from "./core/problem.ts";
export type { FamilyDefinition, SamplerSettings, Spec } from "./grammar/spec.ts";
export { checkLines, comparisonLines } from "./report/check-lines.ts";
export { counted, formatCount, formatEstimate, formatSummary, listed } from "./report/format.ts";
export { describeSearch, formatImportance, GP_ESTIMATOR, gpEstimates } from "./report/gp-text.ts";
export {
  describeAbsorbed,
  errorFacts,
  estimatedGroups,
  estimatorName,
  fitMeasures,
  formatMlEstimate,
  statisticName,
} from "./report/ml-text.ts";
export { parameterGroups } from "./report/parameters.ts";
export { projectionSentences } from "./report/scenario-text.ts";
export { byScheme, formatScore, type ScoreTable, scoreTables, shortfallsOf } from "./report/validation-text.ts";
export { type CalibrateOptions, calibrateSpec, USUAL_RUNS } from "./study/calibrate.ts";
export { checkFamilies, type FamilyReport } from "./study/check-family.ts";
export { type Devices, listDevices } from "./study/devices.ts";
export { dumpStage, STAGES, type Stage } from "./study/dump.ts";
export { BACKENDS, type FitOptions, fitSpec } from "./study/fit-spec.ts";
export { formatProblem } from "./study/format-problem.ts";
export type {
  CheckedModel,
  CheckedSpec,
  CheckOptions,
  ModelDefinition,
  SpecDefinition,
  SpecInput,
} from "./study/load.ts";
export { checkSpec } from "./study/load.ts";
export { type Outputs, type WriteOptions, writeStudy } from "./study/outputs.ts";
export { type Predictions, type PredictOptions, predict } from "./study/predict.ts";
export { predictionsCsv, writePredictions } from "./study/predictions-csv.ts";
export { printable } from "./study/printable.ts";
export type { Progress } from "./study/progress.ts";
export { type FitRecord, type ModelRecord, modelRecord, type Results } from "./study/results.ts";
export { type RunOptions, runSpec } from "./study/run-spec.ts";
export { VERSION } from "./study/version.ts";
