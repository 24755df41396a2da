// Writes the SIMULATED tables of specs/weather.yaml. Run it with `npx tsx scripts/simulate-weather.ts`.
import { writeFileSync } from "node:fs";
import { deviation, mean, range } from "d3-array";
import { Random } from "../core/random.ts";
import { VARIATES, type Variate } from "../core/variates.ts";

const REGIONS = ["Coast", "Delta", "Highlands", "Lakes", "Plains", "Plateau", "Steppe", "Valley"];
const [FIRST_YEAR, FIRST_EVENTS, LAST_YEAR] = [1980, 1997, 2009];
/** Each climate model's bias, and its warming per decade after 2005, in °C. */
const CLIMATE_MODELS = { mild: [-0.1, 0.15], middle: [0.1, 0.3], hot: [0, 0.5] };
const CLIMATE_YEARS = [2000, 2029] as const;

/** The true model of the events, on the log scale. Rain and the forcing C have no effect. */
const TRUTH = { level: 0.3, levelSd: 0.7, TA: 0.2, slopeSd: 0.1, DL: 0.01, periodSd: 0.3, shape: 2 };

const random = new Random(2009);
const variate = (name: string, ...args: number[]): number => (VARIATES.get(name) as Variate).draw(random, ...args);

/** Has variance 1 and some memory. */
function spells(length: number): number[] {
  let value = random.normal();
  return range(length).map(() => {
    value = 0.5 * value + Math.sqrt(0.75) * random.normal();
    return value;
  });
}

/** By region and then by month. The regions share part of their weather. */
function weatherOf(from: number, to: number, warmingIn: (year: number) => number) {
  const length = 12 * (to - from + 1);
  const [sharedHeat, sharedRain] = [spells(length), spells(length)];
  return REGIONS.map((region, place) => {
    const [ownHeat, ownRain] = [spells(length), spells(length)];
    return range(length).map((at) => {
      const [year, month] = [from + Math.floor(at / 12), (at % 12) + 1];
      const heat = 0.6 * sharedHeat[at] + 0.8 * ownHeat[at];
      const wet = 0.6 * sharedRain[at] + 0.8 * ownRain[at] - 0.3 * heat;
      const temp = 24 + 0.7 * place + 2 * Math.sin((Math.PI * month) / 6) + warmingIn(year) + 0.8 * heat;
      const rain = (45 + 30 * Math.cos((Math.PI * (month - 4)) / 3)) * Math.exp(0.45 * wet);
      const time = `${year}-${String(month).padStart(2, "0")}`;
      return { year, temp: Number(temp.toFixed(2)), cells: [region, time, temp.toFixed(2), rain.toFixed(0)] };
    });
  });
}

function observedRows(): (string | number)[][] {
  const periodEffects = range(12 * (LAST_YEAR - FIRST_YEAR + 1)).map(() => TRUTH.periodSd * random.normal());
  return weatherOf(FIRST_YEAR, LAST_YEAR, () => 0).flatMap((months) => {
    const level = TRUTH.level + TRUTH.levelSd * random.normal();
    const slope = TRUTH.TA + TRUTH.slopeSd * random.normal();
    const anomalies = months.map(({ temp }, at) => {
      const normals = range(at % 12, months.length, 12).map((other) => months[other].temp);
      return (temp - (mean(normals) as number)) / (deviation(normals) as number);
    });
    let DL = 0;
    return months.map(({ year, cells }, at) => {
      const TA = at < 2 ? 0 : (anomalies[at] + anomalies[at - 1] + anomalies[at - 2]) / 3;
      DL = TA > 0 ? DL + 1 : 0;
      const rate = Math.exp(level + slope * TA + TRUTH.DL * DL + periodEffects[at]);
      return [
        ...cells,
        year < FIRST_EVENTS ? "" : variate("poisson_rng", variate("gamma_rng", TRUTH.shape, TRUTH.shape / rate)),
      ];
    });
  });
}

const climateRows = (): string[][] =>
  Object.entries(CLIMATE_MODELS).flatMap(([name, [bias, warming]]) =>
    weatherOf(...CLIMATE_YEARS, (year) => bias + (warming * Math.max(0, year - 2005)) / 10)
      .flat()
      .map(({ cells }) => [name, ...cells]),
  );

function write(file: string, header: string, rows: readonly (readonly (string | number)[])[]): void {
  writeFileSync(new URL(`../specs/data/${file}`, import.meta.url), `${[header, ...rows].join("\n")}\n`);
}

write("simulated-weather.csv", "region,time,temp,rain,conflict", observedRows());
write("simulated-climate.csv", "gcm,region,time,temp,rain", climateRows());
