// Progress with the time left: a bar that redraws on a terminal, and sparse plain lines in a log.
import { type Progress, printable } from "../index.ts";

const BAR_WIDTH = 24;
/** An estimate from a shorter stretch of work would mostly measure its start-up. */
const LEAST_SECONDS_MEASURED = 0.25;
/** A log gets its first line after this long, and each later one after twice the last wait. */
const FIRST_WAIT_SECONDS = 2;
const LONGEST_WAIT_SECONDS = 60;

export interface ProgressDisplay {
  update(progress: Progress): void;
  close(): void;
}

const clock = (): number => process.uptime();

export function showProgress(stream: NodeJS.WriteStream, now: () => number = clock): ProgressDisplay {
  return stream.isTTY && process.env.TERM !== "dumb" ? redrawnBar(stream, now) : plainLines(stream, now);
}

function redrawnBar(stream: NodeJS.WriteStream, now: () => number): ProgressDisplay {
  const describe = describer(now);
  let draw: (((text: string) => void) & { clear(): void }) | undefined;
  // The cursor stays visible, so that Ctrl-C needs no handler to restore it.
  import("log-update").then(({ createLogUpdate }) => {
    draw = createLogUpdate(stream, { showCursor: true });
  });
  return {
    update(progress) {
      const filled = Math.round(shareOf(progress) * BAR_WIDTH);
      draw?.(`${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)} ${describe(progress)}`);
    },
    close: () => draw?.clear(),
  };
}

function plainLines(stream: NodeJS.WriteStream, now: () => number): ProgressDisplay {
  const describe = describer(now);
  let wait = FIRST_WAIT_SECONDS;
  let due = now() + wait;
  return {
    update(progress) {
      const text = describe(progress);
      if (now() < due) return;
      stream.write(`${text}\n`);
      wait = Math.min(2 * wait, LONGEST_WAIT_SECONDS);
      due = now() + wait;
    },
    close() {},
  };
}

const shareOf = ({ done, total }: Progress): number => (total > 0 ? Math.min(1, done / total) : 0);

/** Measures the rate within one phase of one model, because phases differ in speed. */
function describer(now: () => number): (progress: Progress) => string {
  let first: (Progress & { time: number }) | undefined;
  return (progress) => {
    const { model, phase, done, total } = progress;
    if (first?.model !== model || first.phase !== phase || done < first.done) first = { ...progress, time: now() };
    const seconds = now() - first.time;
    const isMeasured = seconds >= LEAST_SECONDS_MEASURED && done > first.done && done < total;
    const left = isMeasured ? `, ${duration((seconds * (total - done)) / (done - first.done))} left` : "";
    return printable(`${model}: ${phase} ${Math.floor(100 * shareOf(progress))}%${left}`);
  };
}

function duration(seconds: number): string {
  if (seconds < 100) return `${Math.ceil(seconds)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
