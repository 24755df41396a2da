// Apart from the reader, because the schema needs these before the validator that the reader imports exists.
export const SEARCH_METHODS = ["multistart", "bayesian"] as const;
export type SearchMethod = (typeof SEARCH_METHODS)[number];
