// A graph as text, for `check --dump`.
import { ancestry, type Node, type Program, rootsOf, SCALAR } from "./node.ts";

export function printProgram(program: Program): string {
  const nodes = ancestry(rootsOf([program])).filter((node) => node.op !== "constant");
  const numbering = new Map(nodes.map((node, position) => [node, position]));
  const nameOf = (node: Node): string => (node.op === "constant" ? String(node.value) : `%${numbering.get(node)}`);
  const lines = nodes.map((node) => {
    const type = node.axis === SCALAR ? node.type : `${node.type}[${node.axis.name}]`;
    const details = [
      ...("name" in node ? [JSON.stringify(node.name)] : []),
      ...node.args.map(nameOf),
      ...("index" in node ? [`${node.index.from.name} → ${node.index.to.name}`] : []),
    ];
    return `  ${nameOf(node)}: ${node.stage} ${type} = ${node.op}(${details.join(", ")})`;
  });
  const results = program.outputs.map((output) => nameOf(output.node));
  return [`program ${program.name}`, ...lines, `  return ${results.join(", ")}`].join("\n");
}
