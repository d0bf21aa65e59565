/** Estimates with their intervals, their seeds, the paper's values and reference lines. */
import { percent } from "@crosstrain/core";
import type { Interval } from "@crosstrain/results";
import * as Plot from "@observablehq/plot";
import type { Figure, LegendItem } from "./figure.ts";
import { distinct } from "./format.ts";
import { svg } from "./markup.ts";
import { FAINT, INK, MUTED } from "./palette.ts";
import { BAR, drawRows, HALF_BAR, type Placed, reach, type Row, type RowChart } from "./row-chart.ts";

export interface EstimateRow extends Row {
  colour: string;
  /** Absent where nothing was measured. */
  mean?: number;
  interval?: Interval;
  seeds?: number[];
  paper?: number;
  references?: { name: string; value: number }[];
}

export interface EstimateFigure extends Omit<Figure, "draw">, Omit<RowChart<EstimateRow>, "marks"> {
  /** Bars grow from zero. Dots suit differences, which zero divides. */
  shape: "bar" | "dot";
  /** Such as `95% interval`. */
  intervalLabel?: string;
}

export const BAR_OPACITY = 0.6;

const DASHES = ["5,3", "1.5,2.5", "none", "8,2,2,2"];
const INTERVAL = svg`<path d="M-8,0H8M-8,-4V4M8,-4V4" stroke="${INK}" stroke-width="1.5"/>`;
const PAPER = svg`<path d="M-5,-4H5L0,5Z" fill="${INK}"/>`;

export const SEED_LEGEND: LegendItem = {
  label: "One seed",
  symbol: svg`<circle r="2.5" fill="#fff" stroke="${INK}"/>`,
};

export const intervalLegend = (label: string): LegendItem => ({ label, symbol: INTERVAL });

function dashesOf(index: number): string {
  return DASHES[index % DASHES.length]!;
}

function referenceLegend(rows: readonly EstimateRow[], names: readonly string[]): LegendItem[] {
  const references = rows.flatMap((row) => row.references ?? []);
  return names.map((name, i) => {
    const values = distinct(
      references.filter((line) => line.name === name).map(({ value }) => percent(value)),
    );
    return {
      label: values.length === 1 ? `${name}, ${values[0]}` : name,
      symbol: svg`<path d="M0,-8V8" stroke="${MUTED}" stroke-width="1.5" stroke-dasharray="${dashesOf(i)}"/>`,
    };
  });
}

function seedDots<R extends EstimateRow>(rows: readonly R[]): (R & { x: number })[] {
  return rows.flatMap((row) =>
    row.seeds && row.seeds.length > 1 ? row.seeds.map((x) => ({ ...row, x })) : [],
  );
}

export function estimateFigure(figure: EstimateFigure): Figure {
  const { rows, shape, domain } = figure;
  const references = rows.flatMap((row) => row.references ?? []).sort((a, b) => b.value - a.value);
  const names = distinct(references.map(({ name }) => name));
  const within = (value: number): number => Math.min(domain[1], Math.max(domain[0], value));

  function marks(placed: Placed<EstimateRow>[], width: number): Plot.Markish[] {
    const measured = placed.filter(({ mean }) => mean !== undefined);
    const spans = placed.flatMap(({ y, interval }) =>
      interval ? [{ y, low: within(interval.low), high: within(interval.high) }] : [],
    );
    const whisker = { stroke: INK, strokeWidth: 1.5 };
    const cap = { ...whisker, y1: ({ y }: { y: number }) => y - 4, y2: ({ y }: { y: number }) => y + 4 };
    return [
      // A guide from each label to its marks.
      Plot.ruleY(placed, {
        y: "y",
        x1: (row) => (shape === "bar" ? (row.mean ?? 0) : domain[0]),
        x2: domain[1],
        stroke: FAINT,
      }),
      shape === "bar"
        ? Plot.rect(measured, { ...BAR, x1: 0, x2: "mean", fill: "colour", fillOpacity: BAR_OPACITY })
        : Plot.ruleX(placed, { ...reach(width), x: 0, stroke: MUTED }),
      names.map((name, i) =>
        Plot.ruleX(placed, {
          ...reach(width),
          x: (row: EstimateRow) => row.references?.find((line) => line.name === name)?.value,
          stroke: MUTED,
          strokeWidth: 1.5,
          strokeDasharray: dashesOf(i),
        }),
      ),
      Plot.ruleY(spans, { ...whisker, y: "y", x1: "low", x2: "high" }),
      Plot.ruleX(spans, { ...cap, x: "low" }),
      Plot.ruleX(spans, { ...cap, x: "high" }),
      Plot.dot(seedDots(placed), { x: "x", y: "y", r: 2.5, fill: "#fff", stroke: INK, strokeWidth: 1 }),
      shape === "dot"
        ? Plot.dot(measured, { x: "mean", y: "y", r: 6, fill: "colour", stroke: "#fff" })
        : null,
      // Above the row's middle, so that it never hides the interval.
      Plot.dot(placed, {
        x: "paper",
        y: "y",
        dy: 1 - HALF_BAR,
        r: 3.8,
        symbol: "triangle",
        rotate: 180,
        fill: INK,
      }),
    ];
  }

  return {
    ...figure,
    legend: [
      ...(figure.legend ?? []),
      ...(rows.some((row) => row.interval) ? [intervalLegend(figure.intervalLabel ?? "Interval")] : []),
      ...(seedDots(rows).length > 0 ? [SEED_LEGEND] : []),
      ...(rows.some((row) => row.paper !== undefined) ? [{ label: "The paper", symbol: PAPER }] : []),
      ...referenceLegend(rows, names),
    ],
    draw: (width) => drawRows({ ...figure, marks: (placed) => marks(placed, width) }, width),
  };
}
