import { whole } from "@crosstrain/core";
import type { StudyCompute, StudyCondition, StudyResults, StudyStage } from "@crosstrain/results";
import { mean } from "d3-array";
import { type Column, folded, type Gallery, table } from "./components.ts";
import type { Page } from "./document.ts";
import { compact, distinct, duration } from "./format.ts";
import { type Content, html } from "./markup.ts";
import { differencesSection, studyOpening } from "./study-answer.ts";
import { curvesSection } from "./study-curves.ts";
import { evaluationsInOrder, scoreOf } from "./study-lookup.ts";
import { accuracySection, chosenFiguresSection, failuresSection } from "./study-scores.ts";
import { viewer, type ViewerGroup } from "./viewer.ts";

const COMPUTE: Column<{ compute: StudyCompute }>[] = [
  { head: "Steps", numeric: true, cell: ({ compute }) => whole(compute.steps) },
  { head: "Rollouts", numeric: true, cell: ({ compute }) => whole(compute.rollouts) },
  { head: "Tokens", numeric: true, cell: ({ compute }) => compact(compute.tokens) },
];

function trainingSection({ conditions, stages, seeds }: StudyResults): Content {
  if (conditions.length === 0) return undefined;
  const settings = stages.map(
    ({ label, kind, settings: values }) =>
      html`<h3>${label} (${kind})</h3>
        <pre>${JSON.stringify(values, null, 2)}</pre>`,
  );
  return [
    html`<p>
      What each condition took after its base, for one seed. Seeds: ${seeds.join(", ") || "none finished"}.
    </p>`,
    table<StudyCondition>(conditions, [
      { head: "Condition", cell: ({ name }) => name },
      { head: "Base", cell: ({ base }) => base },
      ...COMPUTE,
    ]),
    stages.length > 0 && [
      folded(
        "Stages",
        table<StudyStage>(stages, [
          { head: "Stage", cell: ({ label }) => label },
          { head: "Kind", cell: ({ kind }) => kind },
          { head: "Device", cell: ({ runs }) => distinct(runs.map(({ device }) => device)).join(", ") },
          ...COMPUTE,
          {
            head: "Time a seed",
            numeric: true,
            cell: ({ runs }) =>
              runs.length > 0 ? duration(mean(runs, (run) => run.wallSeconds)!) : undefined,
          },
        ]),
      ),
      folded("Settings", settings),
    ],
  ];
}

/** The answer's own rollouts come first. */
function rolloutGroups(results: StudyResults): ViewerGroup[] {
  const rank = ({ name }: { name: string }): number => (name === results.comparisons[0]?.treatment ? 0 : 1);
  const conditions = results.conditions.toSorted((a, b) => rank(a) - rank(b));
  return evaluationsInOrder(results).flatMap(({ name: evaluation, task }) =>
    conditions.map(({ name }) => ({
      label: `${name} on ${evaluation}`,
      examples: (scoreOf(results, name, evaluation)?.examples ?? []).map(
        ({ seed, prompt, groundTruth, completion, acc, reason }, i) => ({
          label: `${i + 1}. ${reason} (seed ${seed})`,
          task,
          prompt,
          groundTruth,
          completion,
          recorded: { acc, reason },
        }),
      ),
    })),
  );
}

export function studyPage(results: StudyResults, gallery: Gallery): Page {
  return {
    kind: "study",
    name: results.name,
    opening: studyOpening(results),
    sections: [
      { title: "Main figures", content: chosenFiguresSection(results, gallery) },
      { title: "Differences", content: differencesSection(results, gallery) },
      { title: "Every condition", content: accuracySection(results, gallery) },
      { title: "Learning curves", content: curvesSection(results, gallery) },
      { title: "Reasons for failure", content: failuresSection(results, gallery) },
      {
        title: "Rollouts",
        content: viewer(
          rolloutGroups(results),
          "These rollouts show different outcomes, and are no fair sample.",
        ),
      },
      { title: "Training", content: trainingSection(results) },
    ],
  };
}
