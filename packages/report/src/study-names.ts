/** What the study's own names mean, and the page's terms. */
import type { Catalog } from "@crosstrain/catalog";
import type { StudyResults } from "@crosstrain/results";
import { definitions, folded } from "./components.ts";
import { groupBy } from "./format.ts";
import { type Content, html } from "./markup.ts";
import { baselineMeaning } from "./page-tasks.ts";
import { describeCondition, describeEvaluation } from "./study-lookup.ts";

const TERMS: [string, string][] = [
  ["Base", "The model that a condition starts from."],
  [
    "Seed",
    "One repeat of all the training, with other random draws. Conditions are compared within each seed.",
  ],
  ["Rollout", "One try by a model at one problem."],
  ["Accuracy", "The share of rollouts that solve their problem. It is also called pass@1."],
  ["Greedy decoding", "The model always writes its likeliest token, so it has one try at each problem."],
  ["Point", "One percentage point. From 40% to 45% is a gain of five points."],
  [
    "95% interval",
    "The range in which the true figure probably lies, if other seeds behave like those that ran.",
  ],
  ["Collapse", "A run whose training fails, so that it scores far below the other seeds."],
  ["For any seed", "A wider interval, which also allows for a collapse that no seed has shown."],
  ["Cut off", "The share of rollouts that were stopped at the token limit. Most of those count as failures."],
];

/** Results that do not say what a rule does get the sentence that its task gives. */
export function withBaselineMeanings(results: StudyResults, catalog: Catalog): StudyResults {
  const evaluations = results.evaluations.map((evaluation) => ({
    ...evaluation,
    baselines: evaluation.baselines.map((baseline) => ({
      ...baseline,
      description: baseline.description ?? baselineMeaning(catalog, evaluation.task, baseline.name),
    })),
  }));
  return { ...results, evaluations };
}

export function namesSection(results: StudyResults): Content {
  const { conditions, evaluations } = results;
  if (conditions.length === 0) return undefined;
  const rules = groupBy(
    evaluations.flatMap(({ name: evaluation, baselines }) =>
      baselines.map((rule) => ({ ...rule, evaluation })),
    ),
    ({ name, description }) => `${name}\n${description}`,
  ).map(([, uses]): [string, string] => [
    uses[0]!.name,
    `${uses[0]!.description ?? ""} Scored on ${uses.map(({ evaluation }) => evaluation).join(", ")}.`,
  ]);
  return [
    html`<h3>Conditions <small>Each is one way to train a model.</small></h3>`,
    definitions(conditions.map((condition) => [condition.name, describeCondition(results, condition)])),
    html`<h3>Evaluations <small>Each is a set of problems that no model was trained on.</small></h3>`,
    definitions(
      evaluations.map((each) => [each.name, `${each.description ?? ""} ${describeEvaluation(each)}.`]),
    ),
    rules.length > 0 && [
      html`<h3>
        No-skill rules <small>Each answers without learning. A model shows skill only beyond them.</small>
      </h3>`,
      definitions(rules),
    ],
    folded("The terms of this page", definitions(TERMS)),
  ];
}
