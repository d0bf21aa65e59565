import {
  epochsText,
  type MixSearchResults,
  outcomeName,
  shareIn,
  shareText,
  sourcesInOrder,
  type StudyOutcome,
  unitOf,
} from "@crosstrain/results";
import * as Plot from "@observablehq/plot";
import { extent, nice, ticks } from "d3-array";
import { estimateFigure } from "./estimate-chart.ts";
import { type Figure, lineSymbol } from "./figure.ts";
import { effectDomain, effectRange, effectText, effectTick, unitName } from "./format-effects.ts";
import { drawPanels } from "./line-chart.ts";
import { BLUE, FAINT, GREY, MUTED, SKY, VERMILION } from "./palette.ts";
import { plot } from "./plot.ts";

const MAX_PANELS = 24;
const BOUND_DASHES = "2,3";

const valueTick = (outcome: StudyOutcome | undefined) => (value: number) =>
  unitOf(outcome) === "points" ? shareText(value) : String(Number(value.toPrecision(5)));

/** With some height, even where every value is the same. */
function spanOf(values: number[]): [number, number] {
  const [low, high] = extent(values) as [number, number];
  return [low, high > low ? high : low + 0.01];
}

export function pickFigure(search: MixSearchResults): Figure {
  const rows = Object.entries(search.mix).sort(([, a], [, b]) => b - a);
  const epochsOf = (name: string): string | undefined => {
    const epochs = search.sources.find(({ source }) => source === name)?.epochs;
    return epochs ? epochsText(epochs) : undefined;
  };
  return estimateFigure({
    name: "mix",
    title: "The search's pick",
    note:
      search.maxEpochs === undefined
        ? undefined
        : `No source may be repeated for more than ${search.maxEpochs} epochs.`,
    heads: ["Share", "Epochs"],
    shape: "bar",
    axisLabel: "Share of the training rows",
    domain: [0, 1],
    tickFormat: shareText,
    rows: rows.map(([source, share]) => ({
      label: source,
      value: shareText(share),
      details: [epochsOf(source)],
      mean: share,
      colour: BLUE,
    })),
  });
}

export function worthFigure(search: MixSearchResults): Figure {
  const { outcome, sources, mix } = search;
  return estimateFigure({
    name: "worth",
    title: `What each source is worth in ${outcomeName(outcome)}`,
    note: "The gain from a source at its share, against the same mix without it. Above zero is better.",
    shape: "dot",
    intervalLabel: "95% interval",
    axisLabel: `Gain, in ${unitName(outcome)}`,
    domain: effectDomain(
      sources.flatMap(({ gain }) => [gain.low, gain.high]),
      outcome,
    ),
    tickFormat: effectTick(outcome),
    heads: ["Gain", "95% interval", "Share"],
    rows: sourcesInOrder(search).map(({ source, share, gain }) => ({
      label: source,
      group: shareIn(mix, source) > 0 ? "In the pick" : "Left out",
      value: effectText(gain.mean, outcome),
      details: [effectRange(gain, outcome), shareText(share)],
      brief: effectRange(gain, outcome),
      colour: gain.low > 0 ? BLUE : gain.high < 0 ? VERMILION : GREY,
      mean: gain.mean,
      interval: gain,
    })),
  });
}

export function responseFigure(search: MixSearchResults): Figure {
  const { outcome, mix } = search;
  const sources = sourcesInOrder(search).slice(0, MAX_PANELS);
  const rest = search.sources.length > MAX_PANELS ? ` These are the first ${MAX_PANELS} sources.` : "";
  const panels = sources.map(({ source, response }) => ({
    title: source,
    lines: (["low", "high", "mean"] as const).map((key) => ({
      points: response.map((point): [number, number] => [100 * point.share, point[key]]),
      ...(key === "mean" ? { colour: BLUE } : { colour: SKY, dashes: BOUND_DASHES }),
    })),
    breaks: [100 * shareIn(mix, source)],
  }));
  const up = spanOf(sources.flatMap(({ response }) => response.flatMap(({ low, high }) => [low, high])));
  return {
    name: "response",
    title: `The response of ${outcomeName(outcome)} to each share`,
    note: `One share of the pick changes, and the other sources keep their proportions.${rest}`,
    legend: [
      { label: "Predicted mean", symbol: lineSymbol(BLUE) },
      { label: "95% interval", symbol: lineSymbol(SKY, BOUND_DASHES) },
      { label: "The pick", symbol: lineSymbol(GREY, "3,3") },
    ],
    draw: (width) =>
      drawPanels(
        panels,
        { across: [0, 100], up, axisLabel: "Share, %", tickFormat: valueTick(outcome) },
        width,
      ),
  };
}

export function fitFigure({ runs, outcome, rankCorrelation }: MixSearchResults): Figure {
  const points = runs.map(({ measured, predicted }) => ({ measured, ...predicted }));
  const domain = nice(...spanOf(points.flatMap(({ measured, low, high }) => [measured, low, high])), 4);
  const held = points.filter(({ measured, low, high }) => low <= measured && measured <= high).length;
  const correlation =
    rankCorrelation === undefined ? "" : ` The rank correlation is ${rankCorrelation.toFixed(2)}.`;
  const axis = { tickSize: 0, color: MUTED, tickFormat: valueTick(outcome), label: null };
  const levels = ticks(...domain, 4);
  return {
    name: "predicted-against-measured",
    title: "Each run of the search, as the other runs predict it",
    note: `The intervals hold ${held} of ${runs.length} runs.${correlation}`,
    draw: (width) =>
      plot({
        width: Math.min(width, 520),
        height: 340,
        marginTop: 28,
        marginBottom: 40,
        marginLeft: 52,
        marginRight: 24,
        x: { domain },
        y: { domain },
        marks: [
          Plot.gridY(levels, { stroke: FAINT, strokeOpacity: 1 }),
          Plot.axisY(levels, axis),
          Plot.axisX(levels, { ...axis, tickSize: 4 }),
          Plot.text(["Predicted"], { frameAnchor: "top-left", dx: -50, dy: -26, fill: MUTED }),
          Plot.text(["Measured"], { frameAnchor: "bottom", dy: 37, fill: MUTED }),
          Plot.line(
            domain.map((end) => [end, end]),
            { stroke: GREY, strokeDasharray: "3,3" },
          ),
          Plot.ruleX(points, { x: "measured", y1: "low", y2: "high", stroke: BLUE, strokeOpacity: 0.4 }),
          Plot.dot(points, { x: "measured", y: "mean", fill: BLUE, r: 3 }),
        ],
      }),
  };
}
