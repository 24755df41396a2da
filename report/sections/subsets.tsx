// Each model's estimates in each named subset of the rows.
import { groups, range } from "d3-array";
import type { ComponentChildren, JSX } from "preact";
import type { Estimate } from "../../analysis/fit.ts";
import type { SubsetFit } from "../../analysis/validation/validation.ts";
import { counted, formatCount, formatEstimate, formatSignificant, NO_VALUE, spreadOf } from "../format.ts";
import { type Column, Message, Table } from "../layout.tsx";
import { Exported } from "../manuscript/collector.tsx";
import { Name } from "../name.tsx";

const MOST_SUBSETS_PER_TABLE = 5;
const MOST_PARAMETERS = 40;
/** A Gaussian process's relevance for each input, which the drivers show better. */
const RELEVANCE = /^gp\d*_gamma/;

export function SubsetsSection({ fits }: { fits: readonly SubsetFit[] }): JSX.Element {
  return (
    <section id="subsets">
      <h2>Subsets</h2>
      <p>
        Each model was fitted to each subset alone, with its means, scales and default priors learned there. So a
        coefficient of a standardised column has another unit in each. Subsets may overlap, and comparing their
        intervals is no test of a difference.
      </p>
      {groups(fits, ({ model }) => model).map(([model, own]) => (
        <Exported as={`subsets ${model}`}>
          {own
            .filter(({ failure }) => failure)
            .map(({ subset, failure }) => (
              <p>
                <b>
                  Do not rely on {model} for {subset}.
                </b>{" "}
                <Message text={failure as string} />
              </p>
            ))}
          {range(0, own.length, MOST_SUBSETS_PER_TABLE).map((from) => (
            <Estimates model={model} fits={own.slice(from, from + MOST_SUBSETS_PER_TABLE)} />
          ))}
        </Exported>
      ))}
    </section>
  );
}

function cellOf(one: Estimate | undefined): ComponentChildren {
  if (!one) return undefined;
  if (Number.isNaN(one.estimate)) return NO_VALUE;
  const spread = spreadOf(one);
  if (!(spread > 0)) return formatSignificant(one.estimate, 3);
  const [estimate, lower, upper] = [one.estimate, one.lower, one.upper].map((value) => formatEstimate(value, spread));
  return [estimate, " ", <small>{`${lower} to ${upper}`}</small>];
}

function Estimates({ model, fits }: { model: string; fits: readonly SubsetFit[] }): JSX.Element {
  const names = [...new Set(fits.flatMap(({ estimates }) => [...estimates.keys()]))].filter(
    (name) => !RELEVANCE.test(name),
  );
  const others = names.length - MOST_PARAMETERS;
  const columnOf = ({ subset, rows, estimates }: SubsetFit): Column<string> => ({
    heading: `${subset} (${formatCount(rows)})`,
    cell: (name) => cellOf(estimates.get(name)),
    values(name) {
      const one = estimates.get(name);
      return one && { [subset]: one.estimate, [`${subset}_lower`]: one.lower, [`${subset}_upper`]: one.upper };
    },
  });
  return (
    <Table<string>
      caption={`The estimates of model ${model} by subset, each above its 95% interval. Headings give the rows used.${others > 0 ? ` results.json has ${counted(others, "more parameter")}.` : ""}`}
      columns={[{ heading: "Parameter", cell: (name) => <Name text={name} /> }, ...fits.map(columnOf)]}
      groups={[{ rows: names.slice(0, MOST_PARAMETERS) }]}
    />
  );
}
