/** The effect at each point of a sweep, and the point to take. */
import {
  confirmationOf,
  outcomeName,
  type StudyResults,
  type StudySweep,
  sweptThing,
  sweptValue,
} from "@crosstrain/results";
import { type Gallery, table, withDetail } from "./components.ts";
import { bandLegend, drawEffects, type EffectColumn } from "./effect-chart.ts";
import { intervalLegend, SEED_LEGEND } from "./estimate-chart.ts";
import type { Figure } from "./figure.ts";
import { effectRange, effectText, unitName } from "./format-effects.ts";
import { type Content, html } from "./markup.ts";
import { answerSentence } from "./study-answer.ts";
import {
  conditionColours,
  cutOffCell,
  describeNoise,
  drawnEstimate,
  intervalLabel,
  rangeText,
} from "./study-lookup.ts";

function sweepFigure(results: StudyResults, sweep: StudySweep): Figure {
  const { name, key, control, validation, outcome, points, chosen } = sweep;
  const colourOf = conditionColours(results);
  // Shares stand to scale, from the control's share of none. Other values, such as rates, may span decades.
  const isShare = key === "share" && points.every(({ value }) => typeof value === "number");
  const swept = points.map(({ value, condition, difference }, place): EffectColumn => ({
    x: isShare ? Number(value) : place,
    label: sweptValue(key, value) + (condition === chosen ? " (best)" : ""),
    ...drawnEstimate(difference),
    value: difference.median,
    colour: colourOf(condition),
    isMain: condition === chosen,
  }));
  const none = isShare ? [{ x: 0, label: "0%", value: 0, colour: colourOf(control) }] : [];
  const confirmation = confirmationOf(sweep, results);
  const effect =
    outcomeName(confirmation?.outcome) === outcomeName(outcome) ? confirmation?.effect : undefined;
  return {
    name: `sweep ${name}`,
    title: `The effect against ${sweptThing(sweep)}`,
    note:
      `The change in ${outcomeName(outcome)} on ${validation}, from that of ${control}, in ${unitName(outcome)}. ` +
      describeNoise(points.map(({ difference }) => difference)),
    legend: [
      intervalLegend(intervalLabel(points.map(({ difference }) => difference))),
      ...(results.seeds.length > 1 ? [SEED_LEGEND] : []),
      ...bandLegend(effect),
    ],
    draw: (width) =>
      drawEffects(
        {
          columns: [...none, ...swept].sort((a, b) => a.x - b.x),
          outcome,
          effect,
          joined: true,
          axisLabel: isShare ? "Share of training" : key,
          height: 280,
        },
        width,
      ),
  };
}

export function sweepsSection(results: StudyResults, gallery: Gallery): Content {
  const sweeps = (results.sweeps ?? []).filter(({ points }) => points.length > 1);
  if (sweeps.length === 0) return undefined;
  return sweeps.map((sweep) => {
    const { key, control, validation, outcome, points, chosen } = sweep;
    const confirmation = confirmationOf(sweep, results);
    return [
      gallery.show(sweepFigure(results, sweep)),
      table(points, [
        {
          head: key === "share" ? "Share" : key,
          cell: ({ value, condition }) =>
            withDetail(sweptValue(key, value) + (condition === chosen ? " (best)" : ""), condition),
        },
        {
          head: "On validation problems",
          numeric: true,
          cell: ({ difference }) =>
            withDetail(
              effectText(difference.median, outcome),
              rangeText(difference, effectRange(difference, outcome)),
            ),
        },
        {
          head: "Cut off",
          numeric: true,
          cell: ({ condition }) => cutOffCell(results, condition, control, validation),
        },
      ]),
      confirmation &&
        html`<p>
          The best of several looks better than it is, so it was measured again on test problems.
          ${answerSentence({ ...results, unfinished: undefined }, confirmation)}
        </p>`,
    ];
  });
}
