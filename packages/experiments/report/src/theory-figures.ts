import { whole } from "@crosstrain/core";
import {
  type RegimeCell,
  regimeMap,
  TRANSFER_REGIMES,
  type TransferRegime,
  type YGraph,
} from "@crosstrain/theory";
import * as Plot from "@observablehq/plot";
import { extent } from "d3-array";
import { boxSymbol, type Figure, isNarrow, lineSymbol, paragraph, stacked } from "./figure.ts";
import { compact, decimal } from "./format.ts";
import { svg } from "./markup.ts";
import { BLUE, FAINT, GREEN, INK, MUTED, ORANGE, SKY } from "./palette.ts";
import { plot } from "./plot.ts";
import type { DrawnTheory } from "./theory-schema.ts";

const REGIMES: Record<TransferRegime, { label: string; colour: string; text: string }> = {
  "joint-dominance": { label: "Joint dominance: only A + B covers the path", colour: BLUE, text: "#fff" },
  "partial-gain": { label: "Partial gain: A narrows the gap", colour: SKY, text: INK },
  "no-gain": { label: "No gain: A covers none of the gap", colour: FAINT, text: INK },
  "target-sufficient": { label: "Target sufficient: B alone covers the path", colour: ORANGE, text: INK },
  "auxiliary-sufficient": {
    label: "Auxiliary sufficient: A alone covers the path",
    colour: GREEN,
    text: INK,
  },
};

const HORIZON_AXIS = { tickSize: 0, color: MUTED, label: null, tickFormat: compact };
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

export function powerOfTen(exponent: number): string {
  const digits = [...String(Math.abs(exponent))]
    .map((digit) => SUPERSCRIPTS[Number(digit)] ?? digit)
    .join("");
  return `10${exponent < 0 ? "⁻" : ""}${digits}`;
}

export function describeGraph({ vertices, alpha, pathA, pathB, trunk }: YGraph): string {
  return `${whole(vertices)} vertices, α = ${alpha}; A's path has ${whole(pathA)} steps, B's has ${whole(pathB)}, and they share the last ${whole(trunk)}.`;
}

/** Whole powers of ten from below `low` to above `high`, thinned to about `most`. */
function decades(low: number, high: number, most: number): number[] {
  const [first, last] = [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high))];
  const stride = Math.max(1, Math.ceil((last - first) / most));
  const length = Math.max(1, Math.ceil((last - first) / stride)) + 1;
  return Array.from({ length }, (_, i) => Number(`1e${first + i * stride}`));
}

export function convergenceFigure({ graph, convergence }: DrawnTheory): Figure {
  const lines = [
    { key: "bound", label: "Theorem 3.1's bound", stroke: MUTED, dashes: "5,3" },
    { key: "error", label: "A vertex that one task covers", stroke: BLUE, dashes: "none" },
    { key: "errorCoveredTwice", label: "A vertex that both cover", stroke: ORANGE, dashes: "none" },
  ] as const;
  const errors = convergence
    .flatMap((point) => lines.map(({ key }) => point[key]))
    .filter((error) => error > 0);
  const [low = 0.1, high = 1] = extent(errors);
  const tickFormat = (tick: number): string => powerOfTen(Math.round(Math.log10(tick)));
  const across = decades(1, convergence.at(-1)?.steps ?? 1, 8);
  const up = decades(low, high, 8);
  return {
    name: "convergence",
    title: "Gradient descent recovers the teacher at every covered vertex",
    note: `The largest gap between the averaged iterate's probabilities and the teacher's. ${whole(graph.vertices)} vertices, α = ${graph.alpha}.`,
    legend: lines.map(({ label, stroke, dashes }) => ({ label, symbol: lineSymbol(stroke, dashes) })),
    draw: (width) =>
      plot({
        width,
        height: isNarrow(width) ? 280 : 380,
        marginLeft: 62,
        marginRight: 16,
        marginTop: 10,
        marginBottom: 44,
        x: { type: "log", domain: [across[0], across.at(-1)] },
        y: { type: "log", domain: [up[0], up.at(-1)] },
        marks: [
          Plot.gridY(up, { stroke: FAINT, strokeOpacity: 1 }),
          Plot.axisY(up, { tickFormat, tickSize: 0, color: MUTED, label: null }),
          Plot.axisX(across, { tickFormat, tickSize: 4, color: MUTED, label: null }),
          Plot.frame({ anchor: "bottom", stroke: MUTED }),
          axisTitles("Steps of gradient descent, T", "Largest error", 54),
          lines.map(({ key, stroke, dashes }) =>
            Plot.line(
              convergence.filter((point) => point[key] > 0),
              {
                x: "steps",
                y: key,
                stroke,
                strokeWidth: 2,
                strokeDasharray: dashes,
              },
            ),
          ),
          lines.map(({ key, stroke }) =>
            Plot.dot(
              convergence.filter((point) => convergence.length === 1 && point[key] > 0),
              { x: "steps", y: key, fill: stroke },
            ),
          ),
        ],
      }),
  };
}

function axisTitles(across: string, up: string, left: number): Plot.Markish[] {
  return [
    Plot.text([across], { frameAnchor: "bottom", dy: 40, fill: INK }),
    Plot.text([up], { frameAnchor: "left", dx: -left, rotate: -90, textAnchor: "middle", fill: INK }),
  ];
}

function everyNth(horizons: number[], most: number): number[] {
  const stride = Math.ceil(horizons.length / most);
  return horizons.filter((_, i) => i % stride === 0);
}

export function regimesFigure({ graph, regime: chosen }: DrawnTheory): Figure {
  const { horizonsA, horizonsB, cells, current } = regimeMap(graph);
  const present = TRANSFER_REGIMES.filter((regime) => cells.some((cell) => cell.regime === regime));
  const position = { x: "horizonB", y: "horizonA" };
  const gains = cells.filter(({ log10Gain }) => log10Gain !== 0);
  const gainText = (gain: number): string => (Math.abs(gain) < 100 ? decimal(gain) : compact(gain));
  const thinned = horizonsA.length <= graph.pathA || horizonsB.length <= graph.pathB;
  return {
    name: "regimes",
    title: "When does adding task A help on task B?",
    note:
      `${describeGraph(graph)} A horizon is how many steps of a task's path its training data shows.` +
      (thinned ? " The horizons are a selection, unevenly spaced." : ""),
    legend: [
      ...present.map((regime) => ({
        label: REGIMES[regime].label,
        symbol: boxSymbol(REGIMES[regime].colour),
      })),
      {
        label: `The chosen horizons: ${chosen}`,
        symbol: svg`<rect x="-6" y="-6" width="12" height="12" fill="none" stroke="${INK}" stroke-width="2"/>`,
      },
    ],
    draw(width) {
      const marginLeft = graph.pathA < 100 ? 46 : 66;
      const cellWidth = (width - marginLeft) / horizonsB.length;
      const cellHeight = Math.min(44, cellWidth, 520 / horizonsA.length);
      const numbered = gains.length > 0 && cellWidth >= 30 && cellHeight >= 15;
      const map = plot({
        width,
        height: Math.max(220, Math.round(cellHeight * horizonsA.length)) + 48,
        marginLeft,
        marginRight: graph.pathB < 20 ? 2 : 16,
        marginTop: 4,
        marginBottom: 44,
        x: { type: "band", domain: horizonsB, padding: 0, round: false },
        y: { type: "band", domain: horizonsA.toReversed(), padding: 0, round: false },
        color: { type: "identity" },
        marks: [
          Plot.axisX(everyNth(horizonsB, width / (graph.pathB < 100 ? 26 : 50)), HORIZON_AXIS),
          Plot.axisY(everyNth(horizonsA, 14), HORIZON_AXIS),
          axisTitles("B's horizon", "A's horizon", marginLeft - 8),
          Plot.cell(cells, {
            ...position,
            fill: ({ regime }: RegimeCell) => REGIMES[regime].colour,
            inset: 0.6,
          }),
          Plot.text(numbered ? gains : [], {
            ...position,
            text: ({ log10Gain }: RegimeCell) => gainText(log10Gain),
            fill: ({ regime }: RegimeCell) => REGIMES[regime].text,
          }),
          Plot.cell([current], { ...position, fill: "none", stroke: INK, strokeWidth: 2.5 }),
        ],
      });
      const key = "A number is how many powers of ten A adds to the chance of solving B.";
      return numbered ? stacked([map, paragraph(key, width, { colour: MUTED })], 8) : map;
    },
  };
}
