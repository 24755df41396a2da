// Builds typed nodes. Equal expressions become one node, and each is simplified as it is made.
import type { Algebra, Operation } from "../../core/algebra.ts";
import { numbers } from "../../core/numbers.ts";
import {
  type Axis,
  type Index,
  type Node,
  type NodeBody,
  SCALAR,
  STAGES,
  type ValueType,
  type Vector,
} from "./node.ts";
import { simplify } from "./simplify.ts";

export type Operand = Node | number;

const COMPARISONS: ReadonlySet<Operation> = new Set(["less", "lessEqual", "equal"]);
const CONNECTIVES: ReadonlySet<Operation> = new Set(["and", "or", "not"]);
const COMMUTATIVE: ReadonlySet<Operation> = new Set(["add", "mul", "equal", "and", "or"]);

/** A graph has every operation as a method, so code written over an algebra builds nodes. */
export type Graph = GraphBuilder & Algebra<Node>;

export function createGraph(): Graph {
  const builder = new GraphBuilder();
  const methods = Object.keys(numbers).map((op) => [op, (...args: Operand[]) => builder.apply(op as Operation, args)]);
  return Object.assign(builder, Object.fromEntries(methods));
}

function commonAxis(op: string, args: readonly Node[]): Axis {
  let axis = SCALAR;
  for (const arg of args) {
    if (arg.axis === SCALAR || arg.axis === axis) continue;
    if (axis !== SCALAR) throw new TypeError(`${op} mixes the axes ${axis.name} and ${arg.axis.name}`);
    axis = arg.axis;
  }
  return axis;
}

function expectAxis(op: string, value: Node, axis: Axis): void {
  if (value.axis !== axis) throw new TypeError(`${op} needs a value on ${axis.name}, not on ${value.axis.name}`);
}

class GraphBuilder {
  private count = 0;
  private readonly known = new Map<string, Node>();
  private readonly constants = new Map<number, Node>();
  private readonly indexIds = new Map<Index, number>();

  constant(value: number): Node {
    let node = this.constants.get(value);
    if (!node) {
      node = this.create({ op: "constant", value }, [], SCALAR, "real", "constant");
      this.constants.set(value, node);
    }
    return node;
  }

  data(name: string, axis: Axis, values: Float64Array): Node {
    if (values.length !== axis.size) throw new TypeError(`${name} does not fit the axis ${axis.name}`);
    return this.create({ op: "data", name, values }, [], axis, "real", "data");
  }

  vector(name: string, stage: Vector["stage"]): Vector {
    return { name, stage, inputs: [], length: 0 };
  }

  /** Takes the next `axis.size` places of the vector. */
  input(vector: Vector, name: string, axis: Axis = SCALAR): Node {
    const node = this.create({ op: "input", name, vector, offset: vector.length }, [], axis, "real", vector.stage);
    vector.inputs.push(node);
    vector.length += axis.size;
    return node;
  }

  apply(op: Operation, operands: readonly Operand[]): Node {
    const args = operands.map((operand, position) =>
      CONNECTIVES.has(op) || (op === "select" && position === 0) ? this.truth(operand) : this.real(operand),
    );
    if (args.every((arg) => arg.op === "constant")) {
      const [x, y, z] = args.map((arg) => arg.value);
      return this.constant(numbers[op](x, y, z));
    }
    // Constants come first, so that rules look for them in one place.
    if (COMMUTATIVE.has(op) && args[0].op !== "constant" && (args[1].op === "constant" || args[1].id < args[0].id)) {
      args.reverse();
    }
    const type = COMPARISONS.has(op) || CONNECTIVES.has(op) ? "boolean" : "real";
    return simplify(this as unknown as Graph, op, args) ?? this.intern({ op }, args, commonAxis(op, args), type);
  }

  /** The sum of the products of the pairs. */
  dot(pairs: readonly (readonly [Operand, Operand])[]): Node {
    const args = pairs.flat().map((operand) => this.real(operand));
    return args.length === 0 ? this.constant(0) : this.intern({ op: "dot" }, args, commonAxis("dot", args), "real");
  }

  total(terms: readonly Operand[]): Node {
    return terms.reduce<Node>((left, right) => this.apply("add", [left, right]), this.constant(0));
  }

  gather(levels: Node, index: Index): Node {
    if (levels.axis === SCALAR) return levels;
    expectAxis("gather", levels, index.to);
    return index.from === index.to
      ? levels
      : this.intern({ op: "gather", index }, [this.real(levels)], index.from, "real");
  }

  scatter(value: Node, index: Index): Node {
    if (index.from === index.to) return value;
    if (value.op === "neg") return this.apply("neg", [this.scatter(value.args[0], index)]);
    if (value.axis === SCALAR) {
      return this.apply("mul", [value, this.intern({ op: "scatter", index }, [this.constant(1)], index.to, "real")]);
    }
    expectAxis("scatter", value, index.from);
    return this.intern({ op: "scatter", index }, [this.real(value)], index.to, "real");
  }

  sum(value: Node, axis: Axis): Node {
    if (value.axis === SCALAR) return this.apply("mul", [value, axis.size]);
    expectAxis("sum", value, axis);
    if (value.op === "neg") return this.apply("neg", [this.sum(value.args[0], axis)]);
    return this.intern({ op: "sum" }, [this.real(value)], SCALAR, "real");
  }

  /** The same operation as `node`, on other arguments. */
  rebuild(node: Node, args: readonly Node[]): Node {
    if (args.every((arg, position) => arg === node.args[position])) return node;
    switch (node.op) {
      case "constant":
      case "data":
      case "input":
        return node;
      case "gather":
        return this.gather(args[0], node.index);
      case "scatter":
        return this.scatter(args[0], node.index);
      case "sum":
        return this.sum(args[0], node.args[0].axis);
      case "dot":
        return this.intern({ op: "dot" }, args, commonAxis("dot", args), "real");
      default:
        return this.apply(node.op, args);
    }
  }

  real(operand: Operand): Node {
    if (typeof operand === "number") return this.constant(operand);
    return operand.type === "real" ? operand : this.apply("select", [operand, 1, 0]);
  }

  /** A constant stays a number here, and the simplifier removes the operation that tests it. */
  private truth(operand: Operand): Node {
    if (typeof operand === "number") return this.constant(operand);
    if (operand.type === "boolean" || operand.op === "constant") return operand;
    return this.apply("not", [this.apply("equal", [operand, 0])]);
  }

  private intern(body: NodeBody, args: readonly Node[], axis: Axis, type: ValueType): Node {
    let key: string = body.op;
    if ("index" in body) {
      if (!this.indexIds.has(body.index)) this.indexIds.set(body.index, this.indexIds.size);
      key += this.indexIds.get(body.index);
    }
    let latest = STAGES.indexOf("data");
    for (const arg of args) {
      key += ` ${arg.id}`;
      latest = Math.max(latest, STAGES.indexOf(arg.stage));
    }
    let node = this.known.get(key);
    if (!node) {
      node = this.create(body, args, axis, type, STAGES[latest]);
      this.known.set(key, node);
    }
    return node;
  }

  private create(body: NodeBody, args: readonly Node[], axis: Axis, type: ValueType, stage: Node["stage"]): Node {
    return Object.assign({ op: body.op, id: this.count++, args, axis, type, stage }, body);
  }
}
