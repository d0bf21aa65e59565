import type { Catalog } from "@crosstrain/catalog";
import { whole } from "@crosstrain/core";
import type { StudyCompute, StudyCondition, StudyResults, StudyStage } from "@crosstrain/results";
import { mean } from "d3-array";
import { type Column, folded, type Gallery, table } from "./components.ts";
import type { Page } from "./document.ts";
import { compact, distinct, duration } from "./format.ts";
import { type Content, html } from "./markup.ts";
import { mixSections } from "./mix-sections.ts";
import { pageTasks } from "./page-tasks.ts";
import { studyOpening } from "./study-answer.ts";
import { contaminationSection } from "./study-contamination.ts";
import { curvesSection } from "./study-curves.ts";
import { differencesSection } from "./study-differences.ts";
import { difficultySection } from "./study-difficulty.ts";
import { failuresSection } from "./study-failures.ts";
import { evaluationsInOrder, scoreOf } from "./study-lookup.ts";
import { namesSection, withBaselineMeanings } from "./study-names.ts";
import { probesSection } from "./study-probes.ts";
import { scoresSection, chosenFiguresSection } from "./study-scores.ts";
import { sweepsSection } from "./study-sweeps.ts";
import { viewer, type ViewerGroup } from "./viewer.ts";

const COMPUTE: Column<{ compute: StudyCompute }>[] = [
  {
    head: "Steps",
    numeric: true,
    cell: ({ compute }) => (compute.steps > 0 ? whole(compute.steps) : undefined),
  },
  {
    head: "Rollouts",
    numeric: true,
    cell: ({ compute }) => (compute.rollouts > 0 ? whole(compute.rollouts) : undefined),
  },
  {
    head: "Tokens",
    numeric: true,
    cell: ({ compute }) => (compute.tokens > 0 ? compact(compute.tokens) : undefined),
  },
];

function trainingSection({ conditions, stages, seeds }: StudyResults): Content {
  if (stages.length === 0) return undefined;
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
    [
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
  return evaluationsInOrder(results).flatMap(({ name: evaluation, task = "", scorer }) =>
    conditions.map(({ name }) => ({
      label: `${name} on ${evaluation}`,
      examples: (scoreOf(results, name, evaluation)?.examples ?? []).map(
        ({ seed, prompt, groundTruth, completion, acc, reason, at }, i) => ({
          label: `${i + 1}. ${acc === 1 ? "Solved" : "Not solved"}: ${reason} (seed ${seed})`,
          task: scorer ?? task,
          prompt,
          groundTruth,
          completion,
          recorded: { acc, reason, at },
        }),
      ),
    })),
  );
}

export async function studyPage(given: StudyResults, gallery: Gallery, catalog: Catalog): Promise<Page> {
  const results = withBaselineMeanings(given, catalog);
  const ids = distinct(evaluationsInOrder(results).flatMap(({ task, scorer }) => scorer ?? task ?? []));
  const tasks = await pageTasks(ids, results.plugins, catalog);
  const introduction = "These rollouts show different outcomes, and are no fair sample.";
  return {
    kind: "study",
    name: results.name,
    scripts: ids.length > 0 ? tasks.scripts : undefined,
    notes: tasks.notes,
    opening: studyOpening(results, gallery),
    sections: [
      ...mixSections(results, gallery),
      {
        title: results.sweeps?.every(({ key }) => key === "share") ? "How much to add" : "Sweeps",
        content: sweepsSection(results, gallery),
      },
      { title: "What the names mean", content: namesSection(results) },
      { title: "Main figures", content: chosenFiguresSection(results, gallery) },
      { title: "Differences", content: differencesSection(results, gallery) },
      { title: "Every condition", content: scoresSection(results, gallery) },
      { title: "Contamination", content: contaminationSection(results) },
      { title: "Difficulty", content: difficultySection(results, gallery) },
      { title: "Backtracking", content: probesSection(results, gallery) },
      { title: "Learning curves", content: curvesSection(results, gallery) },
      { title: "Reasons for failure", content: failuresSection(results, gallery, catalog.reasons) },
      {
        title: "Rollouts",
        content: ids.length > 0 ? viewer(rolloutGroups(results), introduction, tasks) : undefined,
      },
      { title: "Training", content: trainingSection(results) },
    ],
  };
}
