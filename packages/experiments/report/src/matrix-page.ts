import { isClear, labelRecordOf, type TransferMatrix } from "@crosstrain/advisor";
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
      heading: `${target}: ${percent(row[0]!.alone)} alone`,
      cells: row.map((pair) => ({ ...pair.effect, label: pair.candidate, isClear: isClear(pair) })),
    })),
  });
}

function pairTable({ pairs }: TransferMatrix): Content {
  return table(pairs, [
    { head: "Pair", cell: ({ target, candidate }) => `${target} + ${candidate}` },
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
    { head: "Step labels say", cell: ({ labelVerdict }) => labelVerdict },
  ]);
}

export function matrixPage(matrix: TransferMatrix, gallery: Gallery): Page {
  return {
    kind: "matrix",
    name: "Transfer matrix",
    opening: html`<h1 class="answer">Which candidates helped which targets?</h1>
      <p>${labelRecordOf(matrix).join(" ")}</p>`,
    sections: [
      { title: "Measured effects", content: gallery.show(effectsFigure(matrix)) },
      { title: "Pairs", content: pairTable(matrix) },
    ],
  };
}
