// The tasks that need the whole compiler. They have a bundle of their own, so that a plain run's threads start without it.
export { predictOnWorker } from "./predict-share.ts";
export { refitClaimed } from "./refit-task.ts";
