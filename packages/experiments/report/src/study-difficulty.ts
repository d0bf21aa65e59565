/** Accuracy at each difficulty level of a task. */
import { counted, difficultyOf, percent } from "@crosstrain/core";
import type { StudyEvaluation, StudyResults } from "@crosstrain/results";
import { linesFigure, type Series } from "./comparison-lines.ts";
import { chooser, type Column, type Gallery, table, withDetail } from "./components.ts";
import { groupBy } from "./format.ts";
import { type Content, html } from "./markup.ts";
import { SHARE_AXIS } from "./row-chart.ts";
import {
  conditionColours,
  describeDecoding,
  scoreOf,
  shareCell,
  strongestBaselines,
} from "./study-lookup.ts";

type Level = StudyEvaluation & { difficulty: number };

/** Evaluations that differ only in their level, easiest first, by what they share. */
function seriesOfLevels({ evaluations }: StudyResults): [name: string, levels: Level[]][] {
  const levels = evaluations
    .flatMap((evaluation) => {
      const difficulty = difficultyOf(evaluation.level ?? "");
      return difficulty === undefined || evaluation.metric ? [] : [{ ...evaluation, difficulty }];
    })
    .sort((a, b) => a.difficulty - b.difficulty);
  return groupBy(
    levels,
    (level) => `${level.task} ${level.split} problems, ${describeDecoding(level)}`,
  ).filter(([, members]) => members[0]!.difficulty < members.at(-1)!.difficulty);
}

function seriesOf(results: StudyResults, name: string, levels: Level[]): Series {
  const values = levels.flatMap(
    (level) =>
      scoreOf(results, name, level.name)?.accuracy?.bySeed.map((each) => ({
        ...each,
        at: level.difficulty,
      })) ?? [],
  );
  const seeds = groupBy(values, ({ seed }) => String(seed)).map(
    ([seed, members]): Series["seeds"][number] => ({
      seed: Number(seed),
      points: members.map(({ at, value }) => [at, value]),
    }),
  );
  return { name, colour: conditionColours(results)(name), seeds };
}

function levelsTable(results: StudyResults, conditions: string[], levels: Level[]): Content {
  return table(levels, [
    {
      head: "Level",
      cell: ({ difficulty, problems }) =>
        withDetail(`Difficulty ${difficulty}`, counted(problems, "problem")),
    },
    ...conditions.map((condition): Column<Level> => ({
      head: condition,
      numeric: true,
      cell: ({ name }) => {
        const { accuracy, cutOff = 0 } = scoreOf(results, condition, name) ?? {};
        return (
          accuracy && [shareCell(accuracy), cutOff > 0 && html` <small>${percent(cutOff)} cut off</small>`]
        );
      },
    })),
    {
      head: "Best baseline",
      numeric: true,
      cell: (level) => {
        const [best] = strongestBaselines(level);
        return best && withDetail(percent(best.accuracy), best.name);
      },
    },
  ]);
}

export function difficultySection(results: StudyResults, gallery: Gallery): Content {
  const panels = seriesOfLevels(results).flatMap(([name, levels]) => {
    const series = results.conditions
      .map((condition) => seriesOf(results, condition.name, levels))
      .filter(({ seeds }) => seeds.length > 0);
    if (series.length === 0) return [];
    const { task, split, difficulty: easiest } = levels[0]!;
    const figure = linesFigure(
      series,
      {
        across: [easiest, levels.at(-1)!.difficulty],
        up: SHARE_AXIS.domain,
        axisLabel: "Difficulty",
        tickFormat: SHARE_AXIS.tickFormat,
      },
      {
        name: `difficulty ${task} ${split}`,
        title: `Accuracy against difficulty on ${task}`,
        note: `On ${name}. Level 0 is the easiest.`,
      },
    );
    const conditions = series.map((one) => one.name);
    return [{ name, content: [gallery.show(figure), levelsTable(results, conditions, levels)] }];
  });
  return chooser("Problems", panels);
}
