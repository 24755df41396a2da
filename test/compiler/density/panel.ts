// A small unbalanced panel with a response for every family, and its models compiled at a refreshed reference point.
import { type Compiled, compile } from "../../../compiler/compile.ts";
import { interpret } from "../../../compiler/graph/interpret.ts";
import type { Model } from "../../../compiler/model/model.ts";
import { Random } from "../../../core/random.ts";
import { csvOf } from "../../models.ts";
import type { Vectors } from "../back-ends.ts";

/** Villages lie within districts, and those within regions. Years cross them all. */
export function panel(rows: number): string {
  const random = new Random(1);
  const below = (limit: number): number => Math.floor(limit * random.uniform());
  return csvOf(
    Array.from({ length: rows }, () => {
      const village = Math.floor(18 * random.uniform() ** 1.5);
      const size = 1 + below(9);
      return {
        village: `v${village}`,
        district: `d${village >> 1}`,
        region: `r${Math.floor(village / 6)}`,
        year: 2000 + below(4),
        kind: "abc"[below(3)],
        x: random.normal(),
        w: 1 + random.uniform(),
        altitude: Math.cos(village >> 1),
        size,
        real: 0.5 + 0.4 * random.normal(),
        count: below(3) * below(3),
        event: below(2),
        successes: below(size + 1),
      };
    }),
  );
}

export function randomPosition(dimension: number, stream: number): Float64Array {
  const random = new Random(2, stream);
  return Float64Array.from({ length: dimension }, () => 0.6 * (random.uniform() - 0.5));
}

/** `refreshedFrom` holds the vectors from which the new reference point was worked out. */
export function compiledAndRefreshed(model: Model): Compiled & { refreshedFrom: Vectors; vectors: Vectors } {
  const compiled = compile(model);
  const { shape, refresh } = compiled.posterior;
  const refreshedFrom = {
    position: randomPosition(shape.dimension, 0),
    reference: shape.startingReference,
    trust: Float64Array.of(1),
  };
  const vectors = { position: randomPosition(shape.dimension, 1), reference: interpret(refresh, refreshedFrom) };
  return { ...compiled, refreshedFrom, vectors };
}
