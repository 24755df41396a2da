// The exit statuses other than success.
export const EXIT = { ourBug: 1, badInput: 2, failedFit: 3 } as const;
