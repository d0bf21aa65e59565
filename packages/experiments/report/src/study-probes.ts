/** Whether a model can back out of a dead end, and at which joint of a backtrack it breaks. */
import { percent } from "@crosstrain/core";
import { PROBE_MEANINGS } from "@crosstrain/dfs";
import { type ProbeShare, probeShares, type StudyResults } from "@crosstrain/results";
import { chooser, type Column, definitions, folded, type Gallery, table, withDetail } from "./components.ts";
import { estimateFigure } from "./estimate-chart.ts";
import type { Figure } from "./figure.ts";
import { distinct, percentRange } from "./format.ts";
import { type Content, html } from "./markup.ts";
import { SHARE_AXIS } from "./row-chart.ts";
import { byEvaluation } from "./study-lookup.ts";

interface Probed {
  condition: string;
  colour: string;
  shares: ProbeShare[];
}

const MEANINGS = new Map<string, string>(Object.entries(PROBE_MEANINGS));

const shareOf = ({ shares }: Probed, measure: string): ProbeShare | undefined =>
  shares.find(({ name }) => name === measure);

function seedRange({ bySeed }: ProbeShare): string | undefined {
  const values = bySeed.map(({ value }) => value);
  return values.length > 1
    ? percentRange({ low: Math.min(...values), high: Math.max(...values) })
    : undefined;
}

function probeFigure(probed: Probed[], measure: string, evaluation: string): Figure {
  return estimateFigure({
    ...SHARE_AXIS,
    name: `backtracking ${evaluation} ${measure}`,
    title: `Backtracking on ${evaluation}: ${measure}`,
    note: MEANINGS.get(measure),
    shape: "bar",
    heads: ["Mean", "Seeds' range"],
    axisLabel: "Share of tries",
    rows: probed.map((row) => {
      const share = shareOf(row, measure);
      return {
        label: row.condition,
        colour: row.colour,
        value: share ? percent(share.mean) : "–",
        details: [share && seedRange(share)],
        mean: share?.mean,
        seeds: share?.bySeed.map(({ value }) => value),
      };
    }),
  });
}

function meansTable(probed: Probed[], measures: string[]): Content {
  return table(probed, [
    { head: "Condition", cell: ({ condition }) => condition },
    ...measures.map((measure): Column<Probed> => ({
      head: measure,
      numeric: true,
      cell: (row) => {
        const share = shareOf(row, measure);
        return share && percent(share.mean);
      },
    })),
  ]);
}

function seedsTable(probed: Probed[], measures: string[]): Content {
  const rows = probed.flatMap((row) =>
    distinct(row.shares.flatMap(({ bySeed }) => bySeed.map(({ seed }) => seed))).map((seed) => ({
      ...row,
      seed,
    })),
  );
  return table(rows, [
    { head: "Condition", cell: ({ condition, seed }) => withDetail(condition, `seed ${seed}`) },
    ...measures.map((measure): Column<(typeof rows)[number]> => ({
      head: measure,
      numeric: true,
      cell: (row) => {
        const count = shareOf(row, measure)?.bySeed.find(({ seed }) => seed === row.seed);
        return count && withDetail(percent(count.value), `${count.right} of ${count.tries}`);
      },
    })),
  ]);
}

export function probesSection(results: StudyResults, gallery: Gallery): Content {
  return byEvaluation(results, ({ name }, scores) => {
    const probed = scores
      .map((score) => ({ ...score, shares: probeShares(score) }))
      .filter(({ shares }) => shares.length > 0);
    const measures = distinct(probed.flatMap(({ shares }) => shares.map((share) => share.name)));
    return (
      probed.length > 0 && [
        html`<p>
          A backtrack is a chain of small decisions, or joints, and one weak joint breaks it. To test a joint,
          the model is handed a true trace up to that place, and must write what comes next. The table gives
          the mean over seeds.
        </p>`,
        meansTable(probed, measures),
        folded("Each seed", seedsTable(probed, measures)),
        folded("What each measure is", definitions(measures.map((each) => [each, MEANINGS.get(each)]))),
        chooser(
          "Measure",
          measures.map((each) => ({ name: each, content: gallery.show(probeFigure(probed, each, name)) })),
        ),
      ]
    );
  });
}
