/** A problem as boxes and arrows, such as a plan with its critical path. */
import type { Diagram } from "@crosstrain/core";
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";
import { greatest } from "d3-array";
import { type Figure, isNarrow, lineSymbol } from "./figure.ts";
import { type Markup, svg } from "./markup.ts";
import { BLUE, GREY, INK, MUTED } from "./palette.ts";
import type { Drawing } from "./plot.ts";
import { textWidth, wrapText } from "./text-layout.ts";

const SIZE = 12;
const LEADING = 15;
const TEXT_WIDTH = 116;
const TINT = "#e3f1f9";

interface Box {
  id: string;
  heading: string;
  lines: string[];
  /** How many of the last lines give the value. */
  valueLines: number;
  marked: boolean;
}

interface Arrangement {
  direction: "LR" | "TB";
  withText: boolean;
}

function boxesOf({ nodes }: Diagram, withText: boolean): Box[] {
  return nodes.map(({ id, heading, text, value, marked = false }): Box => {
    const words = withText && text ? wrapText(text, { width: TEXT_WIDTH, size: SIZE }) : [];
    const width = words.length > 0 ? TEXT_WIDTH : 70;
    const values = value ? wrapText(value, { width, size: SIZE, maxLines: 4 }) : [];
    return { id, heading, lines: [...words, ...values], valueLines: values.length, marked };
  });
}

/** Corners are rounded off, and the line stops short for its arrowhead. */
function arrow(points: Point[], marked: boolean): Markup {
  const at = ({ x, y }: Point): string => `${x.toFixed(1)},${y.toFixed(1)}`;
  const between = (a: Point, b: Point): Point => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
  const [before, tip] = points.slice(-2) as [Point, Point];
  const angle = Math.atan2(tip.y - before.y, tip.x - before.x);
  const end = { x: tip.x - 6 * Math.cos(angle), y: tip.y - 6 * Math.sin(angle) };
  const bends = points
    .slice(1, -1)
    .map(
      (point, i) => `L${at(between(points[i]!, point))}Q${at(point)} ${at(between(point, points[i + 2]!))}`,
    );
  const colour = marked ? BLUE : GREY;
  return svg`<path d="M${at(points[0]!)}${bends}L${at(end)}" fill="none" stroke="${colour}" stroke-width="${marked ? 3 : 1.3}"/><path d="${marked ? "M0,0L-9,-5V5Z" : "M0,0L-7,-3.5V3.5Z"}" fill="${colour}" transform="translate(${at(tip)}) rotate(${((angle * 180) / Math.PI).toFixed(0)})"/>`;
}

function drawBox({ heading, lines, valueLines, marked }: Box, node: NodeLabel): Markup {
  const { x = 0, y = 0, width, height } = node;
  const texts = lines.map((line, i) => {
    const colour = i >= lines.length - valueLines ? INK : MUTED;
    return svg`<text y="${17 + (i + 1) * LEADING}" fill="${colour}">${line}</text>`;
  });
  return svg`<g class="${marked ? "on-path" : "off-path"}" transform="translate(${x.toFixed(1)},${(y - height / 2).toFixed(1)})"><rect x="${-width / 2}" width="${width}" height="${height}" rx="${lines.length > 0 ? 6 : 12}" fill="${marked ? TINT : "#fff"}" stroke="${marked ? BLUE : GREY}" stroke-width="${marked ? 2.2 : 1.2}"/><text y="17" font-weight="700">${heading}</text>${texts}</g>`;
}

function arrange(diagram: Diagram, { direction, withText }: Arrangement): Drawing & { width: number } {
  const boxes = boxesOf(diagram, withText);
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: direction, nodesep: 12, edgesep: 10, ranksep: 34, marginx: 2, marginy: 2 });
  for (const { id, heading, lines } of boxes) {
    const widths = [textWidth(heading, SIZE + 1), ...lines.map((line) => textWidth(line, SIZE))];
    graph.setNode(id, { width: Math.ceil(Math.max(...widths)) + 12, height: 25 + lines.length * LEADING });
  }
  // Weight keeps a marked path short and straight.
  for (const { from, to, marked } of diagram.edges) graph.setEdge(from, to, { weight: marked ? 4 : 1 });
  layout(graph);
  const arrows = diagram.edges.map(({ from, to, marked = false }) =>
    arrow(graph.edge(from, to).points!, marked),
  );
  const nodes = boxes.map((box) => drawBox(box, graph.node(box.id)));
  const { width = 0, height = 0 } = graph.graph();
  return { markup: svg`${arrows}${nodes}`, width, height };
}

/** The fullest arrangement that fits almost unscaled, or else the narrowest. */
function drawDiagram(diagram: Diagram, width: number): Drawing {
  const directions = isNarrow(width) ? (["TB"] as const) : (["LR", "TB"] as const);
  const drawings = [true, false].flatMap((withText) =>
    directions.map((direction) => arrange(diagram, { direction, withText })),
  );
  const drawing =
    drawings.find((tried) => tried.width * 0.88 <= width) ?? greatest(drawings, (tried) => -tried.width)!;
  const scale = Math.min(1, width / drawing.width);
  const left = (width - drawing.width * scale) / 2;
  return {
    markup: svg`<g font-size="${SIZE}" text-anchor="middle" transform="translate(${left.toFixed(1)},0) scale(${scale.toFixed(4)})">${drawing.markup}</g>`,
    height: drawing.height * scale,
  };
}

export function diagramFigure(diagram: Diagram, name: string): Figure {
  const { kind, title, note, legend } = diagram;
  return {
    name: `${kind} ${name}`,
    title,
    note: `From ${name}. ${note}`,
    legend: [
      { label: legend.marked, symbol: svg`<path d="M-8,0H8" stroke="${BLUE}" stroke-width="3.5"/>` },
      { label: legend.plain, symbol: lineSymbol(GREY) },
    ],
    draw: (width) => drawDiagram(diagram, width),
  };
}
