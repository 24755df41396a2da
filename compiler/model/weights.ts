// The weight of each row in the log likelihood.
import { withCommas } from "../../core/digits.ts";
import { refuse } from "../../core/problem.ts";
import type { Expression } from "../../grammar/ast.ts";
import type { Method } from "../../grammar/spec.ts";
import { cellOf, type Frame, numbersOf } from "./frame.ts";
import type { DesignColumn } from "./model.ts";
import { spreadOf } from "./spread.ts";
import { labelOf } from "./variable.ts";

/** Beyond this factor from 1, the mean weight changes the posterior's width enough to mention. */
const NOTABLE_MEAN = 1.1;

export function readWeights(expression: Expression, frame: Frame, method: Method, notes: string[]): DesignColumn {
  const label = labelOf(expression);
  const values = numbersOf(frame, expression, "The weight");
  const { least, mean } = spreadOf(values);
  if (least < 0) {
    const row = values.findIndex((value) => value < 0);
    refuse(
      cellOf(frame, expression, row),
      `The weight ${label} is ${values[row]} here, but a weight cannot be negative.`,
      "Correct the value, or filter out the row.",
    );
  }
  if (method === "hmc" && !frame.encodings.isReplay && Math.max(mean, 1 / mean) > NOTABLE_MEAN) {
    const total = withCommas(Number((mean * values.length).toPrecision(3)));
    notes.push(
      `The weights make these ${withCommas(values.length)} rows count as about ${total}, and the posterior is as certain as if there were that many. If they only give each row's importance, divide them by their mean.`,
    );
  }
  return { label, values };
}
