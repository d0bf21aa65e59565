/** What the study's own names mean, and the page's terms. */
import type { Catalog } from "@crosstrain/catalog";
import type { StudyResults } from "@crosstrain/results";
import { definitions, folded } from "./components.ts";
import { capitalised, groupBy } from "./format.ts";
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
    "Median run",
    "The run in the middle: half of all seeds would give more, and half less. Verdicts are about it.",
  ],
  [
    "95% interval",
    "The confidence interval of the median run. Fewer than six seeds give one of less than 95%.",
  ],
  ["Collapse", "A run whose training fails, so that it scores far worse than the other seeds."],
  ["Guard", "An evaluation that must not get worse by more than a tolerance."],
  ["Cut off", "The share of rollouts that were stopped at the token limit. Most of those count as failures."],
];

/** Results that do not say what a rule does get the sentence that its task gives. */
export function withBaselineMeanings(results: StudyResults, catalog: Catalog): StudyResults {
  const evaluations = results.evaluations.map((evaluation) => ({
    ...evaluation,
    baselines: evaluation.baselines.map((baseline) => ({
      ...baseline,
      description: baseline.description ?? baselineMeaning(catalog, evaluation.task ?? "", baseline.name),
    })),
  }));
  return { ...results, evaluations };
}

function searchNote({ contamination }: StudyResults): string {
  if (!contamination) return "The training rows were not searched for them.";
  return contamination.only
    ? "Your own program measured them."
    : "Training rows that match them were removed.";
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
    conditions.some(({ base, description }) => base ?? description) && [
      html`<h3>Conditions <small>Each is one way to train a model.</small></h3>`,
      definitions(conditions.map((condition) => [condition.name, describeCondition(results, condition)])),
    ],
    html`<h3>
      Evaluations
      <small>Each is a set of problems. ${searchNote(results)}</small>
    </h3>`,
    definitions(
      evaluations.map((each) => [
        each.name,
        `${each.description ?? ""} ${capitalised(describeEvaluation(each))}.`,
      ]),
    ),
    rules.length > 0 && [
      html`<h3>
        Baselines <small>Each answers without learning. A model shows skill only beyond them.</small>
      </h3>`,
      definitions(rules),
    ],
    folded("The terms of this page", definitions(TERMS)),
  ];
}
