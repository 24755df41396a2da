// Seeded streams of uniform and normal random numbers.
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import type { RandomGenerator } from "pure-rand/types/RandomGenerator";

/** MurmurHash3's finaliser: a bijection in which every input bit reaches every output bit. */
function avalanche(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

const GOLDEN_RATIO_BITS = 0x9e3779b9;

/** Hashes the keys into 128 bits of state. Both halves of a key count, and so do the keys' order and number. */
function stateFromKeys(keys: readonly number[]): number[] {
  const state = [1, 2, 3, 4];
  for (const key of keys) {
    state[0] ^= key;
    state[1] ^= Math.floor(key / 2 ** 32);
    for (let step = 0; step < 8; step++) {
      state[step & 3] = avalanche(state[step & 3] + state[(step + 3) & 3] + GOLDEN_RATIO_BITS);
    }
  }
  return state;
}

// The ziggurat of Marsaglia and Tsang (2000): layers of equal area, of which the lowest includes the tail.
const LAYERS = 256;
const TAIL_START = 3.654152885361009;
const LAYER_AREA = 0.004928673233974658;

const bell = (x: number): number => Math.exp(-0.5 * x * x);

function layerWidths(): Float64Array {
  const widths = new Float64Array(LAYERS + 1);
  widths[0] = LAYER_AREA / bell(TAIL_START);
  widths[1] = TAIL_START;
  for (let layer = 1; layer < LAYERS - 1; layer++) {
    widths[layer + 1] = Math.sqrt(-2 * Math.log(LAYER_AREA / widths[layer] + bell(widths[layer])));
  }
  return widths;
}

const WIDTHS = layerWidths();
const HEIGHTS = WIDTHS.map(bell);

export class Random {
  private readonly bits: RandomGenerator;

  /** The seed and the stream's keys are safe non-negative integers. Any difference gives an independent stream. */
  constructor(seed: number, ...stream: number[]) {
    this.bits = xoroshiro128plusFromState(stateFromKeys([seed, ...stream]));
  }

  /** Strictly between 0 and 1, from 52 bits. The generator's lowest bits are its weakest, and are left out. */
  uniform(): number {
    return ((this.bits.next() >>> 6) * 2 ** 26 + (this.bits.next() >>> 6) + 0.5) * 2 ** -52;
  }

  normal(): number {
    for (;;) {
      // The layer and the position use separate bits, or they would be correlated (Doornik 2005).
      const word = this.bits.next();
      const layer = word >>> 24;
      const x = (this.bits.next() * 2 ** -31 + ((word & 0xfffff0) + 8) * 2 ** -55) * WIDTHS[layer];
      if (Math.abs(x) < WIDTHS[layer + 1]) return x;
      const settled = this.settleEdge(layer, x);
      if (!Number.isNaN(settled)) return settled;
    }
  }

  fillNormal(target: Float64Array): void {
    for (let index = 0; index < target.length; index++) target[index] = this.normal();
  }

  /** The draw for a point beyond its layer's inner rectangle, or NaN if the point is rejected. */
  private settleEdge(layer: number, x: number): number {
    if (layer > 0) {
      return HEIGHTS[layer] + this.uniform() * (HEIGHTS[layer + 1] - HEIGHTS[layer]) < bell(x) ? x : Number.NaN;
    }
    for (;;) {
      const excess = -Math.log(this.uniform()) / TAIL_START;
      if (excess * excess < -2 * Math.log(this.uniform())) return Math.sign(x) * (TAIL_START + excess);
    }
  }
}
