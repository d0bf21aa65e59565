/** Rows that are each divided into parts. */
import * as Plot from "@observablehq/plot";
import { cumsum } from "d3-array";
import { boxSymbol, type Figure } from "./figure.ts";
import { BAR, drawRows, type Row, type RowChart } from "./row-chart.ts";

export interface StackRow extends Row {
  /** One for each of the figure's parts. */
  amounts: number[];
}

export interface StackFigure extends Omit<Figure, "draw" | "legend">, Omit<RowChart<StackRow>, "marks"> {
  parts: { label: string; colour: string }[];
}

export function stackFigure(figure: StackFigure): Figure {
  const { parts, rows } = figure;
  const marks: RowChart<StackRow>["marks"] = (placed) => {
    const pieces = placed.flatMap(({ y, amounts }) => {
      const ends = cumsum(amounts);
      return amounts.flatMap((amount, i) =>
        amount > 0 ? [{ y, x1: ends[i]! - amount, x2: ends[i]!, colour: parts[i]!.colour }] : [],
      );
    });
    return [
      Plot.rect(pieces, { ...BAR, x1: "x1", x2: "x2", fill: "colour", stroke: "#fff", strokeWidth: 0.75 }),
    ];
  };
  return {
    ...figure,
    legend: parts
      .filter((_, i) => rows.some(({ amounts }) => amounts[i]! > 0))
      .map(({ label, colour }) => ({ label, symbol: boxSymbol(colour) })),
    draw: (width) => drawRows({ ...figure, marks }, width),
  };
}
