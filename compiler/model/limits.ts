// The sizes beyond which a model is refused before anything large is allocated.

/** Terms of one sum, and columns of one predictor's population part or of one uncorrelated block. */
export const MOST_COLUMNS = 1000;

/** The work per group level grows with the cube of this. */
export const MOST_CORRELATED_EFFECTS = 20;

/** Rows times columns of one design: 1.6 GB. */
export const MOST_CELLS = 200_000_000;

/** Higher powers follow the noise, and swing wildly at the ends. */
export const MOST_DEGREE = 12;
export const MOST_BINS = 100;
export const MOST_KNOTS = 100;
export const MOST_LAGS = 400;
