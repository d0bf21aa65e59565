import { join } from "node:path";
import { DEFAULT_CATALOG } from "@crosstrain/catalog";
import { readResults } from "@crosstrain/results";
import { expect, test } from "vitest";
import { madeUpStudy } from "../fixtures/made-up.ts";
import { all, parse, textOf } from "../fixtures/read-page.ts";
import { baselinesFigure } from "./dataset-figures.ts";
import { NARROW, renderFigure } from "./figure.ts";
import { effectRange } from "./format-effects.ts";
import { heatMap } from "./heat-map.ts";
import { html } from "./markup.ts";
import { baselineMeaning } from "./page-tasks.ts";
import { curvesSection } from "./study-curves.ts";
import { differencesFigures } from "./study-differences.ts";

const onPhone = (figure) =>
  all(parse(renderFigure(figure, NARROW).source), "tspan")
    .map(textOf)
    .join(" ");

test("a phone keeps every column of a chart: intervals, and the baseline's name", () => {
  const { comparisons } = madeUpStudy();
  const text = onPhone(differencesFigures(comparisons)[0]);
  for (const { difference } of comparisons) expect(text).toContain(effectRange(difference));
  expect(
    onPhone(baselinesFigure([{ place: "gcd", split: "test", rows: 9, rules: [["one", 0.5]] }])),
  ).toContain("Baseline: one · Problems: 9");
});

test("every baseline of every task has a sentence", () => {
  const rules = DEFAULT_CATALOG.tasks.flatMap(({ id, baselines = {} }) =>
    Object.keys(baselines).map((name) => [id, name]),
  );
  expect(rules.map(([id]) => id)).toEqual(expect.arrayContaining(["omega/gcd", "omega/comp", "asynchow/nl"]));
  expect(rules.filter(([id, name]) => !baselineMeaning(DEFAULT_CATALOG, id, name)?.endsWith("."))).toEqual(
    [],
  );
});

test("an unclear cell has no tint, however large, and does not pale the clear ones", () => {
  const cells = [
    { label: "wide", mean: 0.5, low: -0.33, high: 1, isClear: false },
    { label: "sure", mean: 0.05, low: 0.03, high: 0.07, isClear: true },
  ];
  const figure = heatMap({ name: "matrix", title: "Matrix", rows: [{ heading: "target", cells }] });
  const [wide, sure] = all(parse(renderFigure(figure).source), 'rect[rx="4"]');
  expect([wide.getAttribute("fill"), sure.getAttribute("fill-opacity")]).toEqual(["none", "0.60"]);
});

const shipped = (name) => readResults(join(import.meta.dirname, `../../../../datasets/results/${name}.json`));

/** The figures in the order of the list, not yet drawn. */
function curvesOf(results) {
  const figures = [];
  curvesSection(results, { show: (figure) => (figures.push(figure), html``) });
  return figures;
}

test("a stored curve that pools several evaluations says so", async () => {
  const [hard, ...others] = curvesOf(await shipped("search-transfer"));
  expect(hard.note).toMatch(/pools hard sat\/trace problems from .*sat-trace-hard.*sat-trace-misleading/);
  expect(others.find(({ title }) => title.includes("accuracy on sat/trace, easy")).note).not.toContain(
    "pools",
  );
});

test("a curve that is named by its config follows that evaluation alone", async () => {
  const results = await shipped("search-transfer");
  for (const evaluation of results.evaluations) evaluation.config = `${evaluation.name}-config`;
  for (const run of results.stages.flatMap(({ runs }) => runs)) {
    run.curves = run.curves.flatMap((curve) =>
      curve.metric.includes("/hard/")
        ? ["sat-hard-config", "sat-misleading-config"].map((config) => ({
            ...curve,
            metric: curve.metric.replace("sat/trace", config),
          }))
        : curve,
    );
  }
  const [first] = curvesOf(results);
  expect(first.title).toContain("accuracy on sat-misleading-config");
  expect(first.note).not.toContain("pools");
});

test("a greedy curve beside a sampled evaluation says why they differ", async () => {
  const [first] = curvesOf(await shipped("omega-small"));
  expect(first.note).toMatch(/By greedy decoding.*comp-easy, which is sampled at temperature 1/);
});

test("the compared conditions and their curriculum come first, and the base last", async () => {
  const figures = curvesOf(await shipped("adaptive"));
  expect(figures[0].title).toContain("the mean of its difficulty levels (reinforce)");
  expect(figures[0].legend.slice(0, 2).map(({ label }) => label)).toEqual(["adaptive", "uniform mix"]);
  expect(figures[1].title).toContain("difficulty reached");
  expect(figures.at(-1).title).toContain("(small-gpt)");
  expect(figures.map(({ title }) => title).join()).not.toContain("validation reward");
});

test("each of ten seeds has a colour of its own, which its name shares", async () => {
  const figure = parse(renderFigure(curvesOf(await shipped("search-transfer"))[0]).source);
  const colours = Array.from({ length: 10 }, (_, seed) => [
    ...new Set(
      all(figure, `.seed-${seed}`).map((mark) => mark.getAttribute("stroke") ?? mark.getAttribute("fill")),
    ),
  ]);
  expect(colours.map(({ length }) => length)).toEqual(Array(10).fill(1));
  expect(new Set(colours.flat()).size).toBe(10);
});
