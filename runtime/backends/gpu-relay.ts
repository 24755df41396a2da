// Carries positions from samplers, which block on their worker threads, to the thread that owns the GPU, and back.
/// <reference lib="es2024.sharedmemory" />
import type { Target } from "../sampler/target.ts";
import type { GpuProgram } from "./gpu-program.ts";

/** Shared memory that can be posted to a worker. It can be served again, unless serving it has failed. */
export interface Relay {
  readonly dimension: number;
  readonly chains: number;
  /** Each chain's state, then a count of all requests, on which the server sleeps. */
  readonly signals: Int32Array;
  /** For each chain its position, its gradient and its log density. */
  readonly numbers: Float64Array;
}

const [IDLE, WAITING, CLOSED] = [0, 1, 2];
/** How long a batch waits for a chain of the previous one. A chain that has finished costs this once. */
const PATIENCE_MILLISECONDS = 5;

export function createRelay(dimension: number, chains: number): Relay {
  return {
    dimension,
    chains,
    signals: new Int32Array(new SharedArrayBuffer((chains + 1) * Int32Array.BYTES_PER_ELEMENT)),
    numbers: new Float64Array(new SharedArrayBuffer(chains * (2 * dimension + 1) * Float64Array.BYTES_PER_ELEMENT)),
  };
}

function slotOf({ dimension, numbers }: Relay, chain: number): { position: Float64Array; result: Float64Array } {
  const slot = numbers.subarray(chain * (2 * dimension + 1), (chain + 1) * (2 * dimension + 1));
  return { position: slot.subarray(0, dimension), result: slot.subarray(dimension) };
}

function wakeServer({ signals, chains }: Relay): void {
  Atomics.add(signals, chains, 1);
  Atomics.notify(signals, chains);
}

/** A closed chain stays closed, even if its answer was already on the way. */
function release({ signals }: Relay, chain: number, state: number): void {
  if (Atomics.load(signals, chain) !== CLOSED) Atomics.store(signals, chain, state);
  Atomics.notify(signals, chain);
}

/** For a worker thread. Its `evaluate` throws once serving has failed. */
export function relayedTarget(relay: Relay, chain: number): Target {
  const { dimension, signals } = relay;
  const { position, result } = slotOf(relay, chain);
  return {
    position,
    gradient: result.subarray(0, dimension),
    evaluate() {
      Atomics.compareExchange(signals, chain, IDLE, WAITING);
      wakeServer(relay);
      // A notice can come late, after the next request, so the state decides.
      while (Atomics.load(signals, chain) === WAITING) Atomics.wait(signals, chain, WAITING);
      if (Atomics.load(signals, chain) === CLOSED) throw new Error("The GPU has stopped evaluating gradients");
      return result[dimension];
    },
  };
}

/** The waiting chains, once all the `expected` ones are among them or patience has run out. None, once it is over. */
async function nextBatch(relay: Relay, expected: readonly number[], isOver: () => boolean): Promise<number[]> {
  const { signals, chains } = relay;
  const isWaiting = (chain: number): boolean => Atomics.load(signals, chain) === WAITING;
  const deadline = performance.now() + PATIENCE_MILLISECONDS;
  while (!isOver()) {
    const requests = Atomics.load(signals, chains);
    const waiting = Array.from({ length: chains }, (_, chain) => chain).filter(isWaiting);
    const patience = deadline - performance.now();
    if (waiting.length > 0 && (patience <= 0 || expected.every((chain) => waiting.includes(chain)))) return waiting;
    await Atomics.waitAsync(signals, chains, requests, waiting.length > 0 ? patience : Infinity).value;
  }
  return [];
}

/**
 * Answers the chains until `until` settles. The program's result is the gradient, then the log density. How chains fall
 * into batches depends on timing, but no chain's numbers do.
 */
export async function serveRelay(relay: Relay, program: GpuProgram, until: Promise<unknown>): Promise<void> {
  const slots = Array.from({ length: relay.chains }, (_, chain) => slotOf(relay, chain));
  let isOver = false;
  const stop = (): void => {
    isOver = true;
    wakeServer(relay);
  };
  const close = (): void => {
    stop();
    for (const chain of slots.keys()) release(relay, chain, CLOSED);
  };
  until.then(stop, close);
  try {
    let batch: number[] = [];
    for (;;) {
      batch = await nextBatch(relay, batch, () => isOver);
      if (batch.length === 0) return;
      const results = await program.evaluate(batch.map((chain) => slots[chain].position));
      for (const [at, chain] of batch.entries()) {
        slots[chain].result.set(results[at]);
        release(relay, chain, IDLE);
      }
    }
  } catch (fault) {
    close();
    throw fault;
  }
}
