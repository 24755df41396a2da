// The machine's processors as lines for the terminal.
import { availableParallelism } from "node:os";
import { counted, type Devices, formatCount } from "../index.ts";

const mebibytes = (bytes: number): string => `${formatCount(Math.floor(bytes / 2 ** 20))} MiB`;

export function describeDevices({ gpus, obstacle, rowsForAuto }: Devices): string[] {
  return [
    `CPU: ${counted(availableParallelism(), "core")}`,
    ...gpus.flatMap(({ name, isSoftware, bindingBytes, bufferBytes, workgroupSize }, at) => [
      `${isSoftware ? "Software adapter" : "GPU"}: ${name}${at === 0 ? ", which --backend gpu uses" : ""}`,
      `  Limits: ${mebibytes(bindingBytes)} a binding, ${mebibytes(bufferBytes)} a buffer, ${formatCount(workgroupSize)} threads a workgroup`,
    ]),
    ...(obstacle
      ? [`${obstacle.finding} So --backend auto always uses the CPU.`, obstacle.advice]
      : [`--backend auto uses the GPU for models of ${formatCount(rowsForAuto)} distinct rows or more.`]),
  ];
}
