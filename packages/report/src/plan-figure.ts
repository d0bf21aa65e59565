/** A plan as a graph, with its critical path marked. */
import { criticalPath, durationOfSeconds, durationText, finishTimes, type Plan } from "@crosstrain/asynchow";
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";
import { greatest, pairs } from "d3-array";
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
  /** How many of the last lines give the duration. */
  durationLines: number;
}

interface Arrangement {
  direction: "LR" | "TB";
  withText: boolean;
}

function boxesOf({ steps }: Plan, withText: boolean): Box[] {
  const boxes = steps.map(({ text, duration }, step): Box => {
    const words = withText && text ? wrapText(text, { width: TEXT_WIDTH, size: SIZE }) : [];
    const time = wrapText(durationText(duration), {
      width: words.length > 0 ? TEXT_WIDTH : 70,
      size: SIZE,
      maxLines: 4,
    });
    return {
      id: String(step),
      heading: `Step ${step + 1}`,
      lines: [...words, ...time],
      durationLines: time.length,
    };
  });
  const terminal = (id: string): Box => ({ id, heading: id, lines: [], durationLines: 0 });
  return [terminal("START"), ...boxes, terminal("END")];
}

function edgesOf({ steps }: Plan): [string, string][] {
  const awaited = new Set(steps.flatMap(({ after }) => after));
  return steps.flatMap(({ after }, step) => {
    const sources = after.length > 0 ? after.map(String) : ["START"];
    const edges = sources.map((source): [string, string] => [source, String(step)]);
    return awaited.has(step) ? edges : [...edges, [String(step), "END"]];
  });
}

/** Corners are rounded off, and the line stops short for its arrowhead. */
function arrow(points: Point[], critical: boolean): Markup {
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
  const colour = critical ? BLUE : GREY;
  return svg`<path d="M${at(points[0]!)}${bends}L${at(end)}" fill="none" stroke="${colour}" stroke-width="${critical ? 3 : 1.3}"/><path d="${critical ? "M0,0L-9,-5V5Z" : "M0,0L-7,-3.5V3.5Z"}" fill="${colour}" transform="translate(${at(tip)}) rotate(${((angle * 180) / Math.PI).toFixed(0)})"/>`;
}

function drawBox({ heading, lines, durationLines }: Box, node: NodeLabel, critical: boolean): Markup {
  const { x = 0, y = 0, width, height } = node;
  const texts = lines.map((line, i) => {
    const colour = i >= lines.length - durationLines ? INK : MUTED;
    return svg`<text y="${17 + (i + 1) * LEADING}" fill="${colour}">${line}</text>`;
  });
  return svg`<g class="${critical ? "critical" : "slack"}" transform="translate(${x.toFixed(1)},${(y - height / 2).toFixed(1)})"><rect x="${-width / 2}" width="${width}" height="${height}" rx="${lines.length > 0 ? 6 : 12}" fill="${critical ? TINT : "#fff"}" stroke="${critical ? BLUE : GREY}" stroke-width="${critical ? 2.2 : 1.2}"/><text y="17" font-weight="700">${heading}</text>${texts}</g>`;
}

function arrange(plan: Plan, { direction, withText }: Arrangement): Drawing & { width: number } {
  const path = ["START", ...criticalPath(plan).map(String), "END"];
  const criticalEdges = new Set(pairs(path).map(String));
  const boxes = boxesOf(plan, withText);
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: direction, nodesep: 12, edgesep: 10, ranksep: 34, marginx: 2, marginy: 2 });
  for (const { id, heading, lines } of boxes) {
    const widths = [textWidth(heading, SIZE + 1), ...lines.map((line) => textWidth(line, SIZE))];
    graph.setNode(id, { width: Math.ceil(Math.max(...widths)) + 12, height: 25 + lines.length * LEADING });
  }
  // Weight keeps the critical path short and straight.
  for (const edge of edgesOf(plan))
    graph.setEdge(...edge, { weight: criticalEdges.has(String(edge)) ? 4 : 1 });
  layout(graph);
  const arrows = graph
    .edges()
    .map((edge) => arrow(graph.edge(edge).points!, criticalEdges.has(`${edge.v},${edge.w}`)));
  const nodes = boxes.map((box) => drawBox(box, graph.node(box.id), path.includes(box.id)));
  const { width = 0, height = 0 } = graph.graph();
  return { markup: svg`${arrows}${nodes}`, width, height };
}

/** The fullest arrangement that fits almost unscaled, or else the narrowest. */
function drawPlan(plan: Plan, width: number): Drawing {
  const directions = isNarrow(width) ? (["TB"] as const) : (["LR", "TB"] as const);
  const drawings = [true, false].flatMap((withText) =>
    directions.map((direction) => arrange(plan, { direction, withText })),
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

export function planFigure(plan: Plan, name: string): Figure {
  const path = criticalPath(plan);
  const shortest = durationText(durationOfSeconds(Math.max(...finishTimes(plan))));
  return {
    name: `plan ${name}`,
    title: plan.goal ? `A plan to ${plan.goal}` : `A plan of ${plan.steps.length} steps`,
    note: `From ${name}. The critical path, ${path.map((step) => step + 1).join(" → ")}, sets the shortest time: ${shortest}.`,
    legend: [
      { label: "Critical path", symbol: svg`<path d="M-8,0H8" stroke="${BLUE}" stroke-width="3.5"/>` },
      { label: "Must end before", symbol: lineSymbol(GREY) },
    ],
    draw: (width) => drawPlan(plan, width),
  };
}
