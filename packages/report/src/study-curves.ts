/** Learning curves: a figure for each metric, a panel for each course of training, a colour for each base. */
import * as Plot from "@observablehq/plot";
import { extent, max, mean, nice, ticks } from "d3-array";
import type { StudyResults, StudyStage } from "@crosstrain/results";
import { chooser, type Gallery } from "./components.ts";
import { type Figure, FONT_SIZE, isNarrow, lineSymbol, moved, paragraph, stacked } from "./figure.ts";
import { compact, distinct, groupBy } from "./format.ts";
import { type Content, svg } from "./markup.ts";
import { FAINT, MUTED, seriesColours } from "./palette.ts";
import { type Drawing, plot } from "./plot.ts";
import { SHARE_AXIS } from "./row-chart.ts";
import { basesOf, evaluationsInOrder } from "./study-lookup.ts";
import { textWidth } from "./text-layout.ts";

type Point = [step: number, value: number];

/** One metric of one stage. */
interface Series {
  metric: string;
  kind: string;
  base: string;
  /** The stages after the base, which bases that were trained alike share. */
  course: string;
  seeds: Point[][];
}

const ARROW = " → ";
const PANEL_GAP = 20;
const PANEL_HEIGHT = 190;

function seriesOf({ label, kind, runs }: StudyStage): Series[] {
  const [base = label, ...course] = label.split(ARROW);
  const curves = runs
    .flatMap((run) => run.curves)
    .filter(({ steps, values }) => steps.length * values.length > 0);
  return groupBy(curves, ({ metric }) => metric).map(([metric, members]) => ({
    metric,
    kind,
    base,
    course: course.join(ARROW) || "base",
    seeds: members.map(({ steps, values }) =>
      steps.slice(0, values.length).map((step, i) => [step, values[i]!]),
    ),
  }));
}

/** Only at the steps that every seed recorded, so that the mean never jumps as a seed comes or goes. */
function meanCurve(seeds: Point[][]): Point[] {
  return groupBy(seeds.flat(), ([step]) => String(step))
    .filter(([, points]) => points.length === seeds.length)
    .map(([step, points]) => [Number(step), mean(points, ([, value]) => value)!]);
}

function valueText(value: number): string {
  const size = Math.abs(value);
  return size !== 0 && (size < 1e-4 || size >= 1e6) ? value.toExponential(1) : String(value);
}

interface Axes {
  values: [number, number];
  isShare: boolean;
  colourOf(base: string): string;
}

function panel(series: Series[], width: number, { values, isShare, colourOf }: Axes): Drawing {
  const lastStep =
    max(
      series.flatMap(({ seeds }) => seeds.flat()),
      ([step]) => step,
    ) || 1;
  const domain = nice(...values, 4);
  const valueTicks = ticks(...domain, 4);
  const tickFormat = isShare ? SHARE_AXIS.tickFormat : valueText;
  const means = series.map(({ base, seeds }) => ({ stroke: colourOf(base), points: meanCurve(seeds) }));
  return plot({
    width,
    height: PANEL_HEIGHT,
    marginLeft: 10 + Math.ceil(max(valueTicks, (tick) => textWidth(tickFormat(tick), FONT_SIZE)) ?? 0),
    marginRight: 16,
    marginTop: 10,
    marginBottom: 40,
    x: { domain: [0, lastStep] },
    y: { domain },
    marks: [
      Plot.gridY(valueTicks, { stroke: FAINT, strokeOpacity: 1 }),
      Plot.axisY(valueTicks, { tickSize: 0, color: MUTED, tickFormat }),
      Plot.axisX({ ticks: Math.min(4, lastStep), tickSize: 4, color: MUTED, tickFormat: compact }),
      Plot.text(["Step"], { frameAnchor: "bottom", dy: 37, fill: MUTED }),
      Plot.frame({ anchor: "bottom", stroke: MUTED }),
      series.flatMap(({ base, seeds }) =>
        (seeds.length > 1 ? seeds : []).map((points) =>
          Plot.line(points, { stroke: colourOf(base), strokeWidth: 1, strokeOpacity: 0.4 }),
        ),
      ),
      means.map(({ stroke, points }) =>
        Plot.line(points, { stroke, strokeWidth: 2.2, marker: points.length <= 3 ? "dot" : "none" }),
      ),
    ],
  });
}

function curvesFigure(series: Series[], name: string, colourOf: Axes["colourOf"]): Figure {
  const [low = 0, high = 1] = extent(
    series.flatMap(({ seeds }) => seeds.flat()),
    ([, value]) => value,
  );
  const isShare = /acc|terminat|share/i.test(series[0]!.metric) && low >= 0 && high <= 1;
  const values: Axes["values"] = isShare
    ? [0, Math.max(0.1, high)]
    : low === high
      ? [low - 1, high + 1]
      : [low, high];
  const courses = groupBy(series, ({ course }) => course);
  const severalSeeds = series.some(({ seeds }) => seeds.length > 1);
  return {
    name: `curves ${name}`,
    title: `Learning curves: ${name}`,
    note: `Each panel shows the last stage that its title names.${severalSeeds ? " Thin lines are seeds, and thick ones their mean." : ""}`,
    legend: distinct(series.map(({ base }) => base)).map((base) => ({
      label: `Base ${base}`,
      symbol: lineSymbol(colourOf(base)),
    })),
    draw(width) {
      const columns = isNarrow(width) ? 1 : courses.length === 4 ? 2 : Math.min(3, courses.length);
      const panelWidth = Math.floor((width - PANEL_GAP * (columns - 1)) / columns);
      const rows = Array.from({ length: Math.ceil(courses.length / columns) }, (_, row) => {
        const members = courses.slice(row * columns, (row + 1) * columns);
        const titles = members.map(([course]) => paragraph(course, panelWidth, { bold: true, maxLines: 2 }));
        const top = Math.max(...titles.map(({ height }) => height));
        const panels = members.map(([, lines], column) => {
          const chart = moved(0, top, panel(lines, panelWidth, { values, isShare, colourOf }).markup);
          return moved(column * (panelWidth + PANEL_GAP), 0, svg`${titles[column]!.markup}${chart}`);
        });
        return { markup: svg`${panels}`, height: top + PANEL_HEIGHT };
      });
      return stacked(rows, 12);
    },
  };
}

export function curvesSection(results: StudyResults, gallery: Gallery): Content {
  const series = results.stages.flatMap(seriesOf);
  const colourOf = seriesColours(distinct([...basesOf(results), ...series.map(({ base }) => base)]));
  const target = evaluationsInOrder(results)[0]?.task;
  const interest = (name: string): number =>
    2 * Number(/acc/i.test(name)) + Number(target !== undefined && name.includes(target));
  const panels = groupBy(series, ({ kind, metric }) => `${metric} (${kind})`)
    .sort(([a], [b]) => interest(b) - interest(a))
    .map(([name, members]) => ({ name, content: gallery.show(curvesFigure(members, name, colourOf)) }));
  return chooser("Metric", panels);
}
