// Users' mistakes, kept apart from our bugs: each says where, why and what to do.
import { closest, distance } from "fastest-levenshtein";

/** A text that a user wrote: a spec, a family file or a delimited table. */
export interface Source {
  readonly name: string;
  readonly text: string;
}

/** The characters from `start` up to `end` of a source. */
export interface Span {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
}

/** A place in a file that has no text to mark, such as "observation 12" of a Stata table. */
export interface FilePlace {
  readonly file: string;
  readonly within?: string;
}

export type Place = Span | FilePlace;

export interface Problem {
  /** What is wrong, as a full sentence. */
  readonly message: string;
  /** What to do about it, as a full sentence. */
  readonly fix: string;
  readonly place?: Place;
}

/** The user's input is wrong. Any other exception is our bug. */
export class InputError extends Error {
  override readonly name = "InputError";
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.message);
    this.problem = problem;
  }
}

export function refuse(place: Place | undefined, message: string, fix: string): never {
  throw new InputError({ message, fix, place });
}

const MOST_CHOICES_LISTED = 12;

/** The fix for an unknown name: the likely spelling, or else the choices. `noun` is plural, as in "columns". */
export function suggest(typed: string, choices: readonly string[], noun: string): string {
  if (choices.length === 0) return `There are no ${noun} here: remove it.`;
  const folded = choices.map((choice) => choice.toLowerCase());
  const nearest = closest(typed.toLowerCase(), folded);
  if (distance(typed.toLowerCase(), nearest) <= Math.max(1, Math.ceil(typed.length / 3))) {
    return `Did you mean "${choices[folded.indexOf(nearest)]}"?`;
  }
  const more = choices.length - MOST_CHOICES_LISTED;
  return `The ${noun} are ${choices.slice(0, MOST_CHOICES_LISTED).join(", ")}${more > 0 ? ` and ${more} more` : ""}.`;
}
