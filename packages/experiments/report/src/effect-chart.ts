/** Effects that stand upright over a line of no effect: one for each seed, or for each point of a sweep. */
import type { Interval, StudyOutcome } from "@crosstrain/results";
import * as Plot from "@observablehq/plot";
import { max, ticks } from "d3-array";
import { boxSymbol, FONT_SIZE, type LegendItem } from "./figure.ts";
import { effectDomain, effectText, effectTick } from "./format-effects.ts";
import { clipped } from "./format.ts";
import { FAINT, GREEN, INK, MUTED } from "./palette.ts";
import { type Drawing, plot } from "./plot.ts";
import { textWidth } from "./text-layout.ts";

export interface EffectColumn {
  /** Its place along the axis. */
  x: number;
  label: string;
  value: number;
  colour: string;
  interval?: Interval;
  seeds?: number[];
  /** Its label and value always show. The others show where there is room. */
  isMain?: boolean;
}

export interface EffectChart {
  columns: EffectColumn[];
  outcome?: StudyOutcome;
  /** The smallest effect that matters. */
  effect?: number;
  /** Joins the columns with a line. Otherwise each stands on a stalk. */
  joined?: boolean;
  axisLabel: string;
  height: number;
}

const BAND_OPACITY = 0.12;
const LABEL_LENGTH = 14;
const INSET = 46;

/** Plot's own markers take ids from a counter, so a page would differ each time that it is drawn. */
const WHISKER_END: Plot.SymbolImplementation = {
  draw(path: CanvasPath) {
    path.moveTo(-5, 0);
    path.lineTo(5, 0);
  },
};

export function bandLegend(effect: number | undefined): LegendItem[] {
  return effect === undefined
    ? []
    : [{ label: "Too small to matter", symbol: boxSymbol(GREEN, BAND_OPACITY * 2) }];
}

/** Leaves out the columns whose text would run into that of one already kept. */
function withRoom(
  columns: EffectColumn[],
  pixelOf: (x: number) => number,
  textOf: (column: EffectColumn) => string,
): EffectColumn[] {
  const kept: EffectColumn[] = [];
  const half = (column: EffectColumn): number => textWidth(textOf(column), FONT_SIZE) / 2 + 4;
  for (const column of columns.toSorted((a, b) => Number(!a.isMain) - Number(!b.isMain))) {
    const isClear = (other: EffectColumn): boolean =>
      Math.abs(pixelOf(other.x) - pixelOf(column.x)) >= half(other) + half(column);
    if (kept.every(isClear)) kept.push(column);
  }
  return kept;
}

export function drawEffects(chart: EffectChart, width: number): Drawing {
  const { columns, outcome, effect, joined, axisLabel, height } = chart;
  const extentOf = ({ value, interval, seeds = [] }: EffectColumn): number[] =>
    interval ? [value, interval.low, interval.high, ...seeds] : [value];
  const domain = effectDomain([...columns.flatMap(extentOf), effect ?? 0, -(effect ?? 0)], outcome);
  const levels = ticks(...domain, 4);
  const tickFormat = effectTick(outcome);
  const marginLeft = 12 + Math.ceil(max(levels, (level) => textWidth(tickFormat(level), FONT_SIZE)) ?? 0);
  const valueOf = ({ value }: EffectColumn): string => effectText(value, outcome);
  // Above its whisker, a mean's value would be read as the whisker's end.
  const beside = columns.filter(({ interval }) => interval && !joined);
  const above = columns.filter((column) => !beside.includes(column));
  const inset = Math.max(INSET, ...beside.map((column) => 16 + textWidth(valueOf(column), FONT_SIZE)));
  const places = columns.map(({ x }) => x);
  const across = {
    domain: [Math.min(...places), Math.max(...places)],
    range: [marginLeft + (joined ? INSET : INSET / 2), width - inset],
  };
  const pixelOf = Plot.scale({ x: { ...across, type: "linear" } }).apply;
  const labelOf = ({ label }: EffectColumn): string => clipped(label, LABEL_LENGTH);
  const ranged = columns.flatMap(({ x, interval }) => (interval ? [{ x, ...interval }] : []));
  const seeds = columns.flatMap(({ x, seeds: values = [] }) =>
    values.length > 1 ? values.map((y) => ({ x, y })) : [],
  );
  const whisker = { stroke: INK, strokeWidth: 1.5 };
  return plot({
    width,
    height,
    marginLeft,
    marginRight: 0,
    marginTop: 22,
    marginBottom: 42,
    x: { ...across, type: "linear", axis: null },
    y: { domain },
    color: { type: "identity" },
    marks: [
      Plot.gridY(levels, { stroke: FAINT, strokeOpacity: 1 }),
      effect === undefined
        ? null
        : Plot.rect([0], { y1: -effect, y2: effect, fill: GREEN, fillOpacity: BAND_OPACITY }),
      Plot.axisY(levels, { tickSize: 0, color: MUTED, tickFormat, label: null }),
      Plot.ruleY([0], { stroke: MUTED }),
      joined
        ? Plot.line(columns, { x: "x", y: "value", stroke: MUTED, strokeWidth: 1.5 })
        : Plot.ruleX(
            columns.filter(({ interval }) => !interval),
            { x: "x", y1: 0, y2: "value", stroke: "colour", strokeWidth: 1.5 },
          ),
      Plot.ruleX(ranged, { ...whisker, x: "x", y1: "low", y2: "high" }),
      ["low", "high"].map((y) => Plot.dot(ranged, { ...whisker, x: "x", y, symbol: WHISKER_END })),
      Plot.dot(seeds, { x: "x", y: "y", dx: 10, r: 2.5, fill: "#fff", stroke: INK, strokeWidth: 1 }),
      Plot.dot(columns, {
        x: "x",
        y: "value",
        r: 6,
        fill: "colour",
        stroke: "#fff",
      }),
      Plot.text(beside, {
        x: "x",
        y: "value",
        dx: 10,
        textAnchor: "start",
        text: valueOf,
        fontWeight: 700,
        fill: INK,
        stroke: "#fff",
      }),
      Plot.text(withRoom(above, pixelOf, valueOf), {
        x: "x",
        ...(joined
          ? { y: "value", dx: -5, dy: -12, textAnchor: "end", fill: INK, stroke: "#fff" }
          : { y: ({ value }: EffectColumn) => Math.max(0, value), dy: -14 }),
        text: valueOf,
        fontWeight: 700,
      }),
      Plot.text(withRoom(columns, pixelOf, labelOf), {
        x: "x",
        frameAnchor: "bottom",
        dy: 19,
        text: labelOf,
      }),
      Plot.text([clipped(axisLabel, 24)], { frameAnchor: "bottom", dy: 38, fill: MUTED }),
    ],
  });
}
