import { readdirSync } from "node:fs";
import { join } from "node:path";
import { makePlan, parseStepDuration } from "@crosstrain/asynchow";
import { DEFAULT_CATALOG } from "@crosstrain/catalog";
import { tempFolder } from "@crosstrain/testing";
import { regimeMap, runTheory } from "@crosstrain/theory";
import { describe, expect, test } from "vitest";
import { withHostileText } from "../fixtures/hostile.ts";
import { estimate, madeUpAdvice, madeUpStudy } from "../fixtures/made-up.ts";
import { all, number, pageOf, parse, textOf, xOf } from "../fixtures/read-page.ts";
import { buildSmallDataset } from "../fixtures/small-dataset.ts";
import { diagramFigure } from "./diagram-figure.ts";
import { renderFigure } from "./figure.ts";
import { buildReport, renderStudyReport, writeReport } from "./index.ts";

function studyWith(change) {
  const study = madeUpStudy();
  Object.assign(study.comparisons[0], change);
  return study;
}

describe("a study", () => {
  test.each([
    [
      {},
      "12.5 points higher than no-dfs/target on countdown-easy (95% confidence interval: +6.5 to +18.5), which is more than noise.",
    ],
    [
      { difference: estimate(-0.1), verdict: "lower" },
      "10.0 points lower than no-dfs/target on countdown-easy (95% confidence interval: −14.0 to −6.0), which is more than noise.",
    ],
    [
      { difference: estimate(0.01), verdict: "unclear" },
      "1.0 points higher than no-dfs/target on countdown-easy (95% confidence interval: −3.0 to +5.0), which cannot be told from noise.",
    ],
    [
      { difference: estimate(0), verdict: "unclear" },
      "the same as no-dfs/target on countdown-easy (95% confidence interval: −4.0 to +4.0), which cannot be told from noise.",
    ],
  ])("opens with its answer: %#", async (change, sentence) => {
    const page = parse(await renderStudyReport(studyWith(change)));
    expect(textOf(page.querySelector("h1"))).toBe(`In the median run, with-dfs/target scored ${sentence}`);
  });

  test("does not call too few seeds noise, and says that it is unfinished", async () => {
    const study = studyWith({ verdict: "unclear", tooFewSeeds: true, moreSeeds: 3 });
    const page = await pageOf({ ...study, unfinished: "3 of the 6 seeds have run." });
    expect(textOf(page.querySelector("h1"))).toMatch(
      /^Not finished\..*\(by seed: \+9\.5, \+12\.5, \+15\.5\), but 3 seeds are too few for a verdict/,
    );
    expect(textOf(page.querySelector("header .next"))).toContain("at least 3 more");
  });

  test("puts a stage's warning and an unbeaten baseline at the top", async () => {
    const study = studyWith({ treatment: "with-dfs/zero-shot" });
    study.stages[1].runs[2].warnings.push("No group had a reward signal.");
    expect(all(await pageOf(study), "header .notices li").map(textOf)).toEqual([
      "with-dfs/zero-shot is not shown to beat the baseline greedy, which scores 46.0% here.",
      "with-dfs → sat, seed 2: No group had a reward signal.",
    ]);
  });

  test("draws bars, the paper's values and baselines to one scale", async () => {
    const figure = parse((await buildReport(madeUpStudy())).figures["figure-2.svg"]);
    const [zero, one] = ["0%", "100%"].map((label) =>
      xOf(all(figure, "text").find((text) => textOf(text) === label)),
    );
    const share = (x) => Number(((x - zero) / (one - zero)).toFixed(3));
    const bars = all(figure, '[aria-label="rect"] rect');
    expect(bars.map((bar) => share(number(bar, "x") + number(bar, "width")))).toEqual([
      0.4, 0.275, 0.9, 0.775,
    ]);
    expect(all(figure, '[aria-label="dot"] path').map((mark) => share(xOf(mark)))).toEqual([
      0.33, 0.205, 0.83, 0.705,
    ]);
    expect(share(number(figure.querySelector('[stroke-dasharray="5,3"] line'), "x1"))).toBe(0.46);
  });

  test("says so when the paper gives no values, and draws none", async () => {
    const study = madeUpStudy();
    for (const { scores } of study.conditions) for (const score of scores) delete score.paper;
    const figure = parse((await buildReport(study)).figures["figure-2.svg"]);
    expect(all(figure, "tspan").map(textOf).join(" ")).toContain("The paper's text gives no values");
    expect(all(figure, '[aria-label="dot"] path')).toEqual([]);
  });

  test("is drawn before anything has finished", async () => {
    const empty = { ...madeUpStudy(), seeds: [], conditions: [], comparisons: [], stages: [] };
    const { html, figures } = await buildReport(empty);
    expect(textOf(parse(html).querySelector("h1"))).toContain("no comparison");
    expect(Object.values(figures).join()).not.toContain("NaN");
  });

  test("gives the same bytes each time", async () => {
    expect(await buildReport(madeUpStudy())).toEqual(await buildReport(madeUpStudy()));
  });

  test("keeps every figure, inside its folder, whatever things are named", async () => {
    const folder = tempFolder();
    const files = await writeReport(withHostileText(madeUpStudy()), { figures: join(folder, "a", "b") });
    expect(files).toHaveLength(Object.keys((await buildReport(madeUpStudy())).figures).length);
    expect(readdirSync(join(folder, "a", "b"))).toHaveLength(files.length);
  });
});

describe("advice", () => {
  test.each([
    [0, {}, "countdown/trace meets the paper's criteria for sat/trace. Only a study shows the effect."],
    [
      0,
      { solvability: { status: "unmeasured" } },
      "countdown/trace meets the paper's criteria for sat/trace, if it lies within the base model's reach. Only a study shows the effect.",
    ],
    [
      0,
      { verdict: "inconclusive" },
      "It is not yet clear whether countdown/trace meets the paper's criteria for sat/trace.",
    ],
    [1, {}, "No candidate meets the paper's criteria for sat/trace."],
  ])("opens with its verdict: %#", async (first, change, sentence) => {
    const advice = madeUpAdvice();
    advice.candidates = [{ ...advice.candidates[first], ...change }];
    const page = await pageOf(advice);
    expect(textOf(page.querySelector("h1"))).toBe(sentence);
    expect(textOf(page.querySelector("#solvability"))).toContain("thin basis");
  });
});

describe("the theory", () => {
  test("has a cell for each pair of horizons, and a colour for each regime", async () => {
    const result = runTheory({ steps: 100, rollouts: 10 });
    const { figures } = await buildReport(result);
    const cells = all(parse(figures["regimes.svg"]), '[aria-label="cell"] rect[fill]');
    const regimes = regimeMap(result.graph).cells.map(({ regime }) => regime);
    const fills = cells.map((cell) => cell.getAttribute("fill"));
    expect(fills.map((fill) => fills.indexOf(fill))).toEqual(
      regimes.map((regime) => regimes.indexOf(regime)),
    );
    expect(all(parse(figures["convergence.svg"]), '[aria-label="line"] path')).toHaveLength(3);
  });

  test("prints a probability too small for a float", async () => {
    const graph = { vertices: 1000, pathA: 200, pathB: 200, trunk: 100, horizonB: 0 };
    const page = await pageOf(runTheory({ ...graph, steps: 1, rollouts: 0 }));
    expect(textOf(page.querySelector("h1"))).toContain("1.00 × 10⁻⁶⁰⁰ after B alone");
  });
});

describe("a dataset", () => {
  test("shows its sizes, lengths, baselines, plans and samples", async () => {
    const folder = join(tempFolder(), "data");
    const manifest = await buildSmallDataset(folder);
    const { html, figures } = await buildReport(folder);
    const page = parse(html);
    expect(textOf(page.querySelector("h1"))).toBe(
      "This dataset holds 20 problem rows and 5 corpus documents, in 3 configs.",
    );
    const { lengths } = manifest.configs.plans.splits.train;
    expect(figures["lengths-prompt.svg"]).toContain(`>${lengths.prompt.max.toLocaleString("en-US")}<`);
    for (const [rule, score] of Object.entries(manifest.configs.formulas.splits.test.parts[0].baselines)) {
      expect(textOf(page.querySelector("#baselines table"))).toContain(
        `${rule} ${(score * 100).toFixed(1)}%`,
      );
    }
    expect(all(page, "#plans figure")).toHaveLength(3);
    expect(all(page, "#samples .card")).toHaveLength(9);
  });

  test("marks the longest chain in time, not in steps", () => {
    const steps = [
      ["1", "5 minutes", []],
      ["2", "5 minutes", ["1"]],
      ["3", "1 hour", []],
      ["4", "20 minutes", ["2", "3"]],
    ].map(([name, time, after]) => ({ name, duration: parseStepDuration(time), after }));
    const figure = parse(
      renderFigure(diagramFigure(DEFAULT_CATALOG.familyOf("asynchow/nl").diagram(makePlan(steps)), "a test"))
        .source,
    );
    expect(all(figure, ".on-path text:first-of-type").map(textOf)).toEqual([
      "START",
      "Step 3",
      "Step 4",
      "END",
    ]);
    expect(textOf(figure.documentElement)).toContain("3 → 4, sets the shortest time: 1 hour 20 minutes.");
  });
});
