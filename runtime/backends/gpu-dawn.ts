// Starts Dawn, the implementation of WebGPU in the optional package `webgpu`.
import { tmpdir } from "node:os";
import { refuse } from "../../core/problem.ts";

/** Dawn crashes if this is collected while one of its devices lives, so it stays for the life of the process. */
let instance: GPU | undefined;

export async function startDawn(): Promise<GPU> {
  // Vulkan drivers complain on stderr without it.
  if (process.platform === "linux") process.env.XDG_RUNTIME_DIR ??= tmpdir();
  const dawn = await import("webgpu").catch((error: Error) =>
    refuse(
      undefined,
      `The GPU back end needs the optional package webgpu, which did not load: ${error.message.split("\n")[0]}.`,
      'Install it with "npm install webgpu", or use --backend cpu.',
    ),
  );
  // Dawn's bounds checks stay on. Without them one wrong address could hang the GPU that also drives the screen.
  instance ??= dawn.create([]);
  return instance;
}

const NAP_MILLISECONDS = 0.3;

/** Dawn polls its device on every turn of the event loop, which would take a whole core. So each turn naps. */
export async function calmly<T>(answer: Promise<T>): Promise<T> {
  const pillow = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  let turn = setImmediate(function nap() {
    Atomics.wait(pillow, 0, 0, NAP_MILLISECONDS);
    turn = setImmediate(nap);
  });
  return answer.finally(() => clearImmediate(turn));
}
