import { defineConfig } from "vitest/config";

/** These mock nothing, so their files can share one import of the source. */
const SHARING = "test/{analysis,compiler,core,data,grammar}/**/*.test.{ts,tsx}";

export default defineConfig({
  test: {
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: "shared", include: [SHARING], isolate: false } },
      { extends: true, test: { name: "isolated", include: ["test/**/*.test.{ts,tsx}"], exclude: [SHARING] } },
    ],
  },
});
