// The parameters that a fit reports, in brms's order.
import { type Node, type Output, SCALAR } from "../graph/node.ts";
import type { Parameter } from "../model/model.ts";

const SECTIONS = ["population", "sd", "correlation", "family", "level"] as const;
type Section = (typeof SECTIONS)[number];

export class Reported {
  private readonly entries: { section: Section; names: readonly string[]; output: Output }[] = [];

  add(section: Section, names: readonly string[], output: Output): void {
    this.entries.push({ section, names, output });
  }

  scalar(section: Section, { name }: Pick<Parameter, "name">, node: Node): void {
    this.add(section, [name], { axis: SCALAR, node });
  }

  nodeOf(name: string): Node {
    return this.entries[this.positionOf(name)].output.node;
  }

  /** Reports other scalars in the place of one. */
  replace(name: string, names: readonly string[], nodes: readonly Node[]): void {
    const position = this.positionOf(name);
    const { section } = this.entries[position];
    this.entries.splice(
      position,
      1,
      ...nodes.map((node, at) => ({ section, names: [names[at]], output: { axis: SCALAR, node } })),
    );
  }

  private positionOf(name: string): number {
    return this.entries.findIndex(({ names }) => names[0] === name);
  }

  /** `heldConstant` names those that no coordinate moves. */
  finish(): { names: string[]; outputs: Output[]; heldConstant: Set<string> } {
    const entries = this.entries.toSorted((a, b) => SECTIONS.indexOf(a.section) - SECTIONS.indexOf(b.section));
    return {
      names: entries.flatMap(({ names }) => names),
      outputs: entries.map(({ output }) => output),
      heldConstant: new Set(entries.flatMap(({ names, output }) => (output.node.op === "constant" ? names : []))),
    };
  }
}
