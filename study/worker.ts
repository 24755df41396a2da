// A worker thread: it runs the tasks that it is sent, one at a time.
import { parentPort } from "node:worker_threads";
import { type Reply, type Request, TASKS } from "./tasks.ts";

async function answer({ task, job }: Request): Promise<void> {
  let reply: Reply;
  try {
    reply = { result: await TASKS[task](job as never) };
  } catch (error) {
    reply = { error };
  }
  parentPort?.postMessage(reply);
}

// Replies are matched to requests by their order, so a task waits for one that is still under way.
let last = Promise.resolve();
parentPort?.on("message", (request: Request) => {
  last = last.then(() => answer(request));
});
