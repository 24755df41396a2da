// The page as a browser shows it: offline, without errors, within the screen, and with users' text left as text.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Study } from "../../analysis/fit.ts";
import { renderReport } from "../../report/render.tsx";
import { available } from "../needs.ts";
import { exampleTable, fitPanel, fitSleep, fitStudy } from "./studies.ts";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);
const hasChromium = available(
  executablePath !== undefined,
  "Put Chromium on PATH: on Debian, `apt-get install chromium`.",
);

const TITLE = "</title></style><script>document.title = 'ran'</script>";
const LABELS = ["<script>document.title = 'ran'</script>", "</svg></style><img src=x>", "&amp; <!--", "W".repeat(300)];
const COLUMN = `<i>${"long".repeat(30)}</i>`;

function fitAwkwardText(): Promise<Study> {
  const table = exampleTable("cbpp")
    .replace(/^"(\d+)"/gm, (_, herd) => `"${LABELS[herd - 1] ?? `Herd ${herd}`}"`)
    .replace("incidence", COLUMN);
  const formula = `\`${COLUMN}\` ~ binomial(factor(period) + (1|herd), trials = size)`;
  return fitStudy(table, `title: "${TITLE}"\nmodels:\n  main:\n    formula: "${formula}"`);
}

describe.skipIf(!hasChromium)("in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath });
  });
  afterAll(() => browser?.close());

  async function open(study: Study): Promise<{ page: Page; incidents: string[] }> {
    const page = await browser.newPage({ offline: true });
    const incidents: string[] = [];
    page.on("request", (request) => incidents.push(`request for ${request.url()}`));
    page.on("console", (message) => incidents.push(message.text()));
    page.on("pageerror", (error) => incidents.push(error.message));
    await page.setContent(renderReport(study));
    return { page, incidents };
  }

  describe.each([
    ["the sleep study", fitSleep],
    ["several models of a panel", fitPanel],
    ["a study with markup and long words in its text", fitAwkwardText],
  ])("%s", (_, fit) => {
    let page: Page;
    let incidents: string[];
    beforeAll(async () => {
      ({ page, incidents } = await open(await fit()));
    });

    test("loads with no request and no message", () => {
      expect(incidents).toEqual([]);
    });

    test.each([320, 768, 1280])("does not scroll sideways at %i pixels", async (width) => {
      await page.setViewportSize({ width, height: 800 });
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    });

    test("has captioned plots that are valid SVG files, with finite numbers and no text cut off", async () => {
      const faults = await page.$$eval("svg", (plots) =>
        plots.map((plot) => {
          const frame = plot.getBoundingClientRect();
          const isCutOff = (text: Element): boolean => {
            const { left, right, top, bottom } = text.getBoundingClientRect();
            return Math.max(frame.left - left, right - frame.right, frame.top - top, bottom - frame.bottom) > 2;
          };
          const file = new DOMParser().parseFromString(plot.outerHTML, "image/svg+xml");
          return [
            file.querySelector("parsererror")?.textContent,
            plot.outerHTML.match(/NaN|Infinity|undefined/)?.[0],
            !plot.closest("figure")?.querySelector("figcaption")?.textContent && "no caption",
            ...[...plot.querySelectorAll("text")].filter(isCutOff).map((text) => `cut off: ${text.textContent}`),
          ].filter(Boolean);
        }),
      );
      expect(faults.length).toBeGreaterThan(10);
      expect(faults.flat()).toEqual([]);
    });

    test("links only to its own sections", async () => {
      const broken = await page.$$eval(
        "a",
        (links) => links.filter((link) => !document.getElementById(link.hash.slice(1))).length,
      );
      expect(broken).toBe(0);
    });
  });

  test("long names wrap before they push a table's figures out of view", async () => {
    const name = "precipitation_in_deviations_from_normal";
    const spec = `derive:\n  ${name}: size / 1000\nmodels:\n  main:\n    formula: incidence ~ poisson(${name}|herd)`;
    const { page } = await open(await fitStudy(exampleTable("cbpp"), spec));
    await page.setViewportSize({ width: 1000, height: 800 });
    const hidden = await page.$$eval(".scrolls", (boxes) => boxes.map((box) => box.scrollWidth - box.clientWidth));
    expect(Math.max(...hidden)).toBe(0);
  });

  test("users' text stays text", async () => {
    const { page } = await open(await fitAwkwardText());
    expect(await page.title()).toBe(TITLE);
    expect(await page.locator("script, img").count()).toBe(0);
    expect(await page.locator("details th").allTextContents()).toEqual(
      expect.arrayContaining([...LABELS, `Total ${COLUMN}`]),
    );
  });

  test("the page's policy refuses a script that is added to it", async () => {
    const { page } = await open(await fitSleep());
    await expect(page.addScriptTag({ content: "document.title = 'ran'" })).rejects.toThrow(/Content Security Policy/);
  });
});
