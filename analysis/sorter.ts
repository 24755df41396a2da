// Sorts draws in linear time, by spreading them over buckets of equal width.

const BUCKETS_PER_VALUE = 2;
/** A bucket with more values is spread again over its own range, so heavy tails cost a level, not quadratic time. */
const MOST_FOR_INSERTION = 24;

export class Sorter {
  /** After `sort`: the values in ascending order, and the index that each had. */
  readonly sorted: Float64Array;
  readonly order: Int32Array;
  private readonly bucketOf: Int32Array;
  private readonly bucketStarts: Int32Array;
  private readonly identity: Int32Array;
  private readonly range = new Float64Array(2);

  constructor(capacity: number) {
    this.sorted = new Float64Array(capacity);
    this.order = new Int32Array(capacity);
    this.bucketOf = new Int32Array(capacity);
    this.bucketStarts = new Int32Array(BUCKETS_PER_VALUE * capacity + 1);
    this.identity = countingNumbers(capacity);
  }

  /** Sorts the first `count` values and leaves them unchanged. Returns false, unsorted, if one is NaN. */
  sort(values: Float64Array, count: number): boolean {
    if (!this.spread(values, this.identity, count, 0)) return false;
    insertionSort(this.sorted, this.order, count);
    return true;
  }

  /** Writes the values from `offset` on, each at most `MOST_FOR_INSERTION` places from where it belongs. */
  private spread(values: Float64Array, indices: Int32Array, count: number, offset: number): boolean {
    const { sorted, order, bucketOf, bucketStarts, range } = this;
    const buckets = BUCKETS_PER_VALUE * count;
    findRange(values, count, range);
    const least = range[0];
    if (Number.isNaN(least)) return false;
    const scale = buckets / (range[1] - least);
    if (!(scale > 0 && scale < Number.POSITIVE_INFINITY)) {
      this.sortByComparison(values, indices, count, offset);
      return true;
    }
    bucketStarts.fill(0, 0, buckets + 1);
    const fullest = countBuckets(values, count, least, scale, bucketOf, bucketStarts);
    accumulate(bucketStarts, buckets + 1, offset);
    scatter(values, indices, count, bucketOf, bucketStarts, sorted, order);
    if (fullest > MOST_FOR_INSERTION) {
      for (const [start, end] of crowdedBuckets(bucketStarts, buckets + 1, offset)) {
        this.spread(sorted.slice(start, end), order.slice(start, end), end - start, start);
      }
    }
    return true;
  }

  /** For ranges that cannot be divided: nothing, next to nothing, or infinite. */
  private sortByComparison(values: Float64Array, indices: Int32Array, count: number, offset: number): void {
    const places = Array.from(this.identity.subarray(0, count)).sort((a, b) => values[a] - values[b] || 0);
    for (let rank = 0; rank < count; rank++) {
      this.sorted[offset + rank] = values[places[rank]];
      this.order[offset + rank] = indices[places[rank]];
    }
  }
}

function countingNumbers(count: number): Int32Array {
  const numbers = new Int32Array(count);
  for (let index = 0; index < count; index++) numbers[index] = index;
  return numbers;
}

/** The least value is NaN if any value is. */
function findRange(values: Float64Array, count: number, range: Float64Array): void {
  range[0] = values[0];
  range[1] = values[0];
  for (let index = 0; index < count; index++) {
    const value = values[index];
    if (value < range[0] || Number.isNaN(value)) range[0] = value;
    if (value > range[1]) range[1] = value;
  }
}

/** Returns the size of the fullest bucket. */
function countBuckets(
  values: Float64Array,
  count: number,
  least: number,
  scale: number,
  bucketOf: Int32Array,
  sizes: Int32Array,
): number {
  let fullest = 0;
  for (let index = 0; index < count; index++) {
    const bucket = ((values[index] - least) * scale) | 0;
    bucketOf[index] = bucket;
    const size = ++sizes[bucket];
    if (size > fullest) fullest = size;
  }
  return fullest;
}

/** Turns sizes into starts. */
function accumulate(sizes: Int32Array, buckets: number, offset: number): void {
  let start = offset;
  for (let bucket = 0; bucket < buckets; bucket++) {
    const size = sizes[bucket];
    sizes[bucket] = start;
    start = (start + size) | 0;
  }
}

/** Leaves each bucket's end in place of its start. */
function scatter(
  values: Float64Array,
  indices: Int32Array,
  count: number,
  bucketOf: Int32Array,
  starts: Int32Array,
  sorted: Float64Array,
  order: Int32Array,
): void {
  for (let index = 0; index < count; index++) {
    const place = starts[bucketOf[index]]++;
    sorted[place] = values[index];
    order[place] = indices[index];
  }
}

function crowdedBuckets(ends: Int32Array, buckets: number, offset: number): [start: number, end: number][] {
  const crowded: [number, number][] = [];
  for (let bucket = 0, start = offset; bucket < buckets; start = ends[bucket++]) {
    if (ends[bucket] - start > MOST_FOR_INSERTION) crowded.push([start, ends[bucket]]);
  }
  return crowded;
}

function insertionSort(sorted: Float64Array, order: Int32Array, count: number): void {
  for (let next = 1; next < count; next++) {
    const value = sorted[next];
    if (value >= sorted[next - 1]) continue;
    const index = order[next];
    let place = next;
    for (; place > 0 && sorted[place - 1] > value; place--) {
      sorted[place] = sorted[place - 1];
      order[place] = order[place - 1];
    }
    sorted[place] = value;
    order[place] = index;
  }
}
