/** The pages in real Chromium, opened from a file with the network off. */
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { shippedMatrix } from "@crosstrain/advisor";
import { sampleRows } from "@crosstrain/dataset";
import { loadCatalog } from "@crosstrain/plugins";
import { score, TASKS } from "@crosstrain/rewards";
import { tempFolder } from "@crosstrain/testing";
import { runTheory } from "@crosstrain/theory";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { HOSTILE, withHostileText } from "../fixtures/hostile.ts";
import {
  COUNTDOWN,
  extremeStudy,
  madeUpAdvice,
  madeUpMix,
  madeUpProbe,
  madeUpStudy,
  madeUpSweep,
  SOLVED,
} from "../fixtures/made-up.ts";
import { DIGIT_SUM, pluginStudy } from "../fixtures/plugin-study.ts";
import { buildSmallDataset, spoilDataset } from "../fixtures/small-dataset.ts";
import { buildReport } from "./index.ts";

function findChromium() {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)));
  const found = (process.env.CROSSTRAIN_CHROMIUM ? [process.env.CROSSTRAIN_CHROMIUM] : onPath).find(
    existsSync,
  );
  if (found) return found;
  throw new Error(
    "These tests need Chromium. Install it (`apt-get install chromium`), or set CROSSTRAIN_CHROMIUM to its path.",
  );
}

const LAPTOP = 1280;
const PHONE = 360;
const folder = tempFolder("file");
const reports = {};
let browser;

beforeAll(async () => {
  browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-gpu", "--disable-quic"],
  });
  const add = async (name, source, options) => {
    reports[name] = await buildReport(source, options);
    writeFileSync(join(folder, `${name}.html`), reports[name].html);
  };
  await add("study", madeUpStudy());
  await add("sweep", madeUpSweep(12));
  await add("side by side", [madeUpStudy(), madeUpSweep()]);
  await add("hostile sweep", withHostileText(madeUpSweep()));
  await add("hostile mix", withHostileText(madeUpMix()));
  await add("extreme study", extremeStudy());
  await add("plug-in", pluginStudy(), { catalog: await loadCatalog({ plugins: [DIGIT_SUM] }) });
  await add("advice", madeUpAdvice());
  await add("probe", madeUpProbe());
  await add("hostile probe", withHostileText(madeUpProbe()));
  await add("matrix", shippedMatrix());
  await add("hostile matrix", withHostileText(shippedMatrix()));
  await add("theory", runTheory({ steps: 1000, rollouts: 10 }));
  await add(
    "large theory",
    runTheory({ vertices: 1e6, pathA: 30_000, pathB: 20_000, trunk: 9000, steps: 1, rollouts: 0 }),
  );
  await add("hostile study", withHostileText(madeUpStudy()));
  await add("hostile advice", withHostileText(madeUpAdvice()));
  const data = join(folder, "data");
  const manifest = await buildSmallDataset(data);
  await add("dataset", data);
  await spoilDataset(data, manifest);
  await add("hostile dataset", data);
});

afterAll(() => browser?.close());

async function open(name, { width = LAPTOP, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width, height: 800 }, offline: true, ...options });
  onTestFinished(() => context.close());
  // A busy machine is slow, not wrong. The test's own limit catches hangs.
  context.setDefaultTimeout(0);
  const page = await context.newPage();
  const address = pathToFileURL(join(folder, `${name}.html`)).href;
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => complaints.push(message.text()));
  page.on("request", (request) => request.url() !== address && complaints.push(request.url()));
  await page.goto(address);
  return { page, complaints };
}

/** Runs in the page. Shows everything, and lists the labels that overlap or leave their figure. */
function layoutFaults() {
  for (const panel of document.querySelectorAll(".panel")) panel.hidden = false;
  for (const details of document.querySelectorAll("details")) details.open = true;
  const { scrollWidth, clientWidth } = document.documentElement;
  const faults = scrollWidth > clientWidth ? [`the page is ${scrollWidth} wide`] : [];
  const isPhone = clientWidth < 500;
  for (const box of isPhone ? document.querySelectorAll(".scroll") : [])
    if (box.scrollWidth > box.clientWidth) faults.push(`a table is cut: ${box.innerText.slice(0, 30)}`);
  for (const svg of document.querySelectorAll("svg")) {
    const frame = svg.getBoundingClientRect();
    const labels = [...svg.querySelectorAll("text")]
      .map((text) => ({ text: text.textContent.slice(0, 30), box: text.getBoundingClientRect() }))
      .filter(({ box }) => box.width > 0);
    labels.forEach(({ text, box }, i) => {
      const outside = box.left < frame.left || box.right > frame.right || box.bottom > frame.bottom;
      if (outside) faults.push(`${text} leaves its figure`);
      for (const other of labels.slice(i + 1)) {
        const across = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
        const down = Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top);
        if (across > 1 && down > 2) faults.push(`${text} overlaps ${other.text}`);
      }
    });
  }
  return faults;
}

const HOSTILE_PAGES = [
  "hostile study",
  "hostile sweep",
  "hostile mix",
  "hostile advice",
  "hostile probe",
  "hostile matrix",
  "hostile dataset",
];

test.each([
  "study",
  "sweep",
  "side by side",
  "extreme study",
  "advice",
  "probe",
  "matrix",
  "theory",
  "large theory",
  "dataset",
  ...HOSTILE_PAGES,
])("%s: loads nothing, and fits a laptop and a phone", async (name) => {
  const { page, complaints } = await open(name);
  for (const width of [LAPTOP, PHONE]) {
    await page.setViewportSize({ width, height: 800 });
    expect(await page.evaluate(layoutFaults), `at ${width} pixels`).toEqual([]);
  }
  expect(complaints).toEqual([]);
});

// With the policy off, so that the escaping alone is tested.
test.each(HOSTILE_PAGES)("%s: text stays text, in the page and in each SVG file", async (name) => {
  const { page, complaints } = await open(name, { bypassCSP: true });
  expect(await page.locator("body").innerText()).toContain('<img src=x onerror="window.injected=1">');
  expect(await page.locator("img, script:not([type])").count()).toBe(1);
  expect(await page.evaluate(() => window.injected)).toBeUndefined();
  const strays = await page.evaluate(
    (figures) =>
      figures.flatMap((figure) => {
        const parsed = new DOMParser().parseFromString(figure, "image/svg+xml");
        return [...parsed.querySelectorAll("parsererror, script, img")].map((element) => element.outerHTML);
      }),
    Object.values(reports[name].figures),
  );
  expect([...strays, ...complaints]).toEqual([]);
});

test("the policy stops a script that got in anyway", async () => {
  const spoilt = reports.advice.html.replace("<main>", "<main><script>window.injected = 1</script>");
  writeFileSync(join(folder, "spoilt.html"), spoilt);
  const { page, complaints } = await open("spoilt");
  expect(await page.evaluate(() => window.injected)).toBeUndefined();
  expect(complaints.join()).toContain("Content Security Policy");
});

test("the paste box gives the library's verdict, for every task", async () => {
  const { page, complaints } = await open("study");
  for (const { id } of TASKS) {
    const [
      {
        reward_model: { ground_truth: truth },
        solution,
      },
    ] = sampleRows({ task: id, count: 1 });
    await page.selectOption("[name=task]", id);
    await page.fill("[name=groundTruth]", truth);
    for (const completion of [solution, solution.slice(0, solution.length / 2)]) {
      await page.fill("[name=completion]", completion);
      const { score: reward, reason, at } = score(id, truth, completion);
      expect(await page.innerText(".own .verdict")).toContain(
        `Reward ${reward}, reason ${reason}, settled at offset ${at}.`,
      );
    }
  }
  expect(complaints).toEqual([]);
});

test("the viewer follows the chosen rollout, the switches and what is pasted", async () => {
  const { page, complaints } = await open("study", { bypassCSP: true, width: PHONE });
  expect(await page.innerText(".node.fault mark")).toBe("11");
  await page.selectOption("[name=example]", { index: 1 });
  expect(await page.innerText(".node.goal b")).toBe("6 + 6");
  expect(await page.inputValue("[name=groundTruth]")).toBe(COUNTDOWN);

  const pasted = SOLVED.replace("[BUDGET] 18", "[BUDGET] 3");
  await page.fill("[name=completion]", pasted);
  expect(await page.locator(".own .node.fault").count()).toBe(0);
  await page.check("[name=strict]");
  expect(await page.innerText(".own .node.fault mark")).toBe("3");
  await page.selectOption("[name=example]", { index: 0 });
  expect(await page.inputValue("[name=completion]")).toBe(pasted);

  await page.click("nav a");
  await page.reload();
  expect(await page.inputValue("[name=completion]")).toBe(pasted);
  expect(await page.innerText(".own .node.fault mark")).toBe("3");

  await page.fill("[name=completion]", HOSTILE.toWellFormed());
  expect(await page.innerText(".own .marked")).toContain("<img src=x");
  expect(await page.locator("img").count()).toBe(0);
  expect([...(await page.evaluate(layoutFaults)), ...complaints]).toEqual([]);
});

test("a fault at the end of a long search is scrolled into view", async () => {
  const { page } = await open("study", { width: PHONE });
  await page.fill("[name=groundTruth]", COUNTDOWN.replace("19}", "1000}"));
  await page.fill(
    "[name=completion]",
    `${"19 - 6 [EVAL] 13 13 [BACKTRACK] [STEP] ".repeat(40)}19 - 13 [EVAL] 6 6 [STEP] 6 + 6 [EVAL] 7`,
  );
  const inView = await page.$$eval(".own .tree, .own .marked", (boxes) =>
    boxes.map((box) => {
      const [frame, fault] = [box, box.querySelector("mark")].map((each) => each.getBoundingClientRect());
      return fault.top >= frame.top && fault.bottom <= frame.bottom && fault.right <= frame.right;
    }),
  );
  expect(inView).toEqual([true, true]);
});

test("a plug-in that was passed scores in the page", async () => {
  const { page, complaints } = await open("plug-in");
  await page.fill("[name=completion]", "<answer>6</answer>");
  expect(await page.innerText(".own .verdict")).toContain("✓ Solved");
  expect(complaints).toEqual([]);
});

test("lists choose a seed and a figure, and the figure can be saved", async () => {
  const { page } = await open("study");
  await page.locator("#learning-curves").getByLabel("Follow a seed").first().selectOption("1");
  expect([...new Set(await page.locator(".picked text").allTextContents())]).toEqual(["seed 1"]);
  expect(await page.locator(".faded.seed-0").count()).toBeGreaterThan(0);
  await page.selectOption("#every-condition select", "countdown-hard");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.click("#every-condition .save:visible"),
  ]);
  expect(download.suggestedFilename()).toBe("accuracy-countdown-hard.svg");
  expect(readFileSync(await download.path(), "utf8")).toMatch(/^<svg .*Accuracy on countdown-hard/);
});

test("with scripts off, every figure shows", async () => {
  const { page } = await open("study", { javaScriptEnabled: false });
  expect(await page.locator("svg:visible").count()).toBe(Object.keys(reports.study.figures).length);
});
