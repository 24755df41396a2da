// The line from which nearly every mark is made, styled by attributes so that an SVG needs no style sheet.
import type { JSX } from "preact";

interface StrokeProps {
  readonly path: string | readonly string[];
  readonly colour: string;
  readonly width?: number;
  readonly dashed?: boolean;
  /** Round ends, which dots need. */
  readonly round?: boolean;
  readonly opacity?: number;
}

export function Stroke({ path, colour, width, dashed, round, opacity }: StrokeProps): JSX.Element {
  return (
    <path
      d={typeof path === "string" ? path : path.join("")}
      fill="none"
      stroke={colour}
      stroke-width={width}
      stroke-dasharray={dashed ? "4 3" : undefined}
      stroke-linecap={round ? "round" : undefined}
      stroke-linejoin="round"
      stroke-opacity={opacity}
    />
  );
}
