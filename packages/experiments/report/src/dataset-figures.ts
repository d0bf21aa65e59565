/** A dataset's sizes, lengths and baselines, all from its manifest. */
import { LEVELS, percent, type Split, SPLITS, whole } from "@crosstrain/core";
import {
  type Manifest,
  type ManifestConfig,
  manifestEntries,
  type ManifestPart,
  type ManifestSplit,
} from "@crosstrain/dataset";
import * as Plot from "@observablehq/plot";
import { max, sort, sum } from "d3-array";
import { boxSymbol, type Figure, lineSymbol } from "./figure.ts";
import { compact, distinct } from "./format.ts";
import { svg } from "./markup.ts";
import { GREY, INK, seriesColours, SKY } from "./palette.ts";
import { BAR, drawRows, SHARE_AXIS } from "./row-chart.ts";
import { stackFigure } from "./stack-chart.ts";

export function splitsOf({ splits }: ManifestConfig): ManifestSplit[] {
  return Object.values(splits);
}

/** Problems are divided by level, and corpora by source. Undefined when there is no such config. */
function sizesFigure(
  { configs }: Manifest,
  kind: ManifestConfig["kind"],
  heading: Pick<Figure, "name" | "title">,
): Figure | undefined {
  const members = Object.entries(configs)
    .filter(([, config]) => config.kind === kind)
    .map(([label, config]) => ({ label, config, parts: splitsOf(config).flatMap(({ parts }) => parts) }));
  if (members.length === 0) return undefined;
  const nameOf = ({ level, source }: ManifestPart): string => level ?? source;
  const names = distinct([
    ...(kind === "problems" ? LEVELS : []),
    ...members.flatMap(({ parts }) => parts.map(nameOf)),
  ]);
  const colourOf = seriesColours(names);
  const rows = members.map(({ label, config, parts }) => {
    const amounts = names.map((name) => sum(parts, (part) => (nameOf(part) === name ? part.rows : 0)));
    const details = SPLITS.map((split) => config.splits[split] && whole(config.splits[split].rows));
    return { label, amounts, value: whole(sum(amounts)), details };
  });
  return stackFigure({
    ...heading,
    parts: names.map((label) => ({ label, colour: colourOf(label) })),
    heads: ["Rows", ...SPLITS],
    domain: [0, max(rows, ({ amounts }) => sum(amounts)) || 1],
    axisLabel: "Rows in all splits",
    tickFormat: compact,
    rows,
  });
}

export function sizesFigures(manifest: Manifest): Figure[] {
  return [
    sizesFigure(manifest, "problems", {
      name: "sizes",
      title: "Problems in each config, by difficulty level",
    }),
    sizesFigure(manifest, "corpus", { name: "corpora", title: "Documents in each corpus, by source" }),
  ].filter((figure) => figure !== undefined);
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
  const units = distinct(rows.map(({ unit }) => unit));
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
  /** The config, with as much more as it takes to tell it from the others. */
  place: string;
  split: Split;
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
      sort(
        parts,
        ({ source }) => source,
        ({ level }) => level,
      ).map(({ source, level, baselines, baselineRows }) => ({
        place: [
          name,
          parts.some((part) => part.source !== source) && source,
          parts.length > 1 && level,
          split !== "test" && split,
        ]
          .filter(Boolean)
          .join(", "),
        split,
        rows: baselineRows,
        rules: Object.entries(baselines).sort(([, a], [, b]) => b - a),
      })),
    )
    .filter(({ rules }) => rules.length > 0);
}

export function baselinesFigure(scores: readonly BaselineScores[]): Figure {
  const tested = scores.filter(({ split }) => split === "test");
  const rows = (tested.length > 0 ? tested : scores).map(({ place, rules, rows: problems }) => {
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
    title: "Accuracy of the baselines",
    note: `${tested.length > 0 ? "On the test splits. " : ""}A baseline is a fixed rule that learns nothing. A model shows skill only beyond the bar.`,
    legend: [
      { label: "The best baseline", symbol: boxSymbol(SKY) },
      { label: "Another baseline", symbol: svg`<circle r="3" fill="#fff" stroke="${INK}"/>` },
    ],
    draw: (width) =>
      drawRows(
        {
          ...SHARE_AXIS,
          rows,
          heads: ["Best", "Baseline", "Problems"],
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
