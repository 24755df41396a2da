// Each use of random numbers has its own stream, so that a seed gives the same results on any number of threads.
export const STREAMS = { metric: 0, chain: 1, calibration: 20 } as const;
