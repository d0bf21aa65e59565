/** Several studies' results on one page. Their seeds are not paired, so it draws no verdict between them. */
import { counted } from "@crosstrain/core";
import {
  measuredOf,
  outcomeName,
  recommendationOf,
  type StudyEvaluation,
  type StudyResults,
} from "@crosstrain/results";
import { chooser, type Gallery, notices, table, withDetail } from "./components.ts";
import type { Page } from "./document.ts";
import { estimateFigure } from "./estimate-chart.ts";
import { capitalised, distinct, groupBy } from "./format.ts";
import { type Content, html, type Markup } from "./markup.ts";
import { seriesColours } from "./palette.ts";
import { answerSentence, cautions, questionOf } from "./study-answer.ts";
import { differencesFigures } from "./study-differences.ts";
import { describeCondition, describeEvaluation, describeNoise, scoreOf } from "./study-lookup.ts";
import { scoreAxes, scoreBar } from "./study-scores.ts";

export interface LabelledResults {
  /** Tells it from the others. */
  label: string;
  results: StudyResults;
}

function answerCard({ label, results }: LabelledResults): Markup {
  const [comparison] = results.comparisons;
  const [decision] = recommendationOf(results).sentences;
  return html`<article class="card">
    <h3>${label} <small>${questionOf(results)} ${counted(results.seeds.length, "seed")}.</small></h3>
    ${
      comparison
        ? [
            html`<p>${answerSentence(results, comparison)}</p>`,
            decision && html`<p><b>${decision}</b></p>`,
            notices(cautions(results, comparison)),
          ]
        : html`<p>These results hold no comparison between conditions.</p>`
    }
  </article>`;
}

/** A comparison that several studies make stands under its name. Otherwise each study has its own heading. */
function differences(studies: LabelledResults[], gallery: Gallery): Content {
  const all = studies.flatMap(({ label, results }) =>
    results.comparisons.map((comparison) => ({ ...comparison, label })),
  );
  const byName = groupBy(all, ({ name }) => name);
  const rows = byName.some(([, members]) => distinct(members.map(({ label }) => label)).length > 1)
    ? byName.flatMap(([group, members]) =>
        members.map((member) => ({ ...member, group, name: member.label })),
      )
    : all.map((member) => ({ ...member, group: member.label }));
  return differencesFigures(rows).map((figure) => gallery.show(figure));
}

type Measured = LabelledResults & { evaluation: StudyEvaluation };

function accuracyPanel(
  name: string,
  measured: Measured[],
  colourOf: (label: string) => string,
  gallery: Gallery,
): Content {
  const bars = measured.flatMap(({ label, results, evaluation }) =>
    results.conditions.flatMap((condition) => {
      const score = scoreOf(results, condition.name, evaluation.name);
      return score ? [{ label, group: condition.name, score, evaluation }] : [];
    }),
  );
  const { metric } = measured[0]!.evaluation;
  const settings = distinct(measured.map(({ evaluation }) => describeEvaluation(evaluation)));
  const differing = measured.map(({ label, evaluation }) => `${label} has ${describeEvaluation(evaluation)}`);
  return [
    notices(settings.length > 1 ? [`These evaluations share only their name: ${differing.join("; ")}.`] : []),
    gallery.show(
      estimateFigure({
        ...scoreAxes(
          bars.map(({ score }) => score),
          metric,
        ),
        name: `${outcomeName(metric)} ${name}`,
        title: `${capitalised(outcomeName(metric))} on ${name}`,
        note: `${settings.length === 1 ? `${settings[0]}. ` : ""}${describeNoise(bars.map(({ score }) => measuredOf(score)))}`,
        rows: groupBy(bars, ({ group }) => group)
          .flatMap(([, members]) => members)
          .map(({ label, group, score, evaluation }) => ({
            ...scoreBar(score, evaluation),
            label,
            group,
            colour: colourOf(label),
          })),
      }),
    ),
  ];
}

export function sideBySidePage(studies: LabelledResults[], gallery: Gallery): Page {
  const colourOf = seriesColours(studies.map(({ label }) => label));
  const evaluations = groupBy(
    studies.flatMap((study) => study.results.evaluations.map((evaluation) => ({ ...study, evaluation }))),
    ({ evaluation: { name, metric } }) => (metric ? `${name} (${outcomeName(metric)})` : name),
  ).sort(([, a], [, b]) => b.length - a.length);
  const conditions = studies.flatMap((study) =>
    study.results.conditions.map((condition) => ({ ...study, condition })),
  );
  return {
    kind: "studies",
    name: studies.map(({ label }) => label).join(" and "),
    opening: html`<h1 class="answer">${studies.length} studies, side by side</h1>
      ${studies.map(answerCard)}
      <p class="aside">
        Each verdict compares conditions within one study. Two studies may differ in their problems and their
        training, so this page gives no verdict between them.
      </p>`,
    sections: [
      { title: "Differences", content: differences(studies, gallery) },
      {
        title: "Every condition",
        content: chooser(
          "Evaluation",
          evaluations.map(([name, measured]) => ({
            name,
            content: accuracyPanel(name, measured, colourOf, gallery),
          })),
        ),
      },
      {
        title: "What the names mean",
        content: table(conditions, [
          { head: "Condition", cell: ({ condition, label }) => withDetail(condition.name, label) },
          { head: "Training", cell: ({ results, condition }) => describeCondition(results, condition) },
        ]),
      },
    ],
  };
}
