// Chooses between the modes that several starts lead to, by their posterior mass.
import { LuDecomposition } from "ml-matrix";
import { localAxes } from "./curvature.ts";
import { densityAtReference, findReference, type MovableTarget } from "./reference.ts";

/** In nats. A mode lighter by more than this holds under 2% of the posterior. */
const NEGLIGIBLE_MODE = 4;
/** Two searches that end within this many nats of each other, in density and in mass, found the same mode. */
const SAME_MODE = 0.5;

function logVolume(axes: readonly Float64Array[]): number {
  const triangle = new LuDecomposition(axes.map((axis) => [...axis])).upperTriangularMatrix;
  return triangle.diag().reduce((sum, pivot) => sum + Math.log(Math.abs(pivot)), 0);
}

/** The same target, with the reference to which it was last moved. */
function remembering(target: MovableTarget): MovableTarget & { reference: Float64Array } {
  return {
    position: target.position,
    gradient: target.gradient,
    reference: new Float64Array(0),
    evaluate: () => target.evaluate(),
    referenceAt: (position, trust) => target.referenceAt(position, trust),
    moveTo(reference) {
      this.reference = reference;
      target.moveTo(reference);
    },
  };
}

/**
 * Leaves the reference at the mode with the most mass by Laplace's approximation. Returns its axes, and whether another
 * mode is too heavy to ignore, or nothing if the density is not finite at any start.
 */
export function findHeaviestMode(
  target: MovableTarget,
  starts: readonly Float64Array[],
  scalars: number,
): { axes: Float64Array[]; hasRival: boolean } | undefined {
  const modes = starts.flatMap((start) => {
    const search = remembering(target);
    const axes = findReference(search, start, scalars);
    return axes ? [{ axes, reference: search.reference, density: densityAtReference(target), mass: 0 }] : [];
  });
  for (const mode of modes.length > 1 ? modes : []) {
    target.moveTo(mode.reference);
    mode.mass = mode.density + logVolume(localAxes(target, scalars));
  }
  const [best, next] = modes.sort((a, b) => b.mass - a.mass);
  if (!next) return best && { axes: best.axes, hasRival: false };
  target.moveTo(best.reference);
  const lead = best.mass - next.mass;
  const isSame = Math.abs(best.density - next.density) < SAME_MODE && lead < SAME_MODE;
  return { axes: best.axes, hasRival: !isSame && lead < NEGLIGIBLE_MODE };
}
