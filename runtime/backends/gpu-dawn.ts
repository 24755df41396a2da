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
  instance ??= dawn.create([]);
  return instance;
}
