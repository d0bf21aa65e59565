/** The frame that every chart stands in: a title, a note and a legend, on a background of its own. */
import { type Markup, svg } from "./markup.ts";
import { INK, MUTED } from "./palette.ts";
import type { Drawing } from "./plot.ts";
import { textWidth, wrapText } from "./text-layout.ts";

export interface LegendItem {
  label: string;
  /** Centred on the origin, and at most 16 pixels each way. */
  symbol: Markup;
}

export interface Figure {
  /** The stem of its file's name. */
  name: string;
  title: string;
  note?: string;
  legend?: LegendItem[];
  draw(width: number): Drawing;
}

/** A figure is laid out twice, since one that is only scaled down cannot be read on a phone. */
export const WIDE = 860;
export const NARROW = 358;
export const FONT_SIZE = 13;

const PADDING = 12;
const FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif";
const BOLD_STRETCH = 1.08;

export function isNarrow(width: number): boolean {
  return width <= NARROW;
}

export function boxSymbol(colour: string, opacity = 1): Markup {
  return svg`<rect x="-6" y="-6" width="12" height="12" rx="2" fill="${colour}" fill-opacity="${opacity}"/>`;
}

export function lineSymbol(colour: string, dashes = "none"): Markup {
  return svg`<path d="M-8,0H8" stroke="${colour}" stroke-width="2" stroke-dasharray="${dashes}"/>`;
}

export interface TextStyle {
  size?: number;
  colour?: string;
  bold?: boolean;
  maxLines?: number;
}

/** Wrapped text, hanging from the origin. */
export function paragraph(text: string, width: number, style: TextStyle = {}): Drawing {
  const { size = FONT_SIZE, colour = INK, bold = false, maxLines = 8 } = style;
  const lines = wrapText(text, { width, size: bold ? size * BOLD_STRETCH : size, maxLines });
  const leading = Math.round(size * 1.35);
  const spans = lines.map((line, i) => svg`<tspan x="0" y="${size + i * leading}">${line}</tspan>`);
  return {
    markup: svg`<text font-size="${size}" fill="${colour}" font-weight="${bold ? 700 : 400}">${spans}</text>`,
    height: lines.length * leading,
  };
}

export function moved(x: number, y: number, markup: Markup): Markup {
  return svg`<g transform="translate(${Math.round(x)},${Math.round(y)})">${markup}</g>`;
}

/** One below the other. */
export function stacked(drawings: readonly Drawing[], gap: number): Drawing {
  let top = 0;
  const placed = drawings.map(({ markup, height }) => {
    const part = moved(0, top, markup);
    top += height + gap;
    return part;
  });
  return { markup: svg`${placed}`, height: Math.max(0, top - gap) };
}

function legendOf(items: readonly LegendItem[], width: number): Drawing {
  const indent = 22;
  let [x, y, bottom] = [0, 0, 0];
  const placed = items.map(({ label, symbol }) => {
    const itemWidth = indent + textWidth(label, FONT_SIZE);
    if (x > 0 && x + itemWidth > width) [x, y] = [0, bottom];
    const text = paragraph(label, width - indent, { maxLines: 3 });
    const item = moved(x, y, svg`${moved(8, 9, symbol)}${moved(indent, 0, text.markup)}`);
    x += itemWidth + 16;
    bottom = Math.max(bottom, y + text.height + 3);
    return item;
  });
  return { markup: svg`${placed}`, height: bottom };
}

/** A whole SVG document, which may also stand inside a page. */
export function renderFigure({ title, note, legend = [], draw }: Figure, width = WIDE): Markup {
  const inner = width - 2 * PADDING;
  const heading = [paragraph(title, inner, { size: 16, bold: true, maxLines: 4 })];
  if (note) heading.push(paragraph(note, inner, { colour: MUTED, maxLines: 16 }));
  const parts = [stacked(heading, 2), ...(legend.length > 0 ? [legendOf(legend, inner)] : []), draw(inner)];
  const body = stacked(parts, 10);
  const height = Math.ceil(body.height) + 2 * PADDING;
  return svg`<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="${title}" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="${FONTS}" font-size="${FONT_SIZE}" color="${INK}" fill="${INK}"><rect width="${width}" height="${height}" fill="#fff"/>${moved(PADDING, PADDING, body.markup)}</svg>`;
}
