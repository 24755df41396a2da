// A worker thread: it runs the tasks that it is sent, one at a time.
import { parentPort } from "node:worker_threads";
import { type Reply, type Request, TASKS } from "./tasks.ts";

parentPort?.on("message", ({ task, job }: Request) => {
  let reply: Reply;
  try {
    reply = { result: TASKS[task](job as never) };
  } catch (error) {
    reply = { error };
  }
  parentPort?.postMessage(reply);
});
