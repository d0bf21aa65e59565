import { counted } from "@crosstrain/core";
import type { Cost, StudyForecast } from "@crosstrain/study";
import { print, printTable } from "../terminal.ts";
import { sourceLines } from "./study-sources.ts";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 2 });

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

function size(bytes: number): string {
  const power = Math.min(4, Math.max(1, Math.floor(Math.log10(bytes) / 3)));
  return `${Number((bytes / 1000 ** power).toPrecision(2))} ${" kMGT"[power]}B`;
}

const points = (fraction: number): string => `${Number((fraction * 100).toPrecision(2))} points`;
const seedsText = (count: number): string => counted(count, "seed");

function inWords({ tokens, bytes, seconds }: Required<Cost>, untimed: string[]): string {
  const time =
    seconds > 0 ? [`${untimed.length > 0 ? "more than" : "about"} ${duration(seconds)} on this machine`] : [];
  const amounts =
    tokens + bytes > 0 ? [`about ${compact.format(tokens)} tokens`, `${size(bytes)} of disk`] : [];
  return [...amounts, ...time].join(", ") || "an unknown time";
}

export function forecastLines({
  stages,
  seeds,
  slots,
  left,
  perSeed,
  untimed,
  freeBytes = Infinity,
  budget,
  seedsForVerdict,
  detectable,
}: StudyForecast): string[] {
  const count = stages.reduce((sum, { seedsLeft }) => sum + seedsLeft.length, 0);
  const atOnce = slots > 1 ? `, ${slots} at a time` : "";
  const lines = [
    count === 0
      ? `Every stage is finished for ${seedsText(seeds.length)}.`
      : `To run: ${counted(count, "stage")} of ${seedsText(seeds.length)}${atOnce}; ${inWords(left, untimed)}.`,
  ];
  if (left.bytes > freeBytes)
    lines.push(`Warning: the output folder's disk has only ${size(freeBytes)} free.`);
  if (untimed.length > 0)
    lines.push(`Not timed, since this machine has yet to run such a stage: ${untimed.join(", ")}.`);
  if (budget) {
    const hours = budget.hours === undefined ? "" : ` or ${budget.hours} hours of stages`;
    lines.push(
      `Then seeds are added until the study is settled, up to ${budget.seeds}${hours}. Each takes ${inWords(perSeed, untimed)}, or less once conditions are dropped.`,
    );
  }
  for (const { seeds: count, effect } of detectable) {
    const finding =
      count < seedsForVerdict
        ? `can give no verdict, which takes ${seedsForVerdict} in this study`
        : effect === undefined
          ? "leave room for a verdict though some disagree"
          : `can detect a difference of ${points(effect)} in accuracy`;
    lines.push(`${seedsText(count)} ${finding}.`);
  }
  const spread = detectable.find(({ effect = Infinity }) => effect <= 1)?.spread;
  if (spread)
    lines.push(
      `That is four times in five, if the difference varies by ${points(spread)} from seed to seed.`,
    );
  const smallest = budget?.smallestEffect;
  if (smallest && detectable.length > 0 && detectable.every(({ effect = 0 }) => effect > smallest))
    lines.push(
      `So an effect near your smallestEffect, ${points(smallest)}, will probably stay unclear. More seeds in the budget, more held-out problems or fewer comparisons would help.`,
    );
  return lines;
}

export async function printForecast(forecast: StudyForecast): Promise<void> {
  const show = (value: number | undefined, format: (value: number) => string): string =>
    value === undefined ? "" : format(value);
  const rows = forecast.stages.map(({ label, kind, id, seedsLeft, tokens, bytes, seconds }) => [
    label,
    kind,
    id,
    seedsLeft.length > 0
      ? `to run for seed${seedsLeft.length > 1 ? "s" : ""} ${seedsLeft.join(", ")}`
      : "finished",
    show(tokens || undefined, compact.format),
    show(bytes || undefined, size),
    show(seconds, duration),
  ]);
  await print(sourceLines(forecast.sources).join("\n"));
  await printTable(["Stage", "Kind", "Id", "State", "Tokens a seed", "Disk", "Time"], rows);
  await print(`\n${forecastLines(forecast).join("\n")}`);
}
