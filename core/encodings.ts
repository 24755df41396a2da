// What a fit learns from its table, such as levels, centres and group means, so that new rows are read the same way.

/** Plain data: objects, arrays, texts, numbers, Maps and typed arrays. */
export type StoredEncodings = ReadonlyMap<string, unknown>;

export class Encodings {
  /** Whether the values come from an earlier fit. */
  readonly isReplay: boolean;
  private readonly values: Map<string, unknown>;

  constructor(stored?: StoredEncodings, isReplay = stored !== undefined) {
    this.isReplay = isReplay;
    this.values = new Map(stored);
  }

  /** The value under `key`, which a fit computes on first use and a replay never does. */
  learn<T>(key: string, compute: () => T): T {
    if (this.values.has(key)) return this.values.get(key) as T;
    if (this.isReplay) throw new Error(`The fit stored no encoding of ${key}.`);
    const value = compute();
    this.values.set(key, value);
    return value;
  }

  /** The value under `key`, if one was learned. */
  recall<T>(key: string): T | undefined {
    return this.values.get(key) as T | undefined;
  }

  has(key: string): boolean {
    return this.values.has(key);
  }

  /** A copy, so that what one model learns stays out of the others. */
  fork(): Encodings {
    return new Encodings(this.values, this.isReplay);
  }

  stored(): StoredEncodings {
    return new Map(this.values);
  }
}
