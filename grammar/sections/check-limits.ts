// The bounds on what `checks:` may ask for. They stand apart from its reader, because the schema's build needs them.

export const CHECK_LIMITS = {
  rows: { minimum: 100, maximum: 100_000 },
  refits: { minimum: 1, maximum: 10_000 },
  statistics: 20,
} as const;
