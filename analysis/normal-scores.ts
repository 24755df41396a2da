// Replaces draws by the normal quantiles of their ranks (Vehtari et al. 2021, section 4.1).
// Algorithm AS 241 (Wichura 1988): ratios of polynomials, highest power first, good to 10⁻¹⁶ for p above 10⁻¹¹.
const CENTRE_TOP = [
  2509.0809287301227, 33430.57558358813, 67265.7709270087, 45921.95393154987, 13731.69376550946, 1971.5909503065513,
  133.14166789178438, 3.3871328727963665,
];
const CENTRE_BOTTOM = [
  5226.495278852854, 28729.085735721943, 39307.89580009271, 21213.794301586597, 5394.196021424751, 687.1870074920579,
  42.31333070160091, 1,
];
const TAIL_TOP = [
  7.745450142783414e-4, 0.022723844989269184, 0.2417807251774506, 1.2704582524523684, 3.6478483247632045,
  5.769497221460691, 4.630337846156546, 1.4234371107496835,
];
const TAIL_BOTTOM = [
  1.0507500716444169e-9, 5.475938084995345e-4, 0.015198666563616457, 0.14810397642748008, 0.6897673349851,
  1.6763848301838038, 2.053191626637759, 1,
];

function degreeSeven(c: readonly number[], x: number): number {
  return ((((((c[0] * x + c[1]) * x + c[2]) * x + c[3]) * x + c[4]) * x + c[5]) * x + c[6]) * x + c[7];
}

/** For p from 10⁻¹¹ to 1 − 10⁻¹¹. */
export function normalQuantile(p: number): number {
  if (p > 0.5) return -normalQuantile(1 - p);
  const q = p - 0.5;
  if (q >= -0.425) {
    const r = 0.180625 - q * q;
    return (q * degreeSeven(CENTRE_TOP, r)) / degreeSeven(CENTRE_BOTTOM, r);
  }
  const r = Math.sqrt(-Math.log(p)) - 1.6;
  return -degreeSeven(TAIL_TOP, r) / degreeSeven(TAIL_BOTTOM, r);
}

/** The scores of the ranks 1, 1½, 2, … `count`, with Blom's offset. Tied draws share their mean rank, hence the halves. */
export function scoreTable(count: number): Float64Array {
  const table = new Float64Array(Math.max(0, 2 * count - 1));
  for (let index = 0; index < count; index++) {
    table[index] = normalQuantile((index / 2 + 5 / 8) / (count + 1 / 4));
    table[2 * count - 2 - index] = -table[index];
  }
  return table;
}

/** Writes each sorted value's score at the index that `order` gives for it. */
export function writeScores(sorted: Float64Array, order: Int32Array, table: Float64Array, scores: Float64Array): void {
  const top = scores.length - 1;
  for (let rank = 0; rank <= top; rank++) {
    if (rank === top || sorted[rank] !== sorted[rank + 1]) scores[order[rank]] = table[2 * rank];
    else {
      const first = rank;
      while (rank < top && sorted[rank + 1] === sorted[first]) rank++;
      for (let tied = first; tied <= rank; tied++) scores[order[tied]] = table[first + rank];
    }
  }
}

/** Sorts the distances from `centre`, by merging the two sides of sorted values from their far ends inward. */
export function foldSorted(
  sorted: Float64Array,
  order: Int32Array,
  centre: number,
  distances: Float64Array,
  foldedOrder: Int32Array,
): void {
  let low = 0;
  let high = distances.length - 1;
  for (let place = high; place >= 0; place--) {
    // Which side is next is a coin toss, so arithmetic chooses it faster than a branch could.
    const takesLow = +(centre - sorted[low] > sorted[high] - centre);
    const taken = high + ((low - high) & -takesLow);
    distances[place] = Math.abs(sorted[taken] - centre);
    foldedOrder[place] = order[taken];
    low += takesLow;
    high += takesLow - 1;
  }
}
