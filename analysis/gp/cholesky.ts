// A blocked Cholesky factor K = LLᵀ, with its solves and inverse. Nearly all the work is in the SIMD tile product.
import { blocksOf, triangleSize } from "../../compiler/gp/limits.ts";
import { SIDE, TILE_SIZE } from "../../compiler/wasm/tile-routines.ts";
import type { Tiles } from "./tiles.ts";

/** A pivot below this share of its diagonal entry has lost most of its digits to rounding. */
const LEAST_PIVOT = 1e-11;

/** The matrix is padded to whole tiles with rows of the identity. */
export class TiledCholesky {
  readonly blocks: number;
  private readonly tiles: Tiles;
  private readonly size: number;
  /** The panels of L. A diagonal tile holds its own inverse, which turns each solve into a product. */
  private readonly lower: number;
  /** The panels of L⁻ᵀ, each from its diagonal tile on. */
  private readonly upper: number;
  private readonly work: number;
  private readonly panel: number;

  constructor(tiles: Tiles, size: number) {
    this.tiles = tiles;
    this.size = size;
    this.blocks = blocksOf(size);
    this.lower = tiles.take(triangleSize(this.blocks));
    this.upper = tiles.take(triangleSize(this.blocks));
    this.work = tiles.take(TILE_SIZE);
    this.panel = tiles.take(this.blocks * TILE_SIZE);
  }

  /** Where the caller writes a tile of K's lower triangle, before `factorise`. */
  tileAt(row: number, column: number): number {
    return this.lower + triangleSize(row) + column * TILE_SIZE;
  }

  private upperAt(row: number, column: number): number {
    return this.upper + triangleSize(this.blocks) - triangleSize(this.blocks - row) + (column - row) * TILE_SIZE;
  }

  /** The log determinant of K, or NaN if K is too nearly singular. */
  factorise(): number {
    const { tiles, blocks, work } = this;
    let logDeterminant = 0;
    for (let block = 0; block < blocks; block++) {
      const [panel, diagonal] = [this.tileAt(block, 0), this.tileAt(block, block)];
      if (block === blocks - 1) this.pad(panel, diagonal);
      this.solve(panel, 0, block);
      tiles.subtract(work, diagonal, panel, panel, block * SIDE);
      tiles.factorise(work);
      logDeterminant += logDeterminantOf(tiles.numbers, work, diagonal);
      if (Number.isNaN(logDeterminant)) break;
      tiles.invert(diagonal, work);
    }
    return logDeterminant;
  }

  private pad(panel: number, diagonal: number): void {
    const { numbers } = this.tiles;
    const used = this.size - (this.blocks - 1) * SIDE;
    for (let row = used; row < SIDE; row++) {
      for (let at = panel + row; at < diagonal + TILE_SIZE; at += SIDE) numbers[at] = 0;
      numbers[diagonal + row * (SIDE + 1)] = 1;
    }
  }

  /** Replaces each row v of a panel by L⁻¹v. The panel holds the tiles from `first` up to `end`, and is 0 before. */
  solve(panel: number, first = 0, end = this.blocks): void {
    const { tiles, work } = this;
    for (let block = first; block < end; block++) {
      const tile = panel + (block - first) * TILE_SIZE;
      tiles.subtract(work, tile, panel, this.tileAt(block, first), (block - first) * SIDE);
      tiles.add(tile, tiles.zeros, work, this.tileAt(block, block), SIDE);
    }
  }

  /** Works out L⁻ᵀ, which `solveUpper` and `subtractInverse` need. */
  invert(): void {
    const { numbers } = this.tiles;
    numbers.fill(0, this.upper, this.upper + triangleSize(this.blocks));
    for (let block = 0; block < this.blocks; block++) {
      const panel = this.upperAt(block, block);
      this.tiles.copy(panel, this.tiles.identity);
      this.solve(panel, block);
    }
  }

  /** Subtracts a tile of K⁻¹'s lower triangle from the tile at `to`. */
  subtractInverse(to: number, row: number, column: number): void {
    this.tiles.subtract(to, to, this.upperAt(row, row), this.upperAt(column, row), (this.blocks - row) * SIDE);
  }

  inverseDiagonal(): Float64Array {
    const { numbers } = this.tiles;
    const diagonal = new Float64Array(this.blocks * SIDE);
    for (let block = 0; block < this.blocks; block++) {
      const [start, end] = [this.upperAt(block, block), this.upperAt(block, this.blocks)];
      for (let at = start; at < end; at++) diagonal[block * SIDE + ((at - start) % SIDE)] += numbers[at] ** 2;
    }
    return diagonal.subarray(0, this.size);
  }

  /** L⁻¹v for each vector. */
  solveLower(vectors: readonly Float64Array[]): Float64Array[] {
    return this.inPanels(vectors, () => this.solve(this.panel));
  }

  /** L⁻ᵀv for each vector. */
  solveUpper(vectors: readonly Float64Array[]): Float64Array[] {
    const { tiles, blocks, work } = this;
    return this.inPanels(vectors, () => {
      for (let block = 0; block < blocks; block++) {
        const tile = this.panel + block * TILE_SIZE;
        tiles.add(work, tiles.zeros, tile, this.upperAt(block, block), (blocks - block) * SIDE);
        tiles.copy(tile, work);
      }
    });
  }

  private inPanels(vectors: readonly Float64Array[], transform: () => void): Float64Array[] {
    const { panel, size } = this;
    const { numbers } = this.tiles;
    const results = vectors.map(() => new Float64Array(size));
    for (let first = 0; first < vectors.length; first += SIDE) {
      const count = Math.min(SIDE, vectors.length - first);
      numbers.fill(0, panel, panel + this.blocks * TILE_SIZE);
      for (let row = 0; row < count; row++) {
        const vector = vectors[first + row];
        for (let at = 0; at < size; at++) numbers[panel + at * SIDE + row] = vector[at];
      }
      transform();
      for (let row = 0; row < count; row++) {
        const result = results[first + row];
        for (let at = 0; at < size; at++) result[at] = numbers[panel + at * SIDE + row];
      }
    }
    return results;
  }
}

/** Of a tile that has been factorised. `original` is the tile before earlier rows reduced it. */
function logDeterminantOf(numbers: Float64Array, factor: number, original: number): number {
  let sum = 0;
  for (let at = 0; at < TILE_SIZE; at += SIDE + 1) {
    const pivot = numbers[factor + at] * numbers[factor + at];
    if (!(pivot > LEAST_PIVOT * numbers[original + at])) return Number.NaN;
    sum += Math.log(pivot);
  }
  return sum;
}
