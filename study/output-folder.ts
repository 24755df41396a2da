// Decides whether a run may write to a folder, and tells the files of an earlier run there from the user's own.
import { lstatSync, mkdtempSync, readFileSync, rmdirSync, type Stats } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { refuse } from "../core/problem.ts";
import { reasonOf } from "./files.ts";
import { PROGRAM, RESULTS_FORMAT, type Results } from "./results.ts";

export const RESULTS_FILE = "results.json";
export const REPORT_FILE = "report.html";
const DRAWS_FOLDER = "draws";
export const drawsFile = (model: string): string => `${DRAWS_FOLDER}/${model}.csv`;
export const fitFile = (model: string): string => `fits/${model}.fit`;
export const CACHE_FILE = "fits/analyses.cache";
export const MANUSCRIPT_FOLDER = "manuscript";

/** A list of files is read from the disk, so it is trusted only with names that a run could have written. */
const OUR_NAMES = /^(report\.html|(draws|fits|manuscript)\/[^/\\]+\.(csv|fit|cache|tex|svg|txt))$/;
const ANOTHER_FOLDER = "choose another folder with --out";

export interface EarlierRun {
  readonly results: Results;
  /** Those still there, with results.json last. */
  readonly files: readonly string[];
}

/** Refuses a folder where `planned` cannot be written, or would replace a file of the user's. It changes nothing. */
export function checkFolder(folder: string, planned: readonly string[]): void {
  try {
    // Only a real attempt tells: permissions say nothing of quotas, read-only mounts and Windows's access lists.
    for (const path of new Set([resolve(folder), resolve(folder, DRAWS_FOLDER)].map(nearestExisting))) {
      rmdirSync(mkdtempSync(join(path, ".tildefit-probe-")));
    }
    claimFiles(folder, planned);
  } catch (error) {
    refuseToWrite(folder, error);
  }
}

/** Refuses to replace a file of the user's, and returns the run that the folder holds. */
export function claimFiles(folder: string, planned: readonly string[]): EarlierRun | undefined {
  const earlier = readEarlierRun(folder);
  const inTheWay = [...planned, RESULTS_FILE].find(
    (file) => statOf(join(folder, file)) && !earlier?.files.some((ours) => isSameFile(folder, ours, file)),
  );
  if (inTheWay) {
    refuse(
      undefined,
      `${join(folder, inTheWay)} is in the way, and nothing shows that tildefit wrote it.`,
      `Move it, or ${ANOTHER_FOLDER}.`,
    );
  }
  return earlier;
}

export function refuseToWrite(folder: string, error: unknown): never {
  refuse(
    undefined,
    `The results cannot be written to ${folder}: ${reasonOf(error)}.`,
    `Check that it is a folder with free space where you may write, or ${ANOTHER_FOLDER}.`,
  );
}

const statOf = (path: string): Stats | undefined => lstatSync(path, { throwIfNoEntry: false });

/** On macOS and Windows, names that differ in letter case open one file. */
const isSameFile = (folder: string, a: string, b: string): boolean =>
  a.toUpperCase() === b.toUpperCase() && statOf(join(folder, a))?.ino === statOf(join(folder, b))?.ino;

const nearestExisting = (path: string): string =>
  statOf(path) || dirname(path) === path ? path : nearestExisting(dirname(path));

function readEarlierRun(folder: string): EarlierRun | undefined {
  const results = readResults(join(folder, RESULTS_FILE));
  if (!results) return undefined;
  const files = Object.keys(results.files).filter((file) => OUR_NAMES.test(file) && statOf(join(folder, file)));
  const edited = files.find((file) => statOf(join(folder, file))?.size !== results.files[file]);
  if (edited) {
    refuse(
      undefined,
      `${join(folder, edited)} has changed since tildefit wrote it.`,
      `Move or delete it, or ${ANOTHER_FOLDER}.`,
    );
  }
  return { results, files: [...files, RESULTS_FILE] };
}

function readResults(path: string): Results | undefined {
  if (!statOf(path)?.isFile()) return undefined;
  try {
    const results: Partial<Results> | null = JSON.parse(readFileSync(path, "utf8"));
    const isOurs = results?.program === PROGRAM && results.format === RESULTS_FORMAT;
    return isOurs && results.files && results.models && results.spec ? (results as Results) : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
