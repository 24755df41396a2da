// A slow and plain evaluation of a graph: the oracle for every pass and both back ends.
import { numbers } from "../../core/numbers.ts";
import { ancestry, type Node, type Program, rootsOf, SCALAR } from "./node.ts";

/** The program's result vector, given each input vector by name. */
export function interpret(program: Program, vectors: Readonly<Record<string, Float64Array>>): Float64Array {
  const values = new Map<Node, Float64Array>();
  const reader = (node: Node): ((position: number) => number) => {
    const known = values.get(node) as Float64Array;
    return node.axis === SCALAR ? () => known[0] : (position) => known[position];
  };

  function evaluate(node: Node): Float64Array {
    const result = new Float64Array(node.axis.size);
    const args = node.args.map(reader);
    switch (node.op) {
      case "constant":
        return result.fill(node.value);
      case "data":
        return node.values;
      case "input":
        return vectors[node.vector.name].subarray(node.offset, node.offset + node.axis.size);
      case "gather":
        return result.map((_, position) => args[0](node.index.values[position]));
      case "scatter":
        for (const [position, level] of node.index.values.entries()) result[level] += args[0](position);
        return result;
      case "sum":
        for (let position = 0; position < node.args[0].axis.size; position++) result[0] += args[0](position);
        return result;
      case "dot":
        return result.map((_, at) => args.reduce((sum, arg, k) => (k % 2 ? sum + args[k - 1](at) * arg(at) : sum), 0));
      default:
        return result.map((_, at) => numbers[node.op](args[0](at), args[1]?.(at), args[2]?.(at)));
    }
  }

  for (const node of ancestry(rootsOf([program]))) values.set(node, evaluate(node));
  return Float64Array.from(
    program.outputs.flatMap(({ axis, node }) => Array.from({ length: axis.size }, (_, at) => reader(node)(at))),
  );
}
