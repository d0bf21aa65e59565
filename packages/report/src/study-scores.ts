/** Each condition's accuracy and its reasons for failure. */
import { counted, percent } from "@crosstrain/core";
import type {
  StudyEstimate,
  StudyEvaluation,
  StudyFigure,
  StudyResults,
  StudyScore,
} from "@crosstrain/results";
import { sum } from "d3-array";
import { chooser, type Column, type Gallery, table, withDetail } from "./components.ts";
import { BAR_OPACITY, estimateFigure, type EstimateFigure, type EstimateRow } from "./estimate-chart.ts";
import { boxSymbol, type Figure, type LegendItem } from "./figure.ts";
import { distinct, groupBy, percentRange } from "./format.ts";
import { type Content, html } from "./markup.ts";
import { BLUE, FAINT, MUTED, seriesColours } from "./palette.ts";
import { SHARE_AXIS } from "./row-chart.ts";
import { stackFigure } from "./stack-chart.ts";
import {
  baseColours,
  basesOf,
  describeEvaluation,
  describeNoise,
  evaluationOf,
  evaluationsInOrder,
  intervalLabel,
  scoreOf,
  strongestBaselines,
} from "./study-lookup.ts";

const BASELINES_DRAWN = 2;
const REASONS_DRAWN = 7;

type ScoreRow = StudyScore & { condition: string; base: string };

function scoresOn(results: StudyResults, evaluation: StudyEvaluation): ScoreRow[] {
  return groupBy(results.conditions, ({ base }) => base)
    .flatMap(([, conditions]) => conditions)
    .flatMap(({ name, base }) => {
      const score = scoreOf(results, name, evaluation.name);
      return score ? [{ ...score, condition: name, base }] : [];
    });
}

function barOf(
  score: StudyScore | undefined,
  evaluation?: StudyEvaluation,
): Omit<EstimateRow, "label" | "colour"> {
  if (!score) return { value: "–", details: ["not measured"] };
  const { accuracy, paper } = score;
  return {
    value: percent(accuracy.mean),
    details: [percentRange(accuracy), paper === undefined ? undefined : percent(paper)],
    estimate: accuracy,
    seeds: accuracy.bySeed.map(({ value }) => value),
    paper,
    references: strongestBaselines(evaluation)
      .slice(0, BASELINES_DRAWN)
      .map(({ name, accuracy: value }) => ({ name: `No skill: ${name}`, value })),
  };
}

function accuracyAxes(results: StudyResults): Omit<EstimateFigure, "name" | "title" | "rows"> {
  return {
    ...SHARE_AXIS,
    shape: "bar",
    heads: ["Mean", intervalLabel(results), "Paper"],
    intervalLabel: intervalLabel(results),
    axisLabel: "Accuracy",
  };
}

function chosenFigure(results: StudyResults, { title, bars }: StudyFigure): Figure {
  const scores = bars.flatMap(({ condition, evaluation }) => scoreOf(results, condition, evaluation) ?? []);
  const series = distinct(bars.flatMap((bar) => bar.series ?? []));
  // Series that are named after the bases keep the bases' colours.
  const asBases = basesOf(results).map(
    (base) => series.find((name) => name.toLowerCase() === base.toLowerCase()) ?? base,
  );
  const colourOf = seriesColours(series.every((name) => asBases.includes(name)) ? asBases : series);
  const noPaper = scores.every(({ paper }) => paper === undefined);
  const groups = groupBy(bars, ({ group }) => group);
  return estimateFigure({
    ...accuracyAxes(results),
    name: /\b(Figure|Table) \d+/i.exec(title)?.[0] ?? title,
    title,
    note: [
      `From the runs of the study ${results.name}.`,
      scores.length > 0 ? describeNoise(scores.map(({ accuracy }) => accuracy)) : "",
      noPaper && /\bpaper\b/i.test(title) ? "The paper's text gives no values for these bars." : "",
    ].join(" "),
    rows: groups.flatMap(([group, members]) =>
      members.map(({ series: name, condition, evaluation }) => ({
        ...barOf(scoreOf(results, condition, evaluation), evaluationOf(results, evaluation)),
        ...(name === undefined && members.length === 1
          ? { label: group }
          : { label: name ?? condition, group }),
        colour: name === undefined ? BLUE : colourOf(name),
      })),
    ),
  });
}

export function chosenFiguresSection(results: StudyResults, gallery: Gallery): Content {
  return results.figures?.map((figure) => gallery.show(chosenFigure(results, figure)));
}

function baseLegend(results: StudyResults): LegendItem[] {
  const bases = basesOf(results);
  const colourOf = baseColours(results);
  return bases.length < 2
    ? []
    : bases.map((base) => ({ label: `Base ${base}`, symbol: boxSymbol(colourOf(base), BAR_OPACITY) }));
}

function accuracyFigure(results: StudyResults, evaluation: StudyEvaluation, scores: ScoreRow[]): Figure {
  const colourOf = baseColours(results);
  return estimateFigure({
    ...accuracyAxes(results),
    name: `accuracy ${evaluation.name}`,
    title: `Accuracy on ${evaluation.name}`,
    note: `${describeEvaluation(evaluation)}. ${describeNoise(scores.map(({ accuracy }) => accuracy))}`,
    legend: baseLegend(results),
    rows: scores.map((score) => ({
      ...barOf(score, evaluation),
      label: score.condition,
      colour: colourOf(score.base),
    })),
  });
}

function shareCell(estimate: StudyEstimate | undefined): Content {
  return estimate && withDetail(percent(estimate.mean), percentRange(estimate));
}

function scoreTable(scores: ScoreRow[]): Content {
  const subsets = groupBy(
    scores.flatMap((score) => score.whereBaselineFails),
    ({ baseline }) => baseline,
  );
  return table(scores, [
    { head: "Condition", cell: ({ condition }) => condition },
    { head: "Accuracy", numeric: true, cell: ({ accuracy }) => shareCell(accuracy) },
    {
      head: "The paper",
      numeric: true,
      cell: ({ paper }) => (paper === undefined ? undefined : percent(paper)),
    },
    ...subsets.map(([name, [first]]): Column<ScoreRow> => ({
      head: `Where ${name} fails (${counted(first!.problems, "problem")})`,
      numeric: true,
      cell: (row) => shareCell(row.whereBaselineFails.find(({ baseline }) => baseline === name)?.accuracy),
    })),
    { head: "Solved and ended cleanly", numeric: true, cell: ({ terminated }) => shareCell(terminated) },
    { head: "Solved after a backtrack", numeric: true, cell: (row) => shareCell(row.solvedAfterBacktrack) },
  ]);
}

function byEvaluation(
  results: StudyResults,
  draw: (evaluation: StudyEvaluation, scores: ScoreRow[]) => Content,
): Content {
  const panels = evaluationsInOrder(results).flatMap((evaluation) => {
    const scores = scoresOn(results, evaluation);
    const content = scores.length > 0 && draw(evaluation, scores);
    return content ? [{ name: evaluation.name, content }] : [];
  });
  return chooser("Evaluation", panels);
}

export function accuracySection(results: StudyResults, gallery: Gallery): Content {
  return byEvaluation(results, (evaluation, scores) => {
    const baselines = strongestBaselines(evaluation).map(
      ({ name, accuracy }) => `${name} ${percent(accuracy)}`,
    );
    return [
      gallery.show(accuracyFigure(results, evaluation, scores)),
      scoreTable(scores),
      baselines.length > 0 && html`<p class="aside">With no skill: ${baselines.join(", ")}.</p>`,
    ];
  });
}

function rolloutsOf(
  reasons: StudyScore["reasons"],
  wanted: (reason: string) => boolean = () => true,
): number {
  return sum(reasons, ({ reason, rollouts }) => (wanted(reason) ? rollouts : 0));
}

function reasonsFigure(evaluation: StudyEvaluation, scores: ScoreRow[]): Figure {
  const ranked = groupBy(
    scores.flatMap(({ reasons }) => reasons),
    ({ reason }) => reason,
  )
    .filter(([reason]) => reason !== "correct")
    .sort(([, a], [, b]) => rolloutsOf(b) - rolloutsOf(a))
    .map(([reason]) => reason);
  const named = ranked.slice(0, REASONS_DRAWN);
  const colourOf = seriesColours(named);
  return stackFigure({
    ...SHARE_AXIS,
    name: `failures ${evaluation.name}`,
    title: `Why rollouts missed full marks on ${evaluation.name}`,
    note: "By the verifier's reason, over all seeds. ",
    axisLabel: "Share of rollouts",
    heads: ["Missed", "Most often"],
    parts: [
      ...named.map((reason) => ({ label: reason, colour: colourOf(reason) })),
      { label: "other reasons", colour: MUTED },
      { label: "correct", colour: FAINT },
    ],
    rows: scores.map(({ condition, reasons }) => {
      const share = (wanted: (reason: string) => boolean): number =>
        rolloutsOf(reasons, wanted) / Math.max(1, rolloutsOf(reasons));
      const [commonest] = reasons
        .filter(({ reason, rollouts }) => reason !== "correct" && rollouts > 0)
        .sort((a, b) => b.rollouts - a.rollouts);
      return {
        label: condition,
        value: percent(share((reason) => reason !== "correct")),
        details: [commonest?.reason],
        amounts: [
          ...named.map((name) => share((reason) => reason === name)),
          share((reason) => reason !== "correct" && !named.includes(reason)),
          share((reason) => reason === "correct"),
        ],
      };
    }),
  });
}

export function failuresSection(results: StudyResults, gallery: Gallery): Content {
  return byEvaluation(results, (evaluation, scores) => {
    const graded = scores.filter(({ reasons }) => rolloutsOf(reasons) > 0);
    return graded.length > 0 && gallery.show(reasonsFigure(evaluation, graded));
  });
}
