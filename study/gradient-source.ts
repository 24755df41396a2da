// Where the chains' gradients come from: each worker's own WebAssembly, or shaders on a GPU that this thread owns.
import type { BackendName } from "../analysis/fit.ts";
import type { Kernels } from "../compiler/kernel/kernel.ts";
import { refuse } from "../core/problem.ts";
import type { CpuTarget } from "../runtime/backends/cpu-target.ts";
import type { Relay } from "../runtime/backends/gpu-relay.ts";

export interface GradientSource {
  readonly backend: BackendName;
  /** Runs chains at the target's present reference point. */
  serve<T>(chains: (relay?: Relay) => Promise<T>): Promise<T>;
  /** Refuses a source whose log density is too coarse at these positions. */
  checkPrecision(positions: readonly Float64Array[]): Promise<void>;
  close(): void;
}

/** In nats. A larger error in an energy difference would distort which points are accepted. */
const LARGEST_ERROR = 0.1;

export const CPU_SOURCE: GradientSource = {
  backend: "cpu",
  serve: (chains) => chains(),
  checkPrecision: async () => {},
  close() {},
};

export async function gpuSource(kernels: Kernels, target: CpuTarget, chains: number): Promise<GradientSource> {
  const [{ openGpu }, { precisionError }, { createRelay, serveRelay }] = await Promise.all([
    import("../runtime/backends/gpu.ts"),
    import("../runtime/backends/gpu-precision.ts"),
    import("../runtime/backends/gpu-relay.ts"),
  ]);
  const gpu = await openGpu();
  const program = await gpu.load(kernels, "gradient", chains).catch((error) => {
    gpu.close();
    throw error;
  });
  const upload = (): void =>
    program.upload(target.kernels.view({ space: "shared", offset: 0, length: kernels.sizes.shared }));
  const relay = createRelay(target.position.length, chains);
  return {
    backend: "gpu",
    async serve(run) {
      upload();
      const running = run(relay);
      await serveRelay(relay, program, running);
      return running;
    },
    async checkPrecision(positions) {
      upload();
      const error = await precisionError(program, target, positions);
      if (error <= LARGEST_ERROR) return;
      const size = Number.isFinite(error)
        ? `is off by ${error.toPrecision(2)} nats, and ${LARGEST_ERROR} is the limit`
        : "overflows";
      refuse(
        undefined,
        `The GPU's single precision is too coarse for this model: its log density ${size}.`,
        "Run with --backend cpu.",
      );
    },
    close: () => gpu.close(),
  };
}
