/** The top of a study's page, and the table of differences behind it. */
import { counted, percent } from "@crosstrain/core";
import type { StudyComparison, StudyResults } from "@crosstrain/results";
import { type Column, type Gallery, notices, table, tile, withDetail } from "./components.ts";
import { estimateFigure } from "./estimate-chart.ts";
import { boxSymbol, type Figure } from "./figure.ts";
import { decimal, distinct, percentRange, points, pointsRange } from "./format.ts";
import { type Content, html, type Markup } from "./markup.ts";
import { BLUE, GREEN, GREY, VERMILION } from "./palette.ts";
import {
  describeEvaluation,
  describeNoise,
  evaluationOf,
  intervalLabel,
  scoreOf,
  strongestBaselines,
} from "./study-lookup.ts";

const VERDICTS = {
  higher: { label: "Higher", colour: BLUE },
  lower: { label: "Lower", colour: VERMILION },
  negligible: { label: "Smaller than matters", colour: GREEN },
  unclear: { label: "Cannot be told from noise", colour: GREY },
};

function answerSentence(results: StudyResults, comparison: StudyComparison): Markup {
  const { treatment, control, evaluation, difference, verdict } = comparison;
  const size = decimal(Math.abs(difference.mean) * 100);
  const change =
    size === "0.0"
      ? html`<strong>the same</strong> as`
      : html`<strong>${size} points ${difference.mean > 0 ? "higher" : "lower"}</strong> than`;
  const judgement =
    verdict === "unclear"
      ? "which cannot be told from noise"
      : difference.counts === "problems"
        ? "which is more than the choice of problems explains, on one seed"
        : "which is more than noise";
  return html`<h1 class="answer ${verdict}">
    <span class="name">${treatment}</span> scored ${change} <span class="name">${control}</span> on
    <span class="name">${evaluation}</span> (${intervalLabel(results)}: ${pointsRange(difference)}),
    ${judgement}.
  </h1>`;
}

function tiles(results: StudyResults, { treatment, control, evaluation, paper }: StudyComparison): Markup {
  const [baseline] = strongestBaselines(evaluationOf(results, evaluation));
  const sides = [treatment, control].map((name) => {
    const accuracy = scoreOf(results, name, evaluation)?.accuracy;
    return accuracy && tile(name, percent(accuracy.mean), percentRange(accuracy));
  });
  return html`<dl class="tiles">
    ${sides} ${baseline && tile("Best no-skill rule", percent(baseline.accuracy), baseline.name)}
    ${paper !== undefined && tile("The paper's difference", points(paper), "points, with no interval")}
  </dl>`;
}

/** What a reader must know before acting on the answer. */
function cautions(results: StudyResults, { treatment, evaluation, difference }: StudyComparison): string[] {
  const [baseline] = strongestBaselines(evaluationOf(results, evaluation));
  const accuracy = scoreOf(results, treatment, evaluation)?.accuracy;
  const sentences: string[] = [];
  if (difference.counts === "problems") {
    sentences.push(
      "One seed says nothing about how another would differ. Run more seeds before you rely on this.",
    );
  }
  if (baseline && accuracy && accuracy.low <= baseline.accuracy) {
    sentences.push(
      `${treatment} is not shown to beat the no-skill rule ${baseline.name}, which scores ${percent(baseline.accuracy)} here.`,
    );
  }
  return sentences;
}

function stageWarnings({ stages }: StudyResults): string[] {
  return stages.flatMap(({ label, runs }) =>
    distinct(runs.flatMap(({ warnings }) => warnings)).map((warning) => {
      const seeds = runs.filter(({ warnings }) => warnings.includes(warning)).map(({ seed }) => seed);
      return `${label}, seed${seeds.length > 1 ? "s" : ""} ${seeds.join(", ")}: ${warning}`;
    }),
  );
}

export function studyOpening(results: StudyResults): Markup {
  const [comparison] = results.comparisons;
  const question = results.question && html`<p class="question">${results.question}</p>`;
  if (!comparison) {
    const size = `${counted(results.conditions.length, "condition")} on ${counted(results.seeds.length, "seed")}`;
    return html`${question}
      <h1 class="answer">These results hold ${size}, and no comparison between conditions.</h1>
      ${notices(stageWarnings(results))}`;
  }
  const evaluation = evaluationOf(results, comparison.evaluation);
  return html`${question} ${answerSentence(results, comparison)} ${tiles(results, comparison)}
    <p class="aside">
      ${evaluation && `Accuracy on ${describeEvaluation(evaluation)}.`}
      ${describeNoise([comparison.difference])}
    </p>
    ${notices([...cautions(results, comparison), ...stageWarnings(results)])}`;
}

function differencesFigure(results: StudyResults): Figure {
  const { comparisons } = results;
  const values = comparisons.flatMap(({ difference: { low, high, bySeed }, paper = 0 }) => [
    low,
    high,
    paper,
    ...bySeed.map(({ value }) => value),
  ]);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const margin = Math.max(0.01, (high - low) * 0.04);
  return estimateFigure({
    name: "differences",
    title: "Differences in accuracy between conditions",
    note: `Paired by seed and by problem. ${describeNoise(comparisons.map(({ difference }) => difference))}`,
    legend: distinct(comparisons.map(({ verdict }) => VERDICTS[verdict])).map(({ label, colour }) => ({
      label,
      symbol: boxSymbol(colour),
    })),
    shape: "dot",
    heads: ["Points", intervalLabel(results), "Paper"],
    intervalLabel: intervalLabel(results),
    domain: [Math.max(-1, low) - margin, Math.min(1, high) + margin],
    axisLabel: "Difference, in percentage points",
    tickFormat: (difference) => points(difference).replace(/\.0$/, ""),
    rows: comparisons.map(({ name, difference, verdict, paper }) => ({
      label: name,
      value: points(difference.mean),
      details: [pointsRange(difference), paper === undefined ? undefined : points(paper)],
      colour: VERDICTS[verdict].colour,
      estimate: difference,
      seeds: difference.bySeed.map(({ value }) => value),
      paper,
    })),
  });
}

export function differencesSection(results: StudyResults, gallery: Gallery): Content {
  const { comparisons } = results;
  if (comparisons.length === 0) return undefined;
  const baselines = distinct(
    comparisons.flatMap((row) => row.whereBaselineFails.map(({ baseline }) => baseline)),
  );
  const whereFails = baselines.map((name): Column<StudyComparison> => ({
    head: `Where ${name} fails`,
    numeric: true,
    cell: ({ whereBaselineFails }) => {
      const found = whereBaselineFails.find(({ baseline }) => baseline === name)?.difference;
      return found && withDetail(points(found.mean), pointsRange(found));
    },
  }));
  return [
    gallery.show(differencesFigure(results)),
    table(comparisons, [
      {
        head: "Comparison",
        cell: (row) => withDetail(row.name, `${row.treatment} minus ${row.control}, on ${row.evaluation}`),
      },
      { head: "Verdict", cell: ({ verdict }) => VERDICTS[verdict].label },
      {
        head: "Points",
        numeric: true,
        cell: ({ difference }) => withDetail(points(difference.mean), pointsRange(difference)),
      },
      {
        head: "The paper",
        numeric: true,
        cell: ({ paper }) => (paper === undefined ? undefined : points(paper)),
      },
      ...whereFails,
    ]),
  ];
}
