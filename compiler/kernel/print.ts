// Kernels as text, for `check --dump`.
import type { Buffer, Effect, Instruction, Kernels, Loop } from "./kernel.ts";

const printBuffer = ({ space, offset, length }: Buffer): string => `${space}[${offset}..${offset + length}]`;

function operandsOf(step: Instruction | Effect): string {
  return [
    ...("args" in step ? step.args.map((arg) => `%${arg}`) : []),
    ...("value" in step ? [step.op === "constant" ? step.value : `%${step.value}`] : []),
    ...("buffer" in step ? [printBuffer(step.buffer)] : []),
    ...("index" in step ? [`by ${step.index.to.name}`] : []),
  ].join(", ");
}

function printLoop({ axis, instructions, effects }: Loop): string[] {
  return [
    `  for ${axis.name} in 0..${axis.size}`,
    ...instructions.map((instruction, value) => `    %${value} = ${instruction.op}(${operandsOf(instruction)})`),
    ...effects.map((effect) => `    ${effect.op}(${operandsOf(effect)})`),
  ];
}

export function printKernels(kernels: Kernels): string {
  return [
    ...[...kernels.vectors].map(([name, buffer]) => `vector ${name} = ${printBuffer(buffer)}`),
    "prepare",
    ...kernels.prepare.flatMap(printLoop),
    ...kernels.programs.flatMap(({ name, loops, result }) => [
      `program ${name} → ${printBuffer(result)}`,
      ...loops.flatMap(printLoop),
    ]),
  ].join("\n");
}
