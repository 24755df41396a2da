// A WebGPU device whose faults come back as errors in plain words.
import { refuse } from "../../core/problem.ts";

const USE_CPU = "Use --backend cpu.";

/** WebGPU reports most faults out of band and carries on, which would leave stale numbers in a result. */
export class GuardedDevice {
  readonly device: GPUDevice;
  private loss: GPUDeviceLostInfo | undefined;

  constructor(device: GPUDevice) {
    this.device = device;
    device.lost.then((loss) => {
      this.loss = loss;
    });
  }

  /** Runs `work`, which must make all its calls to the device before it first waits. */
  async attempt<T>(work: () => T | Promise<T>): Promise<T> {
    const { device } = this;
    const filters = ["validation", "internal", "out-of-memory"] as const;
    for (const filter of filters) device.pushErrorScope(filter);
    const running = (async () => work())();
    const [outcome, ...scopes] = await Promise.allSettled([running, ...filters.map(() => device.popErrorScope())]);
    const [memory, internal, validation] = scopes.map((scope) => (scope.status === "fulfilled" ? scope.value : null));

    if (this.loss) {
      const message = `The GPU was lost: ${this.loss.message.trim().replace(/\.$/, "") || "its driver gave no reason"}.`;
      refuse(undefined, message, "Run again, or use --backend cpu.");
    }
    if (memory) refuse(undefined, "The GPU has too little free memory for this model.", USE_CPU);
    const fault = validation ?? internal ?? (outcome.status === "rejected" ? (outcome.reason as Error) : undefined);
    if (fault) refuse(undefined, `The GPU could not run the model's shaders: ${fault.message.trim()}`, USE_CPU);
    return running;
  }
}
