/** Every comparison, with its verdict. */
import { counted } from "@crosstrain/core";
import {
  amountOf,
  intervalName,
  intervalNotes,
  type StudyEstimate,
  outcomeName,
  seedsOfComparison,
  type StudyComparison,
  type StudyResults,
  unitOf,
  withUnit,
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
  verdictStyle,
} from "./format-effects.ts";
import { distinct, groupBy } from "./format.ts";
import { type Content, html } from "./markup.ts";
import { cutOffCell, describeNoise, drawnEstimate, intervalLabel, rangeText } from "./study-lookup.ts";

export type DrawnComparison = StudyComparison & { group?: string };

/** One for each unit. */
export function differencesFigures(all: readonly DrawnComparison[]): Figure[] {
  return groupBy(all, ({ outcome }) => unitOf(outcome)).map(([unit, comparisons]) => {
    const { outcome } = comparisons[0]!;
    const interval = intervalLabel(comparisons.map(({ difference }) => difference));
    const levelOf = (difference: StudyEstimate): string =>
      intervalName(difference) === interval ? "" : ` (${intervalName(difference).replace(" interval", "")})`;
    const styles = new Map(comparisons.map(verdictStyle).map(({ label, colour }) => [label, colour]));
    const outcomes = distinct(comparisons.map((comparison) => outcomeName(comparison.outcome)));
    const values = comparisons.flatMap((comparison) => [
      comparison.difference.low,
      comparison.difference.high,
      ...drawnEstimate(comparison.difference).seeds!,
      comparison.paper ?? 0,
    ]);
    return estimateFigure({
      name: unit === "points" ? "differences" : `differences ${unit}`,
      title: `Differences ${outcomes.length === 1 ? `in ${outcomes[0]} ` : ""}between conditions`,
      note: describeNoise(comparisons.map(({ difference }) => difference)),
      legend: [...styles].map(([label, colour]) => ({
        label,
        symbol: boxSymbol(colour),
      })),
      shape: "dot",
      heads: ["Median", interval, "Paper"],
      intervalLabel: interval,
      domain: effectDomain(
        unit !== "points" ? values : values.map((value) => Math.max(-1, Math.min(1, value))),
        outcome,
      ),
      axisLabel: `Difference, in ${unitName(outcome)}`,
      tickFormat: effectTick(outcome),
      rows: comparisons.map((comparison) => {
        const { name, group, difference, paper } = comparison;
        return {
          ...drawnEstimate(difference),
          mean: difference.median,
          label: outcomes.length === 1 ? name : `${name} (${outcomeName(comparison.outcome)})`,
          group,
          value: effectText(difference.median, outcome),
          details: [
            difference.confidence === 0
              ? undefined
              : `${effectRange(difference, outcome)}${levelOf(difference)}`,
            paper === undefined ? undefined : effectText(paper),
          ],
          colour: verdictStyle(comparison).colour,
          paper,
        };
      }),
    });
  });
}

function verdictCell(comparison: StudyComparison): Content {
  const { verdict, lean, effect = 0, outcome, moreSeeds, tooFewSeeds, guard } = comparison;
  const amount = (size: number): string => withUnit(amountOf(size, outcome), outcome);
  const more =
    moreSeeds === undefined
      ? "More seeds alone are unlikely to settle it"
      : tooFewSeeds
        ? `A verdict takes at least ${counted(moreSeeds, "more seed")}`
        : `About ${counted(moreSeeds, "more seed")} would settle it`;
  const details = [
    guard ? `Tolerance ${amount(guard.tolerance)}` : lean && `Leans ${lean}`,
    !guard && verdict === "negligible" && `Under ${amount(effect)}`,
    (guard?.verdict ?? verdict) === "unclear" && more,
  ];
  return withDetail(verdictStyle(comparison).label, details.filter(Boolean).join(". "));
}

export function differencesSection(results: StudyResults, gallery: Gallery): Content {
  const { comparisons } = results;
  if (comparisons.length === 0) return undefined;
  const baselines = distinct(
    comparisons.flatMap((row) => row.whereBaselineFails.map(({ baseline }) => baseline)),
  );
  const whereFails = baselines.map((name): Column<StudyComparison> => ({
    head: `Where ${name} fails`,
    numeric: true,
    cell: ({ whereBaselineFails }) => {
      const found = whereBaselineFails.find(({ baseline }) => baseline === name)?.difference;
      return found && withDetail(effectText(found.median), rangeText(found, effectRange(found)));
    },
  }));
  const meanings = distinct(comparisons.flatMap(({ outcome }) => outcomeMeaning(outcome) ?? []));
  return [
    differencesFigures(comparisons).map((figure) => gallery.show(figure)),
    table(comparisons, [
      {
        head: "Comparison",
        cell: ({ name, treatment, control, evaluation, outcome }) =>
          withDetail(name, `${treatment} minus ${control}, in ${outcomeName(outcome)} on ${evaluation}`),
      },
      { head: "Verdict", cell: verdictCell },
      {
        head: "Median difference",
        numeric: true,
        cell: ({ difference, outcome }) =>
          withDetail(
            withUnit(effectText(difference.median, outcome), outcome),
            rangeText(difference, effectRange(difference, outcome)),
          ),
      },
      { head: "Seeds", numeric: true, cell: (row) => String(seedsOfComparison(row)) },
      {
        head: "Collapsed runs",
        numeric: true,
        cell: ({ collapsed }) =>
          collapsed && withDetail(String(collapsed.treatment), `against ${collapsed.control}`),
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
