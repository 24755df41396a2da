// The pieces that sections are laid out with: figures, tables, lists of facts, messages and badges.
import { type ComponentChildren, Fragment, h, type JSX } from "preact";
import { useContext } from "preact/hooks";
import { renderToString } from "preact-render-to-string";
import type { Severity } from "../analysis/fit.ts";
import { Exports, freeName } from "./manuscript/collector.tsx";
import { composeFigure } from "./manuscript/figure.ts";
import { plainText } from "./manuscript/plain-text.ts";
import { exportTable } from "./manuscript/table.ts";
import type { Column, TableProps } from "./table-props.ts";

export type { Column, RowGroup } from "./table-props.ts";

/** A table too wide for a phone scrolls by itself, so that the page does not. */
export function Table<Row>({ caption, columns, groups }: TableProps<Row>): JSX.Element {
  const scope = useContext(Exports);
  scope?.collector.tables.set(
    freeName(scope.section, scope.collector.tables),
    exportTable({ caption, columns, groups }),
  );
  const [first, ...others] = columns;
  const classOf = ({ isText }: Column<Row>): string | undefined => (isText ? "text" : undefined);
  return (
    <figure class="table">
      <figcaption>{caption}</figcaption>
      <div class="scrolls">
        <table>
          <thead>
            <tr>
              {columns.map((column) => (
                <th scope="col" class={classOf(column)}>
                  {column.heading}
                </th>
              ))}
            </tr>
          </thead>
          {groups.map(({ heading, rows }) => (
            <tbody>
              {heading !== undefined && (
                <tr class="group">
                  <th scope="rowgroup" colSpan={columns.length}>
                    <span>{heading}</span>
                  </th>
                </tr>
              )}
              {rows.map((row) => (
                <tr>
                  <th scope="row">{first.cell(row)}</th>
                  {others.map((column) => (
                    <td class={classOf(column)}>{column.cell(row)}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          ))}
        </table>
      </div>
    </figure>
  );
}

/** Plots under one caption. `wide` ones stand two abreast, and panels three. */
export function Figure(props: {
  caption: ComponentChildren;
  wide?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  const scope = useContext(Exports);
  // Rendered once, for the page and for the file.
  const markup = renderToString(h(Fragment, null, props.children));
  const svg = scope && composeFigure(markup, props.wide ? 2 : 3);
  if (scope && svg) {
    const { figures } = scope.collector;
    figures.set(freeName(scope.section, figures), { caption: plainText(props.caption), svg });
  }
  return (
    <figure class="plots">
      <div class={props.wide ? "wide" : "panels"} dangerouslySetInnerHTML={{ __html: markup }} />
      <figcaption>{props.caption}</figcaption>
    </figure>
  );
}

export function Facts({
  facts,
}: {
  facts: readonly (readonly [name: string, value: ComponentChildren])[];
}): JSX.Element {
  return (
    <dl>
      {facts.map(([name, value]) => (
        <>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </>
      ))}
    </dl>
  );
}

/** A message from elsewhere in the program, in which backticks mark what to type. */
export function Message({ text }: { text: string }): JSX.Element {
  return <>{text.split(/`([^`]+)`/).map((part, position) => (position % 2 === 1 ? <code>{part}</code> : part))}</>;
}

/** The word carries the meaning, so that a badge survives colour blindness and a black-and-white print. */
export function Badge({ severity, children }: { severity: Severity; children: ComponentChildren }): JSX.Element {
  return <span class={`badge ${severity}`}>{children}</span>;
}

/** A figure in a table, marked if it falls short. */
export const flagged = (text: string, fallsShort: boolean): ComponentChildren =>
  fallsShort ? <Badge severity="warning">{text}</Badge> : text;
