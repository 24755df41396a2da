// Lets tests skip on a machine that lacks a tool, but never in CI, where a skipped test would pass unseen.

/** Whether the tests that need a tool can run. `howToGet` names the tool and says how to install it. */
export function available(found: boolean, howToGet: string): boolean {
  if (found) return true;
  if (process.env.CI === "true") throw new Error(`A tool that the tests need is missing. ${howToGet}`);
  // Written directly, because vitest hides the console output of a file whose tests all skip.
  process.stderr.write(`Skipping the tests that need a missing tool. ${howToGet}\n`);
  return false;
}
