/** A search for a mix in sentences and tables, for the terminal and the report. */
import { counted } from "@crosstrain/core";
import { amountOf, signedAmount, signedInterval, withUnit } from "./figures-in-words.ts";
import type { MixSearchResults } from "./mix-search.ts";
import { sumOf } from "./moments.ts";
import { outcomeName, unitOf } from "./outcomes.ts";
import { proxyRecordInWords } from "./proxy-record.ts";
import { measuredOf, type StudyResults } from "./study-results.ts";

export const CONFIRMED_PARTS = {
  pick: "the search's pick",
  alone: "the target alone",
  single: "the best single candidate",
  equal: "equal shares",
};

export const shareText = (share: number): string => `${Number((share * 100).toPrecision(3))}%`;

/** The largest share first. */
export function mixText(mix: Record<string, number>): string {
  return Object.entries(mix)
    .sort(([, a], [, b]) => b - a)
    .map(([source, share]) => `${shareText(share)} ${source}`)
    .join(", ");
}

export function proxyCaution(proxy: string): string {
  return `The search trained a proxy, ${proxy}, so only the confirmation speaks for the real model. ${proxyRecordInWords()}`;
}

export function pickSentences({ mix, runs, confirmed, guards, proxy }: MixSearchResults): string[] {
  const { condition } = confirmed.find(({ part }) => part === "pick")!;
  const twin = confirmed.find((each) => each.part !== "pick" && each.condition === condition);
  const broken = guards.filter(({ isKept }) => !isKept).map(({ evaluation }) => evaluation);
  return [
    `From ${counted(runs.length, "run")}, the search picked ${mixText(mix)}${twin ? `, which is ${CONFIRMED_PARTS[twin.part]}` : ""}.`,
    ...(runs.every(({ measured }) => measured === runs[0]!.measured)
      ? [
          "Every run scored the same, so the pick and the intervals say nothing. Train for longer, or measure loss.",
        ]
      : []),
    ...(broken.length > 0
      ? [`It found no mix that is sure to keep the guard ${broken.join(", ")}, and this one comes nearest.`]
      : []),
    ...(proxy === undefined ? [] : [proxyCaution(proxy)]),
  ];
}

/** A condition's mean over the confirmation's seeds, on the search's own problems. Undefined in another outcome. */
export function confirmedValue(
  { search, conditions, evaluations }: StudyResults,
  condition: string,
): number | undefined {
  const { targets, outcome } = search!;
  const scores = conditions.find(({ name }) => name === condition)?.scores ?? [];
  const parts = targets.flatMap(({ evaluation, weight }) => {
    const score = scores.find((each) => each.evaluation === evaluation);
    const isOwn =
      outcomeName(evaluations.find(({ name }) => name === evaluation)?.metric) === outcomeName(outcome);
    return score && isOwn ? weight * measuredOf(score).mean : [];
  });
  return parts.length === targets.length
    ? sumOf(parts) / sumOf(targets.map(({ weight }) => weight))
    : undefined;
}

/** Those of the pick first, by their share, and then by their worth. */
export function sourcesInOrder({ sources, mix }: MixSearchResults): MixSearchResults["sources"] {
  return sources.toSorted(
    (a, b) => shareIn(mix, b.source) - shareIn(mix, a.source) || b.gain.mean - a.gain.mean,
  );
}

export function shareIn(mix: Record<string, number>, source: string): number {
  return Object.hasOwn(mix, source) ? mix[source]! : 0;
}

export const epochsText = (epochs: number): string => String(Number(epochs.toPrecision(2)));

export function searchTables(results: StudyResults): { title: string; head: string[]; rows: string[][] }[] {
  const { search } = results;
  if (!search) return [];
  const { mix, outcome, confirmed, guards } = search;
  const unit = unitOf(outcome) === "points" ? "percent" : unitOf(outcome);
  const amount = (value: number | undefined): string => (value === undefined ? "" : amountOf(value, outcome));
  return [
    {
      title: `${withUnit("What each source is worth to the pick, in", outcome).replace(/, in$/, "")}, against none of it. Above 0 is better.`,
      head: ["Source", "Share", "Epochs", "Worth (95% interval)", "At"],
      rows: sourcesInOrder(search).map(({ source, share, gain, epochs }) => [
        source,
        shareIn(mix, source) > 0 ? shareText(mix[source]!) : "-",
        epochs ? epochsText(epochs) : "",
        `${signedAmount(gain.mean, outcome)} (${signedInterval(gain, outcome)})`,
        shareText(share),
      ]),
    },
    {
      title: "The pick's predicted change on each guard.",
      head: ["Guard", "Change (95% interval)", "Tolerance", "Kept"],
      rows: guards.map(({ evaluation, change, tolerance, isKept, outcome: own }) => [
        evaluation,
        `${signedAmount(change.mean, own)} (${signedInterval(change, own)})`,
        withUnit(amountOf(tolerance, own), own),
        isKept ? "yes" : "not shown",
      ]),
    },
    {
      title: `Predicted against measured: ${outcomeName(outcome)} on validation problems${unit && `, in ${unit}`}.`,
      head: ["Part", "Mix", "Predicted (95% of runs)", "Measured on fresh seeds"],
      rows: confirmed.map(({ part, condition, mix: own, predicted: { mean, low, high } }) => [
        CONFIRMED_PARTS[part],
        Object.keys(own).length > 3 ? counted(Object.keys(own).length, "source") : mixText(own),
        `${amount(mean)} (${amount(low)} to ${amount(high)})`,
        amount(confirmedValue(results, condition)),
      ]),
    },
  ];
}
