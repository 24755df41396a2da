// The bounds on what a spec may ask for, each well above real use.

export const LIMITS = {
  /** Characters in a spec or a family file. */
  fileLength: 200_000,
  yamlDepth: 20,
  yamlAliases: 100,
  /** Characters in one formula or expression. */
  expressionLength: 20_000,
  /** This and `nesting` bound the depth of a syntax tree, so that its consumers may recurse. */
  operators: 500,
  nesting: 50,
  /** At four bytes a letter, a model's file name stays under the usual 255 bytes. */
  modelNameLength: 60,
  seed: { minimum: 0, maximum: 2 ** 32 - 1 },
  chains: { minimum: 1, maximum: 64 },
  draws: { minimum: 10, maximum: 100_000 },
  warmup: { minimum: 10, maximum: 100_000 },
  scenarioDraws: { minimum: 200, default: 1000, maximum: 100_000 },
} as const;
