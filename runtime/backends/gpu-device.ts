// A WebGPU device whose faults come back as errors in plain words.
import { BINDINGS } from "../../compiler/wgsl/library.ts";
import { refuse } from "../../core/problem.ts";
import { calmly } from "./gpu-dawn.ts";

export interface GpuDescription {
  readonly name: string;
  /** Whether the CPU imitates it. That shows correctness, and says nothing of speed. */
  readonly isSoftware: boolean;
  /** The most that a shader can see of one buffer, and the most that a buffer can hold. */
  readonly bindingBytes: number;
  readonly bufferBytes: number;
  readonly workgroupSize: number;
}

export const USE_CPU = "Use --backend cpu.";
const TRY_AGAIN = "Run again, or use --backend cpu.";
/** WebGPU's flag, which Dawn does not define as a global. */
const COMPUTE_STAGE = 0x4;
/** A driver that has hung may never report it. */
const PATIENCE_MILLISECONDS = 10 * 60_000;

/** Dawn follows its reason with source code and the calls that led there. */
export const firstLine = (message: string): string => message.trim().split("\n")[0].replace(/\.$/, "");

/** WebGPU reports most faults out of band and carries on, which would leave stale numbers in a result. */
export class Gpu {
  readonly device: GPUDevice;
  readonly description: GpuDescription;
  readonly bindings: GPUBindGroupLayout;
  private readonly pipelines = new Map<string, Promise<GPUComputePipeline>>();
  private loss: GPUDeviceLostInfo | undefined;

  constructor(device: GPUDevice, description: GpuDescription) {
    this.device = device;
    this.description = description;
    this.bindings = device.createBindGroupLayout({
      entries: BINDINGS.map(({ access }, binding) => ({
        binding,
        visibility: COMPUTE_STAGE,
        buffer: { type: access === "read" ? "read-only-storage" : "storage" },
      })),
    });
    device.lost.then((loss) => {
      this.loss = loss;
    });
  }

  /** Each source is compiled once. */
  pipeline(code: string): Promise<GPUComputePipeline> {
    const { device, pipelines } = this;
    if (!pipelines.has(code)) {
      const layout = device.createPipelineLayout({ bindGroupLayouts: [this.bindings] });
      const module = device.createShaderModule({ code });
      pipelines.set(code, device.createComputePipelineAsync({ layout, compute: { module } }));
    }
    return pipelines.get(code) as Promise<GPUComputePipeline>;
  }

  /** Runs `work`, which must make all its calls to the device before it first waits. It may take `expected` ms. */
  async attempt<T>(work: () => T | Promise<T>, expected = 0): Promise<T> {
    const { device } = this;
    const filters = ["validation", "internal", "out-of-memory"] as const;
    for (const filter of filters) device.pushErrorScope(filter);
    const running = (async () => work())();
    const answers = Promise.allSettled([running, ...filters.map(() => device.popErrorScope())]);
    let timer: ReturnType<typeof setTimeout> | undefined;
    const silence = new Promise<undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), Math.min(PATIENCE_MILLISECONDS + 10 * expected, 2 ** 30));
    });
    const settled = await calmly(Promise.race([answers, silence])).finally(() => clearTimeout(timer));

    if (this.loss) {
      const reason = firstLine(this.loss.message) || "its driver gave no reason";
      refuse(undefined, `The GPU was lost: ${reason}.`, TRY_AGAIN);
    }
    if (!settled) refuse(undefined, "The GPU stopped answering.", TRY_AGAIN);
    const [outcome, ...scopes] = settled;
    const [memory, internal, validation] = scopes.map((scope) => (scope.status === "fulfilled" ? scope.value : null));
    if (memory) {
      refuse(undefined, "The GPU has too little free memory for this model.", "Use fewer chains, or --backend cpu.");
    }
    const fault = validation ?? internal ?? (outcome.status === "rejected" ? (outcome.reason as Error) : undefined);
    if (fault) refuse(undefined, `The GPU could not run the model's shaders: ${firstLine(fault.message)}.`, USE_CPU);
    return running;
  }

  /** Frees the device with all its buffers. A device left open can keep the process alive. */
  close(): void {
    this.device.destroy();
  }
}
