/** Charts with one labelled row for each thing. Bars lie flat, so that names of any length can be read. */
import * as Plot from "@observablehq/plot";
import { max, sum, ticks as ticksOf } from "d3-array";
import { FONT_SIZE, isNarrow, moved, paragraph, stacked } from "./figure.ts";
import { clipped } from "./format.ts";
import { type Markup, svg } from "./markup.ts";
import { FAINT, MUTED } from "./palette.ts";
import { type Drawing, plot } from "./plot.ts";
import { textWidth } from "./text-layout.ts";

export interface Row {
  label: string;
  /** Neighbouring rows of one group stand under its heading. */
  group?: string;
  /** The row's number in print. */
  value: string;
  /** More columns, in grey. On a phone they make a line below the label. */
  details?: (string | undefined)[];
}

/** `y` is the middle of the row's bar, in pixels. */
export type Placed<R> = R & { y: number };

export interface RowChart<R extends Row> {
  rows: readonly R[];
  /** Of the value and of each detail. */
  heads?: string[];
  domain: [number, number];
  axisLabel: string;
  tickFormat(value: number): string;
  marks(rows: Placed<R>[]): Plot.Markish[];
}

export const HALF_BAR = 8;
/** Half the distance between rows, so that marks of this reach join up into one line. */
export const HALF_ROW = 13;

const GAP = 14;
const HEAD_SIZE = 12;
const AXIS_HEIGHT = 44;

function widest(texts: readonly (string | undefined)[], size = FONT_SIZE): number {
  return texts.reduce((width, text) => Math.max(width, Math.ceil(textWidth(text ?? "", size))), 0);
}

interface TextColumn {
  head: string;
  cells: (string | undefined)[];
  /** With the gap before it. */
  width: number;
}

/** The value, and the details that any row has. */
function columnsOf({ rows, heads = [] }: Pick<RowChart<Row>, "rows" | "heads">): TextColumn[] {
  const texts = rows.map(({ value, details = [] }) => [
    value,
    ...details.map((text) => text && clipped(text, 28)),
  ]);
  return Array.from({ length: max(texts, ({ length }) => length) ?? 0 }, (_, i) => {
    const [head = "", cells] = [heads[i], texts.map((row) => row[i])];
    return { head, cells, width: GAP + Math.max(widest(cells), widest([head], HEAD_SIZE)) };
  }).filter(({ cells }) => cells.some((cell) => cell !== undefined));
}

/** Each column is set to the right, and the last ends at `right`. */
function textRow(
  columns: TextColumn[],
  right: number,
  cell: (column: TextColumn, i: number) => Markup,
): Markup {
  const cells = columns.map((column, i) =>
    moved(right - sum(columns.slice(i + 1), ({ width }) => width), 0, cell(column, i)),
  );
  return svg`<g text-anchor="end">${cells}</g>`;
}

interface Layout<R> {
  placed: Placed<R>[];
  texts: Markup[];
  /** The margins beside the bars. */
  left: number;
  right: number;
  bottom: number;
}

/** On a wide page a label stands beside its bar; on a narrow one, above it. */
function layOut<R extends Row>({ rows, heads }: RowChart<R>, width: number): Layout<R> {
  const narrow = isNarrow(width);
  const columns = columnsOf({ rows, heads });
  const belowLabel = narrow ? columns.splice(1) : [];
  const columnsWidth = sum(columns, (column) => column.width);
  const labelWidth = narrow
    ? width - columnsWidth
    : Math.min(widest(rows.map((row) => row.label)) + 1, width * 0.34);
  const left = narrow ? 1 : labelWidth + GAP;
  const right = narrow ? 1 : columnsWidth + GAP / 2;
  const headRow = textRow(
    columns,
    width,
    ({ head }) => svg`<text y="${HEAD_SIZE}" font-size="${HEAD_SIZE}" fill="${MUTED}">${head}</text>`,
  );
  const texts = [headRow];
  // A first group's heading shares the line of the columns' heads.
  let top = heads && rows[0]?.group === undefined ? HEAD_SIZE + 5 : 0;
  const placed = rows.map((row, i): Placed<R> => {
    if (row.group !== undefined && row.group !== rows[i - 1]?.group) {
      const heading = paragraph(row.group, width - columnsWidth, { bold: true, maxLines: 3 });
      if (i > 0) top += 10;
      texts.push(moved(0, top, heading.markup));
      top += heading.height + 2;
    }
    const details = belowLabel.flatMap(({ head, cells }) =>
      cells[i] ? [head, cells[i]].filter(Boolean).join(": ") : [],
    );
    const label = stacked(
      [
        paragraph(row.label, labelWidth, { maxLines: 3 }),
        ...(details.length > 0
          ? [paragraph(details.join(" · "), width, { size: HEAD_SIZE, colour: MUTED })]
          : []),
      ],
      0,
    );
    const height = narrow ? label.height + 2 * HALF_ROW : Math.max(2 * HALF_ROW, label.height + 4);
    const y = narrow ? top + label.height + HALF_BAR + 3 : top + height / 2;
    const labelTop = narrow ? top : y - label.height / 2;
    texts.push(moved(0, labelTop, label.markup));
    const cells = textRow(columns, width, (column, position) =>
      position === 0
        ? svg`<text font-weight="700">${column.cells[i]}</text>`
        : svg`<text fill="${MUTED}">${column.cells[i] ?? "–"}</text>`,
    );
    texts.push(moved(0, (narrow ? top : y - 9) + FONT_SIZE, cells));
    top += height;
    return { ...row, y };
  });
  return { placed, texts, left, right, bottom: top + 2 };
}

export function drawRows<R extends Row>(chart: RowChart<R>, width: number): Drawing {
  const { placed, texts, left, right, bottom } = layOut(chart, width);
  const narrow = isNarrow(width);
  const scale = Plot.scale({ x: { domain: chart.domain, range: [left, width - right] } });
  const ticks = ticksOf(...chart.domain, narrow ? 4 : 6);
  // Labels at the figure's very edge turn inward.
  const anchorOf = (tick: number): "start" | "middle" | "end" =>
    scale.apply(tick) < 16 ? "start" : scale.apply(tick) > width - 16 ? "end" : "middle";
  const { markup, height } = plot({
    width,
    height: bottom + AXIS_HEIGHT,
    marginLeft: left,
    marginRight: right,
    marginTop: 0,
    marginBottom: AXIS_HEIGHT,
    x: { domain: chart.domain, axis: null },
    y: { type: "identity", axis: null },
    color: { type: "identity" },
    marks: [
      // The grid stops short of the headings and labels, which lie across it.
      ticks.map((x) => Plot.ruleX(placed, { ...reach(width), x, stroke: FAINT })),
      chart.marks(placed),
      Plot.frame({ anchor: "bottom", stroke: MUTED }),
      ticks.map((tick) =>
        Plot.axisX([tick], {
          tickFormat: chart.tickFormat,
          textAnchor: anchorOf(tick),
          tickSize: 4,
          color: MUTED,
          label: null,
        }),
      ),
      Plot.text([chart.axisLabel], { frameAnchor: "bottom", dy: AXIS_HEIGHT - 6, fill: MUTED }),
    ],
  });
  return { markup: svg`${markup}${texts}`, height };
}

/** The channels of a vertical mark that spans its row. */
export function reach(width: number): { y1(row: { y: number }): number; y2(row: { y: number }): number } {
  const half = isNarrow(width) ? HALF_BAR + 3 : HALF_ROW;
  return { y1: ({ y }) => y - half, y2: ({ y }) => y + half };
}

/** The channels of a bar. */
export const BAR = {
  y1: ({ y }: { y: number }): number => y - HALF_BAR,
  y2: ({ y }: { y: number }): number => y + HALF_BAR,
};

export const SHARE_AXIS: Pick<RowChart<Row>, "domain" | "tickFormat"> = {
  domain: [0, 1],
  tickFormat: (share) => `${Math.round(share * 100)}%`,
};
