/** Learning curves: a figure for each metric, with each condition's stages laid end to end. */
import {
  followsTarget,
  joinCurves,
  listed,
  type StudyEvaluation,
  type StudyResults,
  type StudyStage,
} from "@crosstrain/results";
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

/** Stands for a level in the name of a curve that is made here. */
const EVERY_LEVEL = "the mean of its difficulty levels";

const BY_LEVEL = /^validation\/(.+)\/([^/]*)\/([^/]+)$/;

const METRIC_NOTES: [start: string, note: string][] = [
  [
    "train/accuracy",
    "The share solved of the sampled rollouts that are trained on. Their task may change between stages.",
  ],
  ["train/signal", "The share of prompts whose rollouts got different rewards. Only those teach anything."],
  [CURRICULUM, "The highest difficulty level that training draws from. It climbs as the model solves it."],
];

/** The two conditions of the study's answer. */
function sidesOf({ comparisons: [answer] }: StudyResults): string[] {
  return answer ? [answer.treatment, answer.control] : [];
}

/** An evaluation that pools difficulty levels has no one curve in a stage that records each level. */
function withLevelsJoined(stage: StudyStage, target: StudyEvaluation | undefined): StudyStage {
  if (!target?.task || target.level) return stage;
  const runs = stage.runs.map((run) => {
    const curves = run.curves.filter(({ metric }) => followsTarget(metric, target));
    if (curves.length < 2) return run;
    const { points } = joinCurves([{ steps: 0, curves }]);
    const metric = `validation/${target.task}/${EVERY_LEVEL}/accuracy`;
    const joined = {
      metric,
      steps: points.map(({ step }) => step),
      values: points.map(({ value }) => value),
    };
    return { ...run, curves: [joined, ...run.curves] };
  });
  return { ...stage, runs };
}

function coursesOf(results: StudyResults): Course[] {
  const colourOf = conditionColours(results);
  const stagesOf = (ids: string[]): StudyStage[] =>
    ids.flatMap((id) => results.stages.find((stage) => stage.id === id) ?? []);
  const bases = groupBy(results.conditions, ({ base = "" }) => base).map(([name, [first]]) => ({
    name: baseName(name),
    colour: basesOf(results).length > 1 ? colourOf(first!.name) : BLUE,
    stages: stagesOf(first!.stages.slice(0, 1)),
  }));
  const conditions = results.conditions.map(({ name, stages }) => ({
    name,
    colour: colourOf(name),
    stages: stagesOf(stages.slice(1)),
  }));
  const sides = sidesOf(results);
  const rank = ({ name }: Course): number => (sides.includes(name) ? sides.indexOf(name) : sides.length);
  return [...conditions.sort((a, b) => rank(a) - rank(b)), ...bases];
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
  const [, own, source] = /^validation\/(bitsPerByte|accuracy)\/(.+)$/.exec(metric) ?? [];
  if (source) return `validation ${own === "accuracy" ? own : "loss in bits per byte"} on ${source}`;
  const [, task, level, measure] = BY_LEVEL.exec(metric) ?? [];
  return task
    ? `validation ${measure} on ${task}${level && `, ${level}`}`
    : metric
        .replace(/^train\/([^/]+)\//, "training $1 on ")
        .replace(/^train\//, "training ")
        .replace(/^validation\//, "validation ");
}

/** The configs whose validation problems a stage measured. */
function validatedOn({ settings: { validate, train } }: StudyStage): string[] {
  return Array.isArray(validate) ? validate.map(String) : Object.keys(train ?? {});
}

/** Why a validation curve need not end at an evaluation's figure. */
function validationNote(results: StudyResults, metric: string, kind: string): string | undefined {
  const isLoss = metric.startsWith("validation/bitsPerByte/");
  const accuracy = metric.replace(/\/(reward|terminated)$/, "/accuracy");
  // What a user's own trainer logs may mean anything.
  if (kind === "command" || !(isLoss || /^validation\/(.+\/)?accuracy/.test(accuracy))) return undefined;
  const followed = results.evaluations.filter((each) => followsTarget(isLoss ? metric : accuracy, each));
  const sampled = followed.filter(({ temperature = 0 }) => temperature > 0);
  const configs = distinct(
    results.stages
      .filter(({ runs }) => runs.some(({ curves }) => curves.some((curve) => curve.metric === metric)))
      .flatMap(validatedOn),
  );
  // Stages now name such curves by config, but stored ones may hold just the task and the level.
  const [, twins] =
    groupBy(followed, ({ level, split, temperature }) => `${level} ${split} ${temperature}`).find(
      ([, members]) => distinct(members.map(({ config, name }) => config ?? name)).length > 1,
    ) ?? [];
  return [
    isLoss ? "On validation problems." : "By greedy decoding, on validation problems.",
    sampled.length > 0 &&
      `It need not end at the accuracy on ${sampled.length > 1 ? `evaluations such as ${sampled[0]!.name}, which are` : `${sampled[0]!.name}, which is`} sampled at temperature ${sampled[0]!.temperature}.`,
    !/\/(accuracy|reward|terminated)$/.test(metric) &&
      distinct(followed.map(({ level }) => level)).length > 1 &&
      "It pools the difficulty levels.",
    twins &&
      configs.length > 1 &&
      `It pools ${[twins[0]!.level, twins[0]!.task].filter(Boolean).join(" ")} problems from whichever of ${listed(configs)} hold any, so it is no one evaluation's curve.`,
  ]
    .filter(Boolean)
    .join(" ");
}

interface Panel {
  metric: string;
  kind: string;
  series: Series[];
}

function curvesFigure({ series, metric, kind }: Panel, results: StudyResults): Figure {
  const points = series.flatMap(({ seeds }) => seeds.flatMap((seed) => seed.points));
  const [low = 0, high = 1] = extent(points, ([, value]) => value);
  const isLevel = metric.startsWith(CURRICULUM);
  const isShare = !isLevel && /acc|terminat|share|signal/i.test(metric) && low >= 0 && high <= 1;
  const hasBreaks = series.some(({ breaks = [], seeds }) => breaks.length > 0 && seeds.length > 1);
  return linesFigure(
    series,
    {
      across: [0, max(series.flatMap(({ breaks = [] }) => breaks).concat(points.map(([step]) => step))) || 1],
      up:
        isShare || isLevel
          ? [0, Math.max(isLevel ? 4 : 0.1, high)]
          : low === high
            ? [low - 1, high + 1]
            : [low, high],
      axisLabel: "Step",
      tickFormat: isShare ? SHARE_AXIS.tickFormat : valueText,
    },
    {
      name: `curves ${metric} ${kind}`,
      title: `Learning curves: ${metricInWords(metric)} (${kind})`,
      note: `${METRIC_NOTES.find(([start]) => metric.startsWith(start))?.[1] ?? validationNote(results, metric, kind) ?? ""} ${hasBreaks ? "An upright line is where the next stage begins." : ""}`,
    },
  );
}

/** Without a bonus for a clean ending, the reward and the share of full marks are just the accuracy. */
function repeatsAccuracy({ metric, kind, series }: Panel, courses: Course[]): boolean {
  const accuracy = metric.replace(/\/(reward|terminated)$/, "/accuracy");
  return (
    accuracy !== metric && JSON.stringify(series) === JSON.stringify(panelOf(courses, accuracy, kind).series)
  );
}

function panelOf(courses: Course[], metric: string, kind: string): Panel {
  const series = courses.map((course) => seriesOf(course, metric, kind));
  return { metric, kind, series: series.filter(({ seeds }) => seeds.length > 0) };
}

export function curvesSection(results: StudyResults, gallery: Gallery): Content {
  const [target] = evaluationsInOrder(results);
  const stages = results.stages.map((stage) => withLevelsJoined(stage, target));
  const courses = coursesOf({ ...results, stages });
  const sides = sidesOf(results);
  // Each test outweighs all those after it.
  const interest = ({ metric, series }: Panel): number =>
    sum(
      [
        series.some(({ name }) => sides.includes(name)),
        metric.includes(EVERY_LEVEL),
        metric.startsWith(CURRICULUM),
        target !== undefined && followsTarget(metric, target),
        (target?.metric?.kind === "loss" ? /bitsPerByte/ : /acc/i).test(metric),
        target?.task !== undefined && metric.includes(target.task),
      ],
      (passes, i) => Number(passes) / 2 ** i,
    );
  const panels = groupBy(stages, ({ kind }) => kind)
    .flatMap(([kind, members]) =>
      distinct(
        members.flatMap(({ runs }) => runs.flatMap(({ curves }) => curves.map(({ metric }) => metric))),
      ).map((metric) => panelOf(courses, metric, kind)),
    )
    .filter((panel) => panel.series.length > 0 && !repeatsAccuracy(panel, courses))
    .sort((a, b) => interest(b) - interest(a));
  return chooser(
    "Metric",
    panels.map((panel) => ({
      name: `${metricInWords(panel.metric)} (${panel.kind})`,
      content: gallery.show(curvesFigure(panel, results)),
    })),
  );
}
