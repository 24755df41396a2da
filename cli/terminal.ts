// The way to standard output and standard error, which keeps control characters out.
import { printable } from "../index.ts";

export function printLines(stream: NodeJS.WriteStream, lines: readonly string[]): void {
  stream.write(`${lines.map(printable).join("\n")}\n`);
}

/** A reader that leaves early, as `head` does, must not cost a run its results. */
export function surviveClosedStreams(onOtherFailure: (error: Error) => void): void {
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") onOtherFailure(error);
  });
}
