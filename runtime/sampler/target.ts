// All that a sampler or an optimiser sees of a model.

/** A log density over unconstrained numbers. The caller fills `position`, and reads `gradient` after `evaluate`. */
export interface Target {
  readonly position: Float64Array;
  readonly gradient: Float64Array;
  /** The log density. Where it cannot be worked out, it or the gradient is not finite. */
  evaluate(): number;
}
