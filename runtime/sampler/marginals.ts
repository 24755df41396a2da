// Learns each coordinate's centre, scale and skew from a window of warm-up draws and their gradients.
import { WARP_KNEE } from "../../compiler/wasm/vector-routines.ts";

export interface Marginal {
  readonly centre: number;
  readonly scale: number;
  /** Of the warp, before it is bounded. */
  readonly skew: number;
}

/** In effect, this many draws that say the present values are right. */
const PRIOR_DRAWS = 5;
/** A weaker correlation between position and gradient is mostly noise. */
const LEAST_ALIGNMENT = 0.25;

/**
 * The gradient's regression on the position gives the variance, exactly so for a normal coordinate however few the
 * draws. Where `isMarginal` is false, the scale lies halfway to the conditional one, as in nutpie, which suits a step
 * that many such coordinates share. The curve left in the gradient gives the skew.
 */
export function estimateMarginal(positions: Float64Array, gradients: Float64Array, isMarginal: boolean): Marginal {
  const count = positions.length;
  let meanPosition = 0;
  let meanGradient = 0;
  for (let draw = 0; draw < count; draw++) {
    meanPosition += positions[draw] / count;
    meanGradient += gradients[draw] / count;
  }
  let positionSquares = 0;
  let gradientSquares = 0;
  let products = 0;
  for (let draw = 0; draw < count; draw++) {
    const position = positions[draw] - meanPosition;
    const gradient = gradients[draw] - meanGradient;
    positionSquares += position * position;
    gradientSquares += gradient * gradient;
    products += position * gradient;
  }
  const balanced = Math.sqrt(positionSquares / gradientSquares);
  const alignment = -products / Math.sqrt(positionSquares * gradientSquares);
  // On a thin, curved ridge the gradient says little about the spread, so the draws' own variance takes over.
  const marginal =
    alignment > LEAST_ALIGNMENT ? balanced / alignment : Math.max(balanced / LEAST_ALIGNMENT, positionSquares / count);
  const weight = count / (count + PRIOR_DRAWS);
  const scale = (isMarginal ? marginal : balanced) ** (weight / 2);
  if (!(scale > 0 && scale < Infinity)) return { centre: 0, scale: 1, skew: 0 };
  // The gradient's true mean is zero, which makes it a control variate.
  const centre = meanPosition + weight * scale * scale * meanGradient;

  let meanBend = 0;
  let bendSquares = 0;
  let bendProducts = 0;
  const slope = products / positionSquares;
  for (let draw = 0; draw < count; draw++) {
    const standard = (positions[draw] - centre) / scale;
    const bend = Math.sqrt(standard * standard + WARP_KNEE);
    meanBend += bend / count;
    bendSquares += bend * bend;
    bendProducts += bend * scale * (gradients[draw] - meanGradient - slope * (positions[draw] - meanPosition));
  }
  // To first order, a warp of skew a adds about 2a times the bend to a standard normal's gradient.
  return { centre, scale, skew: (weight * bendProducts) / (bendSquares - count * meanBend * meanBend) / 2 || 0 };
}
