/** A dataset's sizes, lengths and baselines, all from its manifest. */
import { LEVELS } from "@crosstrain/core";
import { type Manifest, type ManifestConfig, manifestEntries, type ManifestSplit } from "@crosstrain/dataset";
import * as Plot from "@observablehq/plot";
import { max, sum } from "d3-array";
import { boxSymbol, type Figure, lineSymbol } from "./figure.ts";
import { compact, percent, whole } from "./format.ts";
import { svg } from "./markup.ts";
import { BLUE, GREY, INK, ORANGE, SKY } from "./palette.ts";
import { BAR, drawRows, SHARE_AXIS } from "./row-chart.ts";
import { stackFigure } from "./stack-chart.ts";

export function splitsOf({ splits }: ManifestConfig): ManifestSplit[] {
  return Object.values(splits);
}

export function sizesFigure({ configs }: Manifest): Figure {
  const rows = Object.entries(configs).map(([label, config]) => {
    const parts = splitsOf(config).flatMap((split) => split.parts);
    const amounts = [...LEVELS, undefined].map((level) =>
      sum(parts, (part) => (part.level === level ? part.rows : 0)),
    );
    return { label, amounts, value: whole(sum(amounts)) };
  });
  return stackFigure({
    name: "sizes",
    title: "Rows in each config, by level",
    note: "All splits together.",
    parts: [
      { label: "Easy problems", colour: BLUE },
      { label: "Hard problems", colour: ORANGE },
      { label: "Corpus documents", colour: GREY },
    ],
    domain: [0, max(rows, ({ amounts }) => sum(amounts)) || 1],
    axisLabel: "Rows",
    tickFormat: compact,
    rows,
  });
}

/** Of each config's first split that has rows. Undefined when no config has this column. */
export function lengthsFigure(manifest: Manifest, column: string): Figure | undefined {
  const entries = manifestEntries(manifest).filter(({ entry }) => entry.rows > 0 && entry.lengths[column]);
  const rows = entries
    .filter(({ name }, i) => name !== entries[i - 1]?.name)
    .map(({ name, split, entry }) => {
      const { min, median, p95, max: longest, unit } = entry.lengths[column]!;
      const label = split === "train" ? name : `${name} (${split})`;
      return {
        label,
        min,
        median,
        p95,
        longest,
        unit,
        value: whole(median),
        details: [whole(p95), whole(longest)],
      };
    });
  if (rows.length === 0) return undefined;
  const units = [...new Set(rows.map(({ unit }) => unit))];
  const grouped = units.flatMap((unit) =>
    rows
      .filter((row) => row.unit === unit)
      .map((row) => ({ ...row, group: units.length > 1 ? `In ${unit}` : undefined })),
  );
  return {
    name: `lengths ${column}`,
    title: `Length of the ${column === "text" ? "corpus text" : column}`,
    note: "In the train split, unless another is named.",
    legend: [
      { label: "Median", symbol: svg`<path d="M0,-8V8" stroke="${INK}" stroke-width="2.5"/>` },
      { label: "The shortest 95% of rows", symbol: boxSymbol(SKY) },
      { label: "The rest", symbol: lineSymbol(GREY) },
    ],
    draw: (width) =>
      drawRows(
        {
          rows: grouped,
          heads: ["Median", "95%", "Longest"],
          domain: [0, max(rows, ({ longest }) => longest) || 1],
          axisLabel: `Length in ${units.join(" or ")}`,
          tickFormat: compact,
          marks: (placed) => [
            Plot.ruleY(placed, { y: "y", x1: "p95", x2: "longest", stroke: GREY, strokeWidth: 2 }),
            Plot.rect(placed, { ...BAR, x1: "min", x2: "p95", fill: SKY }),
            Plot.ruleX(placed, { ...BAR, x: "median", stroke: INK, strokeWidth: 2.5 }),
          ],
        },
        width,
      ),
  };
}

export interface BaselineScores {
  /** Such as `sat-trace-easy, test`. */
  place: string;
  rows: number;
  /** Strongest first. */
  rules: [name: string, accuracy: number][];
}

/** On every test split, and for a config with none, on its last split. */
export function baselineScores(manifest: Manifest): BaselineScores[] {
  const entries = manifestEntries(manifest).filter(({ entry }) => entry.rows > 0);
  return entries
    .filter(({ name }, i) => name !== entries[i + 1]?.name)
    .flatMap(({ name, split, entry: { parts } }) =>
      parts.map(({ source, level, baselines, baselineRows }) => ({
        place: `${name}${parts.length > 1 ? `: ${source} ${level ?? ""}` : ""}${split === "test" ? "" : ` (${split})`}`,
        rows: baselineRows,
        rules: Object.entries(baselines).sort(([, a], [, b]) => b - a),
      })),
    )
    .filter(({ rules }) => rules.length > 0);
}

export function baselinesFigure(scores: readonly BaselineScores[]): Figure {
  const rows = scores.map(({ place, rules, rows: problems }) => {
    const [name, best] = rules[0]!;
    return {
      label: place,
      best,
      others: rules.slice(1),
      value: percent(best),
      details: [name, whole(problems)],
    };
  });
  return {
    name: "baselines",
    title: "What rules that need no skill score",
    note: "On the test split, unless another is named. A model has shown skill only beyond the bar.",
    legend: [
      { label: "The best rule", symbol: boxSymbol(SKY) },
      { label: "Another rule", symbol: svg`<circle r="3" fill="#fff" stroke="${INK}"/>` },
    ],
    draw: (width) =>
      drawRows(
        {
          ...SHARE_AXIS,
          rows,
          heads: ["Best", "Rule", "Problems"],
          axisLabel: "Accuracy",
          marks: (placed) => [
            Plot.rect(placed, { ...BAR, x1: 0, x2: "best", fill: SKY }),
            Plot.dot(
              placed.flatMap(({ y, others }) => others.map(([, x]) => ({ x, y }))),
              { x: "x", y: "y", r: 3, fill: "#fff", stroke: INK, strokeWidth: 1 },
            ),
          ],
        },
        width,
      ),
  };
}
