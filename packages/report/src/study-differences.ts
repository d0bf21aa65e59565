/** Every comparison, with its verdict. */
import { counted } from "@crosstrain/core";
import {
  amountOf,
  anySeedInterval,
  intervalNotes,
  outcomeName,
  steadyInterval,
  type StudyComparison,
  type StudyResults,
  unitOf,
  verdictInterval,
} from "@crosstrain/results";
import { type Column, type Gallery, table, withDetail } from "./components.ts";
import { estimateFigure } from "./estimate-chart.ts";
import { boxSymbol, type Figure } from "./figure.ts";
import {
  effectDomain,
  effectRange,
  effectText,
  effectTick,
  outcomeMeaning,
  unitName,
  VERDICTS,
} from "./format-effects.ts";
import { distinct, groupBy } from "./format.ts";
import { type Content, html } from "./markup.ts";
import { cutOffCell, describeNoise, drawnEstimate, intervalLabel } from "./study-lookup.ts";

export type DrawnComparison = StudyComparison & { group?: string };

/** One for the comparisons in points, and one for those in steps. */
export function differencesFigures(all: readonly DrawnComparison[], interval: string): Figure[] {
  return groupBy(all, ({ outcome }) => unitOf(outcome)).map(([unit, comparisons]) => {
    const { outcome } = comparisons[0]!;
    const outcomes = distinct(comparisons.map((comparison) => outcomeName(comparison.outcome)));
    const values = comparisons.flatMap((comparison) => [
      ...Object.values(verdictInterval(comparison)),
      ...comparison.difference.bySeed.map(({ value }) => value),
      comparison.paper ?? 0,
    ]);
    return estimateFigure({
      name: unit === "steps" ? "differences steps" : "differences",
      title: `Differences ${outcomes.length === 1 ? `in ${outcomes[0]} ` : ""}between conditions`,
      note: `Paired by seed. ${describeNoise(comparisons.map(({ difference }) => difference))}`,
      legend: distinct(comparisons.map(({ verdict }) => VERDICTS[verdict])).map(({ label, colour }) => ({
        label,
        symbol: boxSymbol(colour),
      })),
      shape: "dot",
      heads: [unit === "steps" ? "Steps" : "Points", interval, "Paper"],
      intervalLabel: interval,
      domain: effectDomain(
        unit === "steps" ? values : values.map((value) => Math.max(-1, Math.min(1, value))),
        outcome,
      ),
      axisLabel: `Difference, in ${unitName(outcome)}`,
      tickFormat: effectTick(outcome),
      rows: comparisons.map((comparison) => {
        const { name, group, difference, verdict, paper } = comparison;
        return {
          ...drawnEstimate(difference),
          interval: verdictInterval(comparison),
          anySeed: anySeedInterval(comparison),
          label: outcomes.length === 1 ? name : `${name} (${outcomeName(comparison.outcome)})`,
          group,
          value: effectText(difference.mean, outcome),
          details: [
            effectRange(verdictInterval(comparison), outcome),
            paper === undefined ? undefined : effectText(paper),
          ],
          colour: VERDICTS[verdict].colour,
          paper,
        };
      }),
    });
  });
}

function verdictDetail(comparison: StudyComparison): string | undefined {
  const { verdict, effect, outcome, moreSeeds, withstandsCollapse } = comparison;
  if (verdict === "unclear" && effect !== undefined) {
    return moreSeeds === undefined
      ? "More seeds alone are unlikely to settle it"
      : `About ${counted(moreSeeds, "more seed")} would settle it`;
  }
  const size = verdict === "negligible" && `Under ${amountOf(effect ?? 0, outcome)} ${unitOf(outcome)}`;
  const proviso = withstandsCollapse === false && "Too few seeds to rule out a collapse";
  return [size, proviso].filter(Boolean).join(". ") || undefined;
}

export function differencesSection(results: StudyResults, gallery: Gallery): Content {
  const { comparisons } = results;
  if (comparisons.length === 0) return undefined;
  const baselines = distinct(
    comparisons.flatMap((row) => row.whereBaselineFails.map(({ baseline }) => baseline)),
  );
  const whereFails = baselines.map((name): Column<StudyComparison> => ({
    head: `Where ${name} fails${results.settle ? ", not widened" : ""}`,
    numeric: true,
    cell: ({ whereBaselineFails }) => {
      const found = whereBaselineFails.find(({ baseline }) => baseline === name)?.difference;
      return found && withDetail(effectText(found.mean), effectRange(steadyInterval(found)));
    },
  }));
  const meanings = distinct(comparisons.flatMap(({ outcome }) => outcomeMeaning(outcome) ?? []));
  return [
    differencesFigures(comparisons, intervalLabel(results)).map((figure) => gallery.show(figure)),
    table(comparisons, [
      {
        head: "Comparison",
        cell: ({ name, treatment, control, evaluation, outcome }) =>
          withDetail(name, `${treatment} minus ${control}, in ${outcomeName(outcome)} on ${evaluation}`),
      },
      { head: "Verdict", cell: (row) => withDetail(VERDICTS[row.verdict].label, verdictDetail(row)) },
      {
        head: "Difference",
        numeric: true,
        cell: (row) =>
          withDetail(
            `${effectText(row.difference.mean, row.outcome)} ${unitOf(row.outcome)}`,
            effectRange(verdictInterval(row), row.outcome),
          ),
      },
      {
        head: "For any seed",
        numeric: true,
        cell: (row) => {
          const wide = anySeedInterval(row);
          return wide && effectRange(wide, row.outcome);
        },
      },
      {
        head: "Cut off",
        numeric: true,
        cell: ({ treatment, control, evaluation }) => cutOffCell(results, treatment, control, evaluation),
      },
      {
        head: "The paper",
        numeric: true,
        cell: ({ paper }) => (paper === undefined ? undefined : effectText(paper)),
      },
      ...whereFails,
    ]),
    html`<p class="aside">${[...meanings, ...intervalNotes(results)].join(" ")}</p>`,
  ];
}
