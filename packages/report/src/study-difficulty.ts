/** Accuracy at each rung of a task's ladder of difficulty. */
import { counted } from "@crosstrain/core";
import type { StudyResults } from "@crosstrain/results";
import { extent } from "d3-array";
import { linesFigure, type Series } from "./comparison-lines.ts";
import { type Column, type Gallery, table } from "./components.ts";
import { groupBy } from "./format.ts";
import type { Content } from "./markup.ts";
import { SHARE_AXIS } from "./row-chart.ts";
import { byEvaluation, type ScoreRow, shareCell } from "./study-lookup.ts";

type Rung = NonNullable<ScoreRow["byDifficulty"]>[number];

function seriesOf({ condition, colour, byDifficulty = [] }: ScoreRow): Series {
  const values = byDifficulty.flatMap(({ difficulty, accuracy }) =>
    accuracy.bySeed.map((each) => ({ ...each, difficulty })),
  );
  const seeds = groupBy(values, ({ seed }) => String(seed)).map(
    ([seed, members]): Series["seeds"][number] => ({
      seed: Number(seed),
      points: members.map(({ difficulty, value }) => [difficulty, value]),
    }),
  );
  return { name: condition, colour, seeds };
}

export function difficultySection(results: StudyResults, gallery: Gallery): Content {
  return byEvaluation(results, ({ name, task }, scores) => {
    const graded = scores.filter((score) => seriesOf(score).seeds.length > 0);
    const rungs = graded[0]?.byDifficulty;
    if (!rungs) return undefined;
    const figure = linesFigure(
      graded.map(seriesOf),
      {
        across: extent(rungs, ({ difficulty }) => difficulty) as [number, number],
        up: SHARE_AXIS.domain,
        axisLabel: "Difficulty",
        tickFormat: SHARE_AXIS.tickFormat,
      },
      {
        name: `difficulty ${name}`,
        title: `Accuracy against difficulty on ${name}`,
        note: `Difficulty is a rung of the ladder of ${task}, and 0 is the easiest.`,
      },
    );
    return [
      gallery.show(figure),
      table(rungs, [
        {
          head: "Rung",
          cell: ({ difficulty, problems }) => `Difficulty ${difficulty} (${counted(problems, "problem")})`,
        },
        ...graded.map(({ condition, byDifficulty }): Column<Rung> => ({
          head: condition,
          numeric: true,
          cell: (rung) =>
            shareCell(byDifficulty?.find(({ difficulty }) => difficulty === rung.difficulty)?.accuracy),
        })),
      ]),
    ];
  });
}
