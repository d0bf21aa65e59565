/** What a search for a mix adds to its confirmation's page. */
import { counted } from "@crosstrain/core";
import {
  amountOf,
  CONFIRMED_PARTS,
  confirmedValue,
  type MixSearchResults,
  mixText,
  outcomeName,
  pickSentences,
  shareIn,
  shareText,
  sourcesInOrder,
  type StudyResults,
  withUnit,
} from "@crosstrain/results";
import { folded, type Gallery, table, withDetail } from "./components.ts";
import type { Page } from "./document.ts";
import { effectRange, effectText, valueRange, valueText } from "./format-effects.ts";
import { capitalised, duration } from "./format.ts";
import { type Content, html } from "./markup.ts";
import { fitFigure, pickFigure, responseFigure, worthFigure } from "./mix-figures.ts";

function mixSection(search: MixSearchResults, gallery: Gallery): Content {
  return [
    html`<p>
      ${pickSentences(search).join(" ")} Those runs took ${duration(search.seconds)}, and only their
      validation scores counted.
    </p>`,
    gallery.show(pickFigure(search)),
  ];
}

function guardsSection({ guards }: MixSearchResults): Content {
  return (
    guards.length > 0 && [
      html`<p>
        The pick's change from the target alone, as the search predicts it. It keeps a guard if the whole 95%
        interval is within the tolerance, and the mean within half of it. The confirmation's own verdicts are
        under Differences.
      </p>`,
      table(guards, [
        { head: "Guard", cell: ({ evaluation }) => evaluation },
        {
          head: "Predicted change",
          numeric: true,
          cell: ({ change, outcome }) =>
            withDetail(effectText(change.mean, outcome), effectRange(change, outcome)),
        },
        {
          head: "Tolerance",
          numeric: true,
          cell: ({ tolerance, outcome }) => withUnit(amountOf(tolerance, outcome), outcome),
        },
        { head: "Predicted to hold", cell: ({ isKept }) => (isKept ? "Yes" : "Not shown") },
      ]),
    ]
  );
}

function fitSection(results: StudyResults, search: MixSearchResults, gallery: Gallery): Content {
  const { outcome, runs, confirmed, proxy } = search;
  const predicted = {
    head: "Predicted",
    numeric: true,
    cell: ({ predicted: range }: Pick<(typeof runs)[number], "predicted">) =>
      withDetail(valueText(range.mean, outcome), valueRange(range, outcome)),
  };
  const shown = (value: number | undefined): Content =>
    value === undefined ? undefined : valueText(value, outcome);
  return [
    html`<p>
      ${capitalised(outcomeName(outcome))} on validation problems. An interval should hold 95% of single runs.
      ${proxy !== undefined && "The predictions are for the proxy, and the fresh seeds are of the real model."}
    </p>`,
    table<(typeof confirmed)[number]>(confirmed, [
      { head: "Mix", cell: ({ part, mix }) => withDetail(capitalised(CONFIRMED_PARTS[part]), mixText(mix)) },
      predicted,
      {
        head: "Mean on fresh seeds",
        numeric: true,
        cell: ({ condition }) => shown(confirmedValue(results, condition)),
      },
    ]),
    gallery.show(fitFigure(search)),
    folded(
      `The search's ${counted(runs.length, "run")}`,
      table<(typeof runs)[number]>(runs, [
        { head: "Mix", cell: ({ mix }) => mixText(mix) },
        { head: "Seed", numeric: true, cell: ({ seed }) => String(seed) },
        { head: "Measured", numeric: true, cell: ({ measured }) => shown(measured) },
        predicted,
      ]),
    ),
  ];
}

export function mixSections(results: StudyResults, gallery: Gallery): Page["sections"] {
  const { search } = results;
  if (!search) return [];
  const left = sourcesInOrder(search).filter(({ source }) => shareIn(search.mix, source) === 0);
  const trial =
    left[0] &&
    ` One that the pick leaves out is judged at a trial share, such as ${shareText(left[0].share)}.`;
  return [
    { title: "The mix", content: mixSection(search, gallery) },
    {
      title: "What each source is worth",
      content: [
        html`<p>
          These are the search's estimates, not verdicts. A source that another can stand in for is worth
          little, though one of the two may be needed.${trial}
        </p>`,
        gallery.show(worthFigure(search)),
        gallery.show(responseFigure(search)),
      ],
    },
    { title: "Guards", content: guardsSection(search) },
    { title: "Predicted against measured", content: fitSection(results, search, gallery) },
  ];
}
