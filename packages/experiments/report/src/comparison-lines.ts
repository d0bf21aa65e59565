/** A figure of one quantity along an axis: every condition's mean together, and then each with its seeds. */
import { mean } from "d3-array";
import { type Figure, lineSymbol, stacked } from "./figure.ts";
import { groupBy } from "./format.ts";
import { dashesFor, drawPanels, type Line, type LineAxes, type Point } from "./line-chart.ts";
import { INK, seedColour } from "./palette.ts";

export interface Series {
  /** A condition's, or a base's. */
  name: string;
  colour: string;
  seeds: { seed: number; points: Point[] }[];
  breaks?: number[];
}

/** Only where every seed has a point, so that the mean never jumps as a seed comes or goes. */
function meanLine({ seeds }: Series): Point[] {
  return groupBy(
    seeds.flatMap(({ points }) =>
      points.map((point, i) => ({ point, repeat: points[i - 1]?.[0] === point[0] })),
    ),
    // A stage's first step is also the last of the stage before it.
    ({ point, repeat }) => `${point[0]} ${repeat}`,
  )
    .filter(([, members]) => members.length === seeds.length)
    .map(([, members]) => [members[0]!.point[0], mean(members, ({ point }) => point[1])!]);
}

export function linesFigure(
  series: Series[],
  axes: LineAxes,
  heading: Pick<Figure, "name" | "title" | "note">,
): Figure {
  const means = series.map((one): Line => ({
    points: meanLine(one),
    colour: one.colour,
    dashes: dashesFor(one, series),
  }));
  const severalSeeds = series.some(({ seeds }) => seeds.length > 1);
  const together = {
    title: severalSeeds ? "The mean over seeds" : `Seed ${series[0]!.seeds[0]!.seed}`,
    lines: means,
  };
  const apart = series.map(({ name, seeds, breaks }, i) => ({
    title: name,
    breaks,
    lines: [
      { ...means[i]!, colour: INK, dashes: "none" },
      ...seeds.map((line) => ({ ...line, colour: seedColour(line.seed) })),
    ],
  }));
  const groups = !severalSeeds ? [[together]] : series.length > 1 ? [[together], apart] : [apart];
  return {
    ...heading,
    note: `${heading.note ?? ""} ${severalSeeds ? "Thick lines are means. Each thin one is a seed, in the colour of its name." : ""}`.trim(),
    legend: (groups[0] === apart ? [] : series).map(({ name, colour }, i) => ({
      label: name,
      symbol: lineSymbol(colour, means[i]!.dashes),
    })),
    draw: (width) =>
      stacked(
        groups.map((panels) => drawPanels(panels, axes, width)),
        12,
      ),
  };
}
