/** Each condition's accuracy. */
import { counted, percent } from "@crosstrain/core";
import {
  steadyInterval,
  type StudyEvaluation,
  type StudyFigure,
  type StudyResults,
  type StudyScore,
} from "@crosstrain/results";
import { type Column, type Gallery, table } from "./components.ts";
import { BAR_OPACITY, estimateFigure, type EstimateFigure, type EstimateRow } from "./estimate-chart.ts";
import { boxSymbol, type Figure, type LegendItem } from "./figure.ts";
import { distinct, groupBy, percentRange } from "./format.ts";
import { type Content, html } from "./markup.ts";
import { seriesColours } from "./palette.ts";
import { SHARE_AXIS } from "./row-chart.ts";
import {
  basesOf,
  byEvaluation,
  conditionColours,
  describeEvaluation,
  describeNoise,
  drawnEstimate,
  evaluationOf,
  intervalLabel,
  optionalPercent,
  scoreOf,
  type ScoreRow,
  shareCell,
  strongestBaselines,
} from "./study-lookup.ts";

const BASELINES_DRAWN = 2;

export function accuracyBar(
  score: StudyScore | undefined,
  evaluation?: StudyEvaluation,
): Omit<EstimateRow, "label" | "colour"> {
  if (!score) return { value: "–", details: ["not measured"] };
  const { accuracy, paper, cutOff } = score;
  return {
    ...drawnEstimate(accuracy),
    value: percent(accuracy.mean),
    details: [percentRange(steadyInterval(accuracy)), optionalPercent(cutOff), optionalPercent(paper)],
    brief: cutOff ? `${percent(cutOff)} cut off` : undefined,
    paper,
    references: strongestBaselines(evaluation)
      .slice(0, BASELINES_DRAWN)
      .map(({ name, accuracy: value }) => ({ name: `No skill: ${name}`, value })),
  };
}

export function accuracyAxes(results: StudyResults): Omit<EstimateFigure, "name" | "title" | "rows"> {
  return {
    ...SHARE_AXIS,
    shape: "bar",
    heads: ["Mean", intervalLabel(results), "Cut off", "Paper"],
    intervalLabel: intervalLabel(results),
    axisLabel: "Accuracy",
  };
}

function chosenFigure(results: StudyResults, { title, bars }: StudyFigure): Figure {
  const scores = bars.flatMap(({ condition, evaluation }) => scoreOf(results, condition, evaluation) ?? []);
  const colourOf = conditionColours(results);
  const evaluations = distinct(bars.map(({ evaluation }) => evaluation)).flatMap(
    (name) => evaluationOf(results, name) ?? [],
  );
  const noPaper = scores.every(({ paper }) => paper === undefined);
  const groups = groupBy(bars, ({ group }) => group);
  const heading = (group: string, members: typeof bars): string =>
    evaluations.length > 1
      ? `${group} (${distinct(members.map(({ evaluation }) => evaluation)).join(", ")})`
      : group;
  return estimateFigure({
    ...accuracyAxes(results),
    name: /\b(Figure|Table) \d+/i.exec(title)?.[0] ?? title,
    title,
    note: [
      `From the study ${results.name}.`,
      ...evaluations.map((evaluation) => `${evaluation.name}: ${describeEvaluation(evaluation)}.`),
      scores.length > 0 ? describeNoise(scores.map(({ accuracy }) => accuracy)) : "",
      noPaper && /\bpaper\b/i.test(title) ? "The paper's text gives no values for these bars." : "",
    ].join(" "),
    rows: groups.flatMap(([group, members]) =>
      members.map(({ series: name, condition, evaluation }) => ({
        ...accuracyBar(scoreOf(results, condition, evaluation), evaluationOf(results, evaluation)),
        ...(name === undefined && members.length === 1
          ? { label: heading(group, members) }
          : { label: name ?? condition, group: heading(group, members) }),
        colour: colourOf(condition),
      })),
    ),
  });
}

export function chosenFiguresSection(results: StudyResults, gallery: Gallery): Content {
  return results.figures?.map((figure) => gallery.show(chosenFigure(results, figure)));
}

function baseLegend(results: StudyResults): LegendItem[] {
  const bases = basesOf(results);
  const colourOf = seriesColours(bases);
  return bases.length < 2
    ? []
    : bases.map((base) => ({ label: `Base ${base}`, symbol: boxSymbol(colourOf(base), BAR_OPACITY) }));
}

function accuracyFigure(results: StudyResults, evaluation: StudyEvaluation, scores: ScoreRow[]): Figure {
  return estimateFigure({
    ...accuracyAxes(results),
    name: `accuracy ${evaluation.name}`,
    title: `Accuracy on ${evaluation.name}`,
    note: `${describeEvaluation(evaluation)}. ${describeNoise(scores.map(({ accuracy }) => accuracy))}`,
    legend: baseLegend(results),
    rows: scores.map((score) => ({
      ...accuracyBar(score, evaluation),
      label: score.condition,
      colour: score.colour,
    })),
  });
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
      head: "For any seed",
      numeric: true,
      cell: ({ accuracy }) => accuracy.steady && percentRange(accuracy),
    },
    { head: "Cut off", numeric: true, cell: ({ cutOff }) => optionalPercent(cutOff) },
    { head: "The paper", numeric: true, cell: ({ paper }) => optionalPercent(paper) },
    ...subsets.map(([name, [first]]): Column<ScoreRow> => ({
      head: `Where ${name} fails (${counted(first!.problems, "problem")})`,
      numeric: true,
      cell: (row) => shareCell(row.whereBaselineFails.find(({ baseline }) => baseline === name)?.accuracy),
    })),
    { head: "Solved and ended cleanly", numeric: true, cell: ({ terminated }) => shareCell(terminated) },
    { head: "Solved after a backtrack", numeric: true, cell: (row) => shareCell(row.solvedAfterBacktrack) },
  ]);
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
