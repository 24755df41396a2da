// Rows laid out so that one tile product gives a factor's statistic between two blocks of them.
import type { Covariance } from "../../compiler/gp/covariance.ts";
import { isStationary } from "../../compiler/gp/kernels.ts";
import type { GpRows } from "../../compiler/gp/rows.ts";
import { SIDE } from "../../compiler/wasm/tile-routines.ts";
import type { Tiles } from "./tiles.ts";

/**
 * With s = Σ γx², a squared distance is the inner product of (−2γx, s, 1) on the left and (x′, 1, s′) on the right.
 * Other factors have the bare inputs on both sides.
 */
export class Panels {
  private readonly tiles: Tiles;
  private readonly factors: Covariance["factors"];
  private readonly blocks: number;
  private readonly depths: readonly number[];
  private readonly lefts: readonly number[];
  private readonly rights: readonly number[];

  constructor(tiles: Tiles, { factors }: Covariance, blocks: number) {
    this.tiles = tiles;
    this.factors = factors;
    this.blocks = blocks;
    this.depths = factors.map(({ kernel, inputs }) => inputs.length + (isStationary(kernel) ? 2 : 0));
    this.lefts = this.depths.map((depth) => tiles.take(blocks * SIDE * depth));
    this.rights = factors.map(({ kernel }, at) =>
      isStationary(kernel) ? tiles.take(blocks * SIDE * this.depths[at]) : this.lefts[at],
    );
  }

  /** Takes as many rows as fit, from `firstRow` on. Places past the last row keep finite values that mean nothing. */
  fill(factor: number, rows: GpRows, firstRow: number, variances: Float64Array): void {
    const { numbers } = this.tiles;
    const { inputs, relevances } = this.factors[factor];
    for (let block = 0; block < this.blocks; block++) {
      const first = firstRow + block * SIDE;
      const count = Math.min(SIDE, rows.count - first);
      const left = this.lefts[factor] + block * SIDE * this.depths[factor];
      const right = this.rights[factor] + block * SIDE * this.depths[factor];
      const sums = left + inputs.length * SIDE;
      if (left !== right) numbers.fill(0, sums, sums + SIDE);
      for (let column = 0; column < inputs.length; column++) {
        const { values } = rows.inputs[inputs[column]];
        for (let row = 0; row < count; row++) numbers[right + column * SIDE + row] = values[first + row];
        if (left === right) continue;
        const relevance = variances[relevances[column]];
        for (let row = 0; row < SIDE; row++) {
          const value = numbers[right + column * SIDE + row];
          numbers[left + column * SIDE + row] = -2 * relevance * value;
          numbers[sums + row] += relevance * value * value;
        }
      }
      for (let row = 0; left !== right && row < SIDE; row++) {
        numbers[sums + SIDE + row] = 1;
        numbers[right + inputs.length * SIDE + row] = 1;
        numbers[right + (inputs.length + 1) * SIDE + row] = numbers[sums + row];
      }
    }
  }

  /** Writes the tile of a factor's statistic between a block of these rows and a block of the `other` rows. */
  writeStatistic(to: number, factor: number, block: number, other: Panels, otherBlock: number): void {
    const { tiles } = this;
    const depth = this.depths[factor];
    const left = this.lefts[factor] + block * SIDE * depth;
    const right = other.rights[factor] + otherBlock * SIDE * depth;
    if (this.factors[factor].kernel !== "same") {
      tiles.add(to, tiles.zeros, left, right, depth);
      return;
    }
    const { numbers } = tiles;
    for (let column = 0; column < SIDE; column++) {
      for (let row = 0; row < SIDE; row++) {
        numbers[to + column * SIDE + row] = numbers[left + row] === numbers[right + column] ? 1 : 0;
      }
    }
  }
}
