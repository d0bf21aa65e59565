/** Learning curves: a figure for each metric, with each condition's stages laid end to end. */
import type { StudyResults, StudyStage } from "@crosstrain/results";
import { extent, max, sum } from "d3-array";
import { linesFigure, type Series } from "./comparison-lines.ts";
import { chooser, type Gallery } from "./components.ts";
import type { Figure } from "./figure.ts";
import { distinct, groupBy } from "./format.ts";
import type { Point } from "./line-chart.ts";
import type { Content } from "./markup.ts";
import { BLUE } from "./palette.ts";
import { SHARE_AXIS } from "./row-chart.ts";
import { baseName, basesOf, conditionColours, evaluationsInOrder } from "./study-lookup.ts";

/** A base's own training, or all that a condition adds to its base. */
interface Course {
  name: string;
  colour: string;
  stages: StudyStage[];
}

/** Followed by a task whose difficulty adapts to the model. */
const CURRICULUM = "difficulty/";

const METRIC_NOTES: [start: string, note: string][] = [
  [
    "train/accuracy",
    "The share solved of the rollouts that are trained on. Their task may change between stages.",
  ],
  ["train/signal", "The share of prompts whose rollouts got different rewards. Only those teach anything."],
  [
    CURRICULUM,
    "The highest rung of the task's ladder that training draws from. It climbs as the model solves it.",
  ],
];

function coursesOf(results: StudyResults): Course[] {
  const colourOf = conditionColours(results);
  const stagesOf = (ids: string[]): StudyStage[] =>
    ids.flatMap((id) => results.stages.find((stage) => stage.id === id) ?? []);
  const bases = groupBy(results.conditions, ({ base }) => base).map(([name, [first]]) => ({
    name: baseName(name),
    colour: basesOf(results).length > 1 ? colourOf(first!.name) : BLUE,
    stages: stagesOf(first!.stages.slice(0, 1)),
  }));
  const conditions = results.conditions.map(({ name, stages }) => ({
    name,
    colour: colourOf(name),
    stages: stagesOf(stages.slice(1)),
  }));
  return [...bases, ...conditions];
}

function seriesOf({ name, colour, stages }: Course, metric: string, kind: string): Series {
  const starts = stages.map((_, i) => sum(stages.slice(0, i), ({ compute }) => compute.steps));
  const pieces = stages.flatMap((stage, i) =>
    (stage.kind === kind ? stage.runs : []).flatMap(({ seed, curves }) =>
      curves
        .filter((curve) => curve.metric === metric)
        .flatMap(({ steps, values }) =>
          steps
            .slice(0, values.length)
            .map((step, j) => ({ seed, point: [starts[i]! + step, values[j]!] as Point })),
        ),
    ),
  );
  const seeds = groupBy(pieces, ({ seed }) => String(seed)).map(([seed, members]) => ({
    seed: Number(seed),
    points: members.map(({ point }) => point),
  }));
  return { name, colour, seeds, breaks: starts.slice(1) };
}

function valueText(value: number): string {
  const size = Math.abs(value);
  return size !== 0 && (size < 1e-4 || size >= 1e6) ? value.toExponential(1) : String(value);
}

/** `validation/TASK/easy/accuracy` is "validation accuracy on TASK, easy". */
function metricInWords(metric: string): string {
  if (metric.startsWith(CURRICULUM)) return `difficulty reached on ${metric.slice(CURRICULUM.length)}`;
  const [, task, level, measure] = /^validation\/(.+)\/([^/]+)\/([^/]+)$/.exec(metric) ?? [];
  return task
    ? `validation ${measure} on ${task}, ${level}`
    : metric
        .replace(/^train\/([^/]+)\//, "training $1 on ")
        .replace(/^train\//, "training ")
        .replace(/^validation\//, "validation ");
}

function curvesFigure(series: Series[], metric: string, kind: string): Figure {
  const points = series.flatMap(({ seeds }) => seeds.flatMap((seed) => seed.points));
  const [low = 0, high = 1] = extent(points, ([, value]) => value);
  const isRung = metric.startsWith(CURRICULUM);
  const isShare = !isRung && /acc|terminat|share|signal/i.test(metric) && low >= 0 && high <= 1;
  const hasBreaks = series.some(({ breaks = [], seeds }) => breaks.length > 0 && seeds.length > 1);
  return linesFigure(
    series,
    {
      across: [0, max(series.flatMap(({ breaks = [] }) => breaks).concat(points.map(([step]) => step))) || 1],
      up:
        isShare || isRung
          ? [0, Math.max(isRung ? 4 : 0.1, high)]
          : low === high
            ? [low - 1, high + 1]
            : [low, high],
      axisLabel: "Step",
      tickFormat: isShare ? SHARE_AXIS.tickFormat : valueText,
    },
    {
      name: `curves ${metric} ${kind}`,
      title: `Learning curves: ${metricInWords(metric)} (${kind})`,
      note: `${METRIC_NOTES.find(([start]) => metric.startsWith(start))?.[1] ?? ""} ${hasBreaks ? "An upright line is where the next stage begins." : ""}`,
    },
  );
}

export function curvesSection(results: StudyResults, gallery: Gallery): Content {
  const courses = coursesOf(results);
  const [target] = evaluationsInOrder(results);
  const interest = (metric: string): number =>
    4 * Number(/acc/i.test(metric)) +
    2 * Number(target !== undefined && metric.includes(target.task)) +
    Number(metric.includes(`/${target?.level}/`));
  const panels = groupBy(results.stages, ({ kind }) => kind)
    .flatMap(([kind, stages]) =>
      distinct(
        stages.flatMap(({ runs }) => runs.flatMap(({ curves }) => curves.map(({ metric }) => metric))),
      ).map((metric) => ({ kind, metric })),
    )
    .sort((a, b) => interest(b.metric) - interest(a.metric))
    .flatMap(({ kind, metric }) => {
      const series = courses
        .map((course) => seriesOf(course, metric, kind))
        .filter(({ seeds }) => seeds.length > 0);
      if (series.length === 0) return [];
      return [
        {
          name: `${metricInWords(metric)} (${kind})`,
          content: gallery.show(curvesFigure(series, metric, kind)),
        },
      ];
    });
  return chooser("Metric", panels);
}
