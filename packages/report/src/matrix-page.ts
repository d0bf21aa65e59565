import {
  correlationText,
  hitsText,
  isClear,
  predictorOf,
  probeRecordOf,
  trackRecordOf,
  type TransferMatrix,
} from "@crosstrain/advisor";
import { percent } from "@crosstrain/core";
import { groups } from "d3-array";
import { type Gallery, table, withDetail } from "./components.ts";
import type { Page } from "./document.ts";
import type { Figure } from "./figure.ts";
import { effectRange, effectText } from "./format-effects.ts";
import { heatMap } from "./heat-map.ts";
import { type Content, html } from "./markup.ts";

function effectsFigure({ pairs }: TransferMatrix): Figure {
  return heatMap({
    name: "transfer-matrix",
    title: "What each candidate did to its target",
    note: "The change in accuracy on test problems at equal steps, in percentage points, with its 95% interval over seeds and problems.",
    rows: groups(pairs, ({ target }) => target).map(([target, row]) => ({
      heading: `${target}: ${percent(row[0]!.alone)} alone${row[0]!.heldOut ? " (held out)" : ""}`,
      cells: row.map((pair) => ({ ...pair.effect, label: pair.candidate, isClear: isClear(pair) })),
    })),
  });
}

function predictors(matrix: TransferMatrix): Content {
  const { probe, labels, others } = trackRecordOf(matrix);
  return [
    html`<p>
      On the held-out targets. An effect is clear if its interval leaves out zero. The last column takes each
      two candidates of one target, and counts a tie as half.
    </p>`,
    table(
      [probe, labels, ...others],
      [
        { head: "Predictor", cell: ({ name }) => name },
        { head: "Rank correlation", numeric: true, cell: ({ correlation }) => correlationText(correlation) },
        { head: "Sign of clear effects", numeric: true, cell: ({ signs }) => hitsText(signs) },
        {
          head: "Sign where all seeds agree",
          numeric: true,
          cell: ({ agreedSigns }) => hitsText(agreedSigns),
        },
        { head: "Better one first", numeric: true, cell: ({ orders }) => hitsText(orders) },
      ],
    ),
  ];
}

function pairTable(matrix: TransferMatrix): Content {
  const predict = predictorOf(matrix);
  return table(
    matrix.pairs.map((pair) => ({ ...pair, ...predict(pair.reading) })),
    [
      {
        head: "Pair",
        cell: ({ target, candidate, heldOut }) =>
          withDetail(`${target} + ${candidate}`, heldOut ? "held out" : "the probe was fitted to it"),
      },
      {
        head: "Measured",
        numeric: true,
        cell: ({ effect }) => withDetail(effectText(effect.mean), effectRange(effect)),
      },
      {
        head: "Each seed",
        numeric: true,
        cell: ({ effect }) => effect.bySeed.map((value) => effectText(value)).join(", "),
      },
      {
        head: "Predicted",
        numeric: true,
        cell: ({ change }) => withDetail(effectText(change.mean), effectRange(change)),
      },
      { head: "The probe says", cell: ({ verdict }) => verdict.replace("-", " ") },
      { head: "Step labels say", cell: ({ labelVerdict }) => labelVerdict },
    ],
  );
}

export function matrixPage(matrix: TransferMatrix, gallery: Gallery): Page {
  return {
    kind: "matrix",
    name: "Transfer matrix",
    opening: html`<h1 class="answer">How often is the probe right?</h1>
      <p>${probeRecordOf(matrix).join(" ")}</p>`,
    sections: [
      { title: "Measured effects", content: gallery.show(effectsFigure(matrix)) },
      { title: "Predictors", content: predictors(matrix) },
      { title: "Pairs", content: pairTable(matrix) },
    ],
  };
}
