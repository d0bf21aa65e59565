/** Effects as cells, tinted where they are clear, in rows that each have a heading. Every cell names itself, so rows need not share columns. */
import type { Interval } from "@crosstrain/results";
import { max } from "d3-array";
import { boxSymbol, type Figure, isNarrow, moved, paragraph, stacked } from "./figure.ts";
import { effectText, effectTick } from "./format-effects.ts";
import { svg } from "./markup.ts";
import { BLUE, GREY, INK, MUTED, VERMILION } from "./palette.ts";
import type { Drawing } from "./plot.ts";

export interface HeatCell extends Interval {
  label: string;
  mean: number;
  isClear: boolean;
}

export interface HeatMap extends Omit<Figure, "draw" | "legend"> {
  rows: { heading: string; cells: HeatCell[] }[];
}

const CELL_HEIGHT = 62;
const GAP = 4;
/** Dark text stays readable on it. */
const DEEPEST = 0.6;
const PALEST = 0.2;
const UNCLEAR = svg`fill="none" stroke="${GREY}" stroke-dasharray="3,3"`;

const wholePoints = (difference: number): string => effectTick()(Math.round(difference * 100) / 100);

export function heatMap({ rows, ...figure }: HeatMap): Figure {
  const largest =
    max(rows, ({ cells }) => max(cells, ({ mean, isClear }) => (isClear ? Math.abs(mean) : 0))) || 1;
  const columns = max(rows, ({ cells }) => cells.length) ?? 1;

  function drawCells(cells: readonly HeatCell[], width: number): Drawing {
    const step = (width + GAP) / columns;
    const [size, middle] = [isNarrow(width) ? 11 : 13, Math.round((step - GAP) / 2)];
    const placed = cells.map(({ label, mean, low, high, isClear }, column) => {
      const depth = (PALEST + ((DEEPEST - PALEST) * Math.abs(mean)) / largest).toFixed(2);
      const paint = isClear ? svg`fill="${mean > 0 ? BLUE : VERMILION}" fill-opacity="${depth}"` : UNCLEAR;
      const box = svg`<rect width="${2 * middle}" height="${CELL_HEIGHT}" rx="4" ${paint}/>`;
      const name = moved(0, 4, paragraph(label, 2 * middle - GAP, { size, maxLines: 1 }).markup);
      const value = svg`<text y="36" font-size="15" font-weight="${isClear ? 700 : 400}">${effectText(mean)}</text>`;
      const range = svg`<text y="53">${wholePoints(low)} to ${wholePoints(high)}</text>`;
      return moved(
        column * step,
        0,
        svg`${box}${moved(middle, 0, svg`<g fill="${isClear ? INK : MUTED}">${name}${value}${range}</g>`)}`,
      );
    });
    return { markup: svg`<g text-anchor="middle" font-size="${size}">${placed}</g>`, height: CELL_HEIGHT };
  }

  return {
    ...figure,
    legend: [
      { label: "Helped", symbol: boxSymbol(BLUE, DEEPEST) },
      { label: "Hurt", symbol: boxSymbol(VERMILION, DEEPEST) },
      {
        label: "Unclear: the confidence interval holds zero",
        symbol: svg`<rect x="-6" y="-6" width="12" height="12" rx="2" ${UNCLEAR}/>`,
      },
    ],
    draw: (width) =>
      stacked(
        rows.map(({ heading, cells }) =>
          stacked([paragraph(heading, width, { bold: true, maxLines: 2 }), drawCells(cells, width)], 3),
        ),
        10,
      ),
  };
}
