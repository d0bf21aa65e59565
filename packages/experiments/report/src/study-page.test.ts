import { join } from "node:path";
import { analyse, readResults } from "@crosstrain/results";
import { beforeAll, describe, expect, test } from "vitest";
import { madeUpStudy, madeUpSweep } from "../fixtures/made-up.ts";
import { all, column, pageOf, parse, textOf, xOf } from "../fixtures/read-page.ts";
import { buildReport } from "./index.ts";
import { html } from "./markup.ts";
import { studyOpening } from "./study-answer.ts";

const labels = (figure) => all(parse(figure), "text").map(textOf);

function sweepWith(change) {
  // One evaluation is enough for a first screen, and far quicker to draw.
  const study = { ...madeUpSweep(), stages: [] };
  study.evaluations = study.evaluations.filter(({ name }) => name === "test");
  for (const { scores } of study.conditions) for (const score of scores) delete score.probes;
  Object.assign(study.comparisons[0], change);
  return study;
}

describe("the shipped study", () => {
  let results, figures, page;
  beforeAll(async () => {
    results = await readResults(join(import.meta.dirname, "../../../../datasets/results/gpt2-cpu.json"));
    const report = await buildReport(results);
    [figures, page] = [report.figures, parse(report.html)];
  });

  test("fails as often as it does not solve, and shows a lost bonus apart", () => {
    const shares = (file) =>
      labels(figures[file])
        .filter((label) => /^\d+\.\d%$/.test(label))
        .map(parseFloat);
    const accuracies = results.conditions.map(({ scores }) => 100 * scores[0].accuracy.mean);
    expect(shares("failures-sat-easy.svg")).toEqual(
      accuracies.map((each) => expect.closeTo(100 - each, 0.9)),
    );
    expect(figures["failures-sat-easy.svg"]).not.toContain("extra_text");
    expect(figures["lost-bonus-sat-easy.svg"]).toContain("extra_text");
  });

  test("says what its names mean, and which level a figure shows", () => {
    const names = textOf(page.querySelector("#what-the-names-mean"));
    for (const { description } of [...results.conditions, ...results.evaluations])
      expect(names).toContain(description);
    expect(names).toContain("The training rows were not searched for them.");
    expect(names).toMatch(/first_literal Always makes/);
    expect(all(parse(figures["figure-3.svg"]), "tspan").map(textOf).join(" ")).toContain(
      "500 easy sat/trace",
    );
  });

  test("names the conditions and the seeds of its curves", () => {
    const curves = labels(figures["curves-validation-sat-trace-easy-accuracy-reinforce.svg"]);
    expect(curves).toEqual(expect.arrayContaining(["no-dfs/forward", "seed 0", "seed 2"]));
  });
});

describe("a sweep", () => {
  let figures, page;
  beforeAll(async () => {
    const report = await buildReport(madeUpSweep());
    [figures, page] = [report.figures, parse(report.html)];
  });

  test("opens with each seed's effect, the mix to paste, its rivals and its leaks", () => {
    expect(labels(figures["seeds.svg"])).toEqual(expect.arrayContaining(["+4.6", "+9.4", "+7.0"]));
    expect(page.querySelector("header .copyable").textContent).toBe(
      "train: { mazes: 0.25, countdown: 0.75 }\ncrosstrain export mix runs/made-up --out DIR",
    );
    expect(textOf(page.querySelector("header .next"))).toMatch(
      /Recommended: 25% mazes.* told from 10% mazes/,
    );
    expect(textOf(page.querySelector("header .notices"))).toContain("12 of the 2,000 training rows of mazes");
    expect(textOf(page.querySelector("#contamination"))).toContain("make 12 from 6 13 and 19");
  });

  test("draws the shares to scale", () => {
    const texts = all(parse(figures["sweep-share-of-mazes.svg"]), "text");
    const [none, best, half] = ["0%", "25% (best)", "50%"].map((label) =>
      xOf(texts.find((text) => textOf(text) === label)),
    );
    expect((best - none) / (half - none)).toBeCloseTo(0.5);
  });

  test("keeps a condition's colour from one evaluation to the next", () => {
    const fills = (file) =>
      all(parse(figures[file]), '[aria-label="rect"] rect').map((bar) => bar.getAttribute("fill"));
    expect(new Set(fills("accuracy-test.svg")).size).toBe(4);
    expect(fills("accuracy-validation.svg")).toEqual(fills("accuracy-test.svg"));
  });

  test.each(["header .tiles", "#how-much-to-add", "#differences", "#every-condition", "#difficulty"])(
    "gives the share cut off in %s",
    (part) => expect(textOf(page.querySelector(part))).toContain("12.5%"),
  );

  test("follows accuracy by difficulty, and the level that training reached", () => {
    expect(column(page.querySelector("#difficulty"), "countdown alone").map(parseFloat)).toEqual([
      80, 50, 20,
    ]);
    expect(Object.keys(figures)).toEqual(
      expect.arrayContaining([
        "difficulty-countdown-trace-test.svg",
        "curves-difficulty-mazes-reinforce.svg",
      ]),
    );
  });

  test("gives recovery and each joint of a backtrack", () => {
    const section = page.querySelector("#backtracking");
    expect([column(section, "recovery")[0], column(section, "climb")[0]]).toEqual(["9.0%", "34.0%"]);
  });

  test("recommends nothing while it is unclear, and says how many more seeds it would take", async () => {
    const study = sweepWith({ verdict: "unclear", moreSeeds: 4 });
    Object.assign(study.recommendation, { recommended: false, obstacle: "unclear" });
    const unclear = await pageOf(study);
    expect(textOf(unclear.querySelector("header .next"))).toMatch(
      /No recommendation.*About 4 more seeds.*budget: \{ seeds: 9 \}/,
    );
    expect(unclear.querySelector(".copyable")).toBeNull();
  });
});

test.each([
  [{ kind: "pass@k", k: 8 }, 0.07, "7.0 points higher than countdown alone in pass@8", "90.0%"],
  [{ kind: "area" }, 0.07, "in area under the learning curve", "90.0%"],
  [{ kind: "steps", threshold: 0.5 }, -40, "40.0 fewer steps than countdown alone in steps to 50%", "0.9"],
])("the outcome %j is named, with each side's value", async (outcome, mean, words, value) => {
  const study = sweepWith({ outcome, sides: { treatment: 0.9, control: 0.9 - mean } });
  study.comparisons[0].difference.median = mean;
  const page = await pageOf(study);
  expect(textOf(page.querySelector("h1"))).toContain(words);
  expect(textOf(page.querySelector(".tiles dd")).split(" ")[0]).toBe(value);
});

test("runs made elsewhere get a page, in a metric of their own and with seeds that do not pair", async () => {
  const design = {
    name: "theirs",
    conditions: [{ name: "old" }, { name: "new" }],
    evaluations: [{ name: "wiki", metric: { kind: "score", name: "perplexity", minimize: true } }],
    comparisons: [],
    choice: { candidates: [{ condition: "new", control: "old" }], targets: [{ test: "wiki" }] },
  };
  const observations = Array.from({ length: 16 }, (_, seed) => ({
    condition: seed < 8 ? "old" : "new",
    seed,
    evaluation: "wiki",
    value: (seed < 8 ? 30 : 10) + (seed % 8) / 10,
  }));
  const page = await pageOf(analyse(design, observations));
  expect(textOf(page.querySelector("h1"))).toContain("new scored 20.0 lower than old in perplexity");
  expect(textOf(page.querySelector("header .next"))).toContain("Recommended: new.");
  expect(textOf(page.querySelector("main"))).not.toMatch(/undefined|NaN|Training/);
});

describe("the first screen", () => {
  const openingOf = (results) =>
    parse(html`<div>${studyOpening(results, { show: () => html`` })}</div>`.source);

  test("tells apart two sides that their author described alike", () => {
    const study = madeUpStudy();
    const { treatment, control } = study.comparisons[0];
    for (const condition of study.conditions) {
      const isSide = [treatment, control].includes(condition.name);
      condition.description = isSide ? "The same, then RL." : `Pretrained as ${condition.base}.`;
    }
    const [ours, theirs] = all(openingOf(study), ".tiles p").map(textOf);
    expect([ours, theirs]).toEqual([expect.stringContaining("with-dfs"), expect.stringContaining("no-dfs")]);
  });

  test("gives the decision right after the answer, and shows the guard that a better candidate broke", () => {
    const scores = { old: [0.4, 0.6], code: [0.6, 0.3], math: [0.5, 0.6] };
    const design = {
      name: "theirs",
      conditions: Object.keys(scores).map((name) => ({ name })),
      evaluations: [{ name: "sums" }, { name: "facts" }],
      comparisons: [],
      choice: {
        candidates: ["code", "math"].map((condition) => ({ condition, control: "old" })),
        targets: [{ test: "sums" }],
        guards: [{ evaluation: "facts", tolerance: 0.02 }],
      },
    };
    const observations = Object.entries(scores).flatMap(([condition, values]) =>
      Array.from({ length: 10 }, (_, seed) =>
        values.map((value, i) => ({
          condition,
          seed,
          evaluation: ["sums", "facts"][i],
          value: value + seed / 1000,
        })),
      ).flat(),
    );
    const page = openingOf(analyse(design, observations));
    expect(textOf(page.querySelector("h1 + .next b"))).toContain("Recommended: math.");
    expect(column(page, "Guards")).toEqual(["facts: holds", "facts: fails"]);
  });
});

test("the paste box offers the study's own task first, or the task that scored its files", async () => {
  const firstOffered = async (change) => {
    const study = sweepWith({});
    Object.assign(study.evaluations[0], change);
    return textOf((await pageOf(study)).querySelector("[name=task] option"));
  };
  expect(await firstOffered({ task: "mine" })).toBe("mine");
  expect(await firstOffered({ task: "mine", scorer: "answer/number" })).toBe("answer/number");
});

describe("several studies", () => {
  test("stand side by side, with a warning where only an evaluation's name is shared", async () => {
    const other = { ...madeUpStudy(), name: "other" };
    other.evaluations[0].problems = 50;
    const page = await pageOf([madeUpStudy(), other]);
    expect(all(page, "header .card h3").map((heading) => textOf(heading).split(" ")[0])).toEqual([
      "made-up",
      "other",
    ]);
    expect(all(page, "#every-condition .notices").map(textOf)).toEqual([
      expect.stringContaining("other has 50 easy"),
    ]);
  });

  test("must all be studies", async () => {
    await expect(buildReport([madeUpStudy(), {}])).rejects.toThrow(
      "not something that a report can be made from",
    );
  });
});
