/** Each condition's figure on each evaluation. */
import { counted, percent } from "@crosstrain/core";
import {
  measuredOf,
  outcomeName,
  type StudyOutcome,
  unitOf,
  type StudyEvaluation,
  type StudyFigure,
  type StudyResults,
  type StudyScore,
} from "@crosstrain/results";
import { type Column, type Gallery, table } from "./components.ts";
import { BAR_OPACITY, estimateFigure, type EstimateFigure, type EstimateRow } from "./estimate-chart.ts";
import { boxSymbol, type Figure, type LegendItem } from "./figure.ts";
import { capitalised, distinct, groupBy } from "./format.ts";
import { valueRange, valueText } from "./format-effects.ts";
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

export function scoreBar(
  score: StudyScore | undefined,
  evaluation?: StudyEvaluation,
): Omit<EstimateRow, "label" | "colour"> {
  if (!score) return { value: "–", details: ["not measured"] };
  const { paper, cutOff } = score;
  const own = measuredOf(score);
  return {
    ...drawnEstimate(own),
    value: valueText(own.mean, evaluation?.metric),
    details: [
      own.confidence === 0 ? undefined : valueRange(own, evaluation?.metric),
      optionalPercent(cutOff),
      optionalPercent(paper),
    ],
    paper,
    references: strongestBaselines(evaluation)
      .slice(0, BASELINES_DRAWN)
      .map(({ name, accuracy: value }) => ({ name: `Baseline: ${name}`, value })),
  };
}

export function scoreAxes(
  scores: StudyScore[],
  metric?: StudyOutcome,
): Omit<EstimateFigure, "name" | "title" | "rows"> {
  const estimates = scores.map(measuredOf);
  const ends = estimates.flatMap((each) => [each.mean, each.low, each.high, ...drawnEstimate(each).seeds!]);
  const [low, high] = [Math.min(0, ...ends), Math.max(0, ...ends)];
  const isShare = unitOf(metric) === "points";
  return {
    ...(isShare
      ? SHARE_AXIS
      : {
          domain: [low, high > low ? high : low + 1],
          tickFormat: (value) => String(Number(value.toPrecision(6))),
        }),
    shape: "bar",
    heads: ["Mean", intervalLabel(estimates), "Cut off", "Paper"],
    intervalLabel: intervalLabel(estimates),
    axisLabel:
      capitalised(outcomeName(metric)) + (isShare || !unitOf(metric) ? "" : `, in ${unitOf(metric)}`),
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
    ...scoreAxes(scores, evaluations[0]?.metric),
    name: /\b(Figure|Table) \d+/i.exec(title)?.[0] ?? title,
    title,
    note: [
      `From the study ${results.name}.`,
      ...evaluations.map((evaluation) => `${evaluation.name}: ${describeEvaluation(evaluation)}.`),
      scores.length > 0 ? describeNoise(scores.map(measuredOf)) : "",
      noPaper && /\bpaper\b/i.test(title) ? "The paper's text gives no values for these bars." : "",
    ].join(" "),
    rows: groups.flatMap(([group, members]) =>
      members.map(({ series: name, condition, evaluation }) => ({
        ...scoreBar(scoreOf(results, condition, evaluation), evaluationOf(results, evaluation)),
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

function scoresFigure(results: StudyResults, evaluation: StudyEvaluation, scores: ScoreRow[]): Figure {
  return estimateFigure({
    ...scoreAxes(scores, evaluation.metric),
    name: `${outcomeName(evaluation.metric)} ${evaluation.name}`,
    title: `${capitalised(outcomeName(evaluation.metric))} on ${evaluation.name}`,
    note: `${capitalised(describeEvaluation(evaluation))}. ${describeNoise(scores.map(measuredOf))}`,
    legend: baseLegend(results),
    rows: scores.map((score) => ({
      ...scoreBar(score, evaluation),
      label: score.condition,
      colour: score.colour,
    })),
  });
}

function scoreTable(scores: ScoreRow[], { metric }: StudyEvaluation): Content {
  const subsets = groupBy(
    scores.flatMap((score) => score.whereBaselineFails),
    ({ baseline }) => baseline,
  );
  return table(scores, [
    { head: "Condition", cell: ({ condition }) => condition },
    {
      head: capitalised(outcomeName(metric)),
      numeric: true,
      cell: (row) => shareCell(measuredOf(row), metric),
    },
    { head: "Seeds", numeric: true, cell: (row) => String(measuredOf(row).bySeed.length) },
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

export function scoresSection(results: StudyResults, gallery: Gallery): Content {
  return byEvaluation(results, (evaluation, scores) => {
    const baselines = strongestBaselines(evaluation).map(
      ({ name, accuracy }) => `${name} ${percent(accuracy)}`,
    );
    return [
      gallery.show(scoresFigure(results, evaluation, scores)),
      scoreTable(scores, evaluation),
      baselines.length > 0 && html`<p class="aside">Baselines: ${baselines.join(", ")}.</p>`,
    ];
  });
}
