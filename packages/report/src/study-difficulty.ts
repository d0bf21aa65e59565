/** Accuracy at each rung of a task's ladder of difficulty. */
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

type Rung = StudyEvaluation & { difficulty: number };

/** Evaluations that differ only in their rung, easiest first, by what they share. */
function laddersOf({ evaluations }: StudyResults): [name: string, rungs: Rung[]][] {
  const rungs = evaluations
    .flatMap((evaluation) => {
      const difficulty = difficultyOf(evaluation.level ?? "");
      return difficulty === undefined ? [] : [{ ...evaluation, difficulty }];
    })
    .sort((a, b) => a.difficulty - b.difficulty);
  return groupBy(rungs, (rung) => `${rung.task} ${rung.split} problems, ${describeDecoding(rung)}`).filter(
    ([, members]) => members[0]!.difficulty < members.at(-1)!.difficulty,
  );
}

function seriesOf(results: StudyResults, name: string, rungs: Rung[]): Series {
  const values = rungs.flatMap(
    (rung) =>
      scoreOf(results, name, rung.name)?.accuracy.bySeed.map((each) => ({ ...each, at: rung.difficulty })) ??
      [],
  );
  const seeds = groupBy(values, ({ seed }) => String(seed)).map(
    ([seed, members]): Series["seeds"][number] => ({
      seed: Number(seed),
      points: members.map(({ at, value }) => [at, value]),
    }),
  );
  return { name, colour: conditionColours(results)(name), seeds };
}

function rungsTable(results: StudyResults, conditions: string[], rungs: Rung[]): Content {
  return table(rungs, [
    {
      head: "Rung",
      cell: ({ difficulty, problems }) =>
        withDetail(`Difficulty ${difficulty}`, counted(problems, "problem")),
    },
    ...conditions.map((condition): Column<Rung> => ({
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
      head: "Best no-skill rule",
      numeric: true,
      cell: (rung) => {
        const [best] = strongestBaselines(rung);
        return best && withDetail(percent(best.accuracy), best.name);
      },
    },
  ]);
}

export function difficultySection(results: StudyResults, gallery: Gallery): Content {
  const panels = laddersOf(results).flatMap(([name, rungs]) => {
    const series = results.conditions
      .map((condition) => seriesOf(results, condition.name, rungs))
      .filter(({ seeds }) => seeds.length > 0);
    if (series.length === 0) return [];
    const { task, split, difficulty: easiest } = rungs[0]!;
    const figure = linesFigure(
      series,
      {
        across: [easiest, rungs.at(-1)!.difficulty],
        up: SHARE_AXIS.domain,
        axisLabel: "Difficulty",
        tickFormat: SHARE_AXIS.tickFormat,
      },
      {
        name: `difficulty ${task} ${split}`,
        title: `Accuracy against difficulty on ${task}`,
        note: `On ${name}. Difficulty is a rung of the task's ladder, and 0 is the easiest.`,
      },
    );
    const conditions = series.map((one) => one.name);
    return [{ name, content: [gallery.show(figure), rungsTable(results, conditions, rungs)] }];
  });
  return chooser("Problems", panels);
}
