// The relay between blocking chains on real worker threads and a stand-in for the device.
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import type { GpuProgram } from "../../../runtime/backends/gpu-program.ts";
import { createRelay, type Relay, serveRelay } from "../../../runtime/backends/gpu-relay.ts";

// Each step starts from the last gradient, so one answer that is lost, stale or another chain's changes the outcome.
const CHAIN = `
  import { parentPort, workerData } from "node:worker_threads";
  import { relayedTarget } from "./gpu-relay.ts";
  const { relay, chain, steps } = workerData;
  const target = relayedTarget(relay, chain);
  target.position.set([1000 * chain, 0]);
  try {
    let total = 0;
    for (let step = 0; step < steps; step++) {
      total += target.evaluate();
      target.position.set(target.gradient);
    }
    parentPort.postMessage([...target.position, total]);
  } catch (error) {
    parentPort.postMessage(error.message);
  }`;
const resolveDir = fileURLToPath(new URL("../../../runtime/backends", import.meta.url));
const [{ text }] = buildSync({
  stdin: { contents: CHAIN, resolveDir },
  bundle: true,
  platform: "node",
  write: false,
}).outputFiles;

async function runChain(relay: Relay, chain: number, steps: number): Promise<unknown> {
  const [outcome] = await once(new Worker(text, { eval: true, workerData: { relay, chain, steps } }), "message");
  return outcome;
}

function standIn(chains: number, onBatch: (size: number) => unknown = () => undefined): GpuProgram {
  return {
    chains,
    upload: () => undefined,
    async evaluate(positions) {
      await onBatch(positions.length);
      return positions.map(([x, y]) => Float32Array.of(x + 1, y - 2, x));
    },
  };
}

const outcomeOf = (chain: number, steps: number): number[] => [
  1000 * chain + steps,
  -2 * steps,
  1000 * chain * steps + (steps * (steps - 1)) / 2,
];
const STOPPED = "The GPU has stopped evaluating gradients";

test("each chain gets its own answers, though chains finish at different times and one starts late", async () => {
  const relay = createRelay(2, 4);
  const steps = [700, 1, 300, 50];
  const chains = [0, 1, 2].map((chain) => runChain(relay, chain, steps[chain]));
  const all = Promise.all([...chains, chains[0].then(() => runChain(relay, 3, steps[3]))]);
  await serveRelay(relay, standIn(4), all);
  expect(await all).toEqual(steps.map((count, chain) => outcomeOf(chain, count)));
});

test("a relay can be served again", async () => {
  const relay = createRelay(2, 1);
  for (const steps of [3, 5]) {
    const chain = runChain(relay, 0, steps);
    await serveRelay(relay, standIn(1), chain);
    expect(await chain).toEqual(outcomeOf(0, steps));
  }
});

test("chains that are waiting share a batch", async () => {
  const relay = createRelay(2, 3);
  const all = Promise.all([0, 1, 2].map((chain) => runChain(relay, chain, 1)));
  await expect.poll(() => Atomics.load(relay.signals, relay.chains), { timeout: 60_000 }).toBe(3);
  const sizes: number[] = [];
  await serveRelay(
    relay,
    standIn(3, (size) => sizes.push(size)),
    all,
  );
  expect(sizes).toEqual([3]);
});

test("a fault reaches the caller and every chain, even one that starts later", async () => {
  const relay = createRelay(2, 3);
  const all = Promise.all([0, 1].map((chain) => runChain(relay, chain, Infinity)));
  let batches = 0;
  const failing = standIn(3, () => ++batches === 20 && Promise.reject(new Error("The GPU was lost")));
  await expect(serveRelay(relay, failing, all)).rejects.toThrow("The GPU was lost");
  expect([...(await all), await runChain(relay, 2, 1)]).toEqual([STOPPED, STOPPED, STOPPED]);
});

test("when the work fails elsewhere, serving ends and no chain is left blocked", async () => {
  const relay = createRelay(2, 1);
  const chain = runChain(relay, 0, Infinity);
  let fail: (error: Error) => void;
  const until = new Promise((_, reject) => {
    fail = reject;
  });
  await serveRelay(
    relay,
    standIn(1, () => fail(new Error("Interrupted"))),
    until,
  );
  expect(await chain).toBe(STOPPED);
});
