import {
  type Advice,
  type AdviceVerdict,
  type CandidateAdvice,
  SOLVABILITY_THRESHOLD_BASIS,
} from "@crosstrain/advisor";
import { counted, percent, whole } from "@crosstrain/core";
import { TRANSFER_REGIME_MEANINGS } from "@crosstrain/theory";
import { folded, type Gallery, notices, table, withDetail } from "./components.ts";
import type { Page } from "./document.ts";
import { estimateFigure } from "./estimate-chart.ts";
import type { Figure } from "./figure.ts";
import { percentRange } from "./format.ts";
import { type Content, html, type Markup } from "./markup.ts";
import { BLUE, FAINT, ORANGE } from "./palette.ts";
import { SHARE_AXIS } from "./row-chart.ts";
import { stackFigure } from "./stack-chart.ts";

const TRANSITIONS_LISTED = 200;

function badge(verdict: AdviceVerdict): Markup {
  return html`<span class="badge ${verdict}">${verdict}</span>`;
}

function headline({ target, candidates: [best] }: Advice): Markup {
  const goal = html`<span class="name">${target.task}</span>`;
  if (!best) return html`<h1 class="answer">There is no candidate to help ${goal}.</h1>`;
  const name = html`<span class="name">${best.task}</span>`;
  if (best.verdict === "helps") {
    const proviso = best.solvability.status === "unmeasured" && ", if it lies within the base model's reach";
    return html`<h1 class="answer higher">
      ${name} is <strong>predicted to help</strong> ${goal}${proviso}.
    </h1>`;
  }
  return best.verdict === "inconclusive"
    ? html`<h1 class="answer unclear">
        It is <strong>not yet clear</strong> whether ${name} will help ${goal}.
      </h1>`
    : html`<h1 class="answer lower"><strong>No candidate</strong> is predicted to help ${goal}.</h1>`;
}

function passRate({ solvability }: CandidateAdvice): { mean: number; low: number; high: number } | undefined {
  if (solvability.status === "unmeasured") return undefined;
  return { mean: solvability.passAt1, low: solvability.interval[0], high: solvability.interval[1] };
}

function ranking({ candidates }: Advice): Markup {
  return table(candidates, [
    { head: "Candidate", cell: ({ task, reason }) => withDetail(task, reason) },
    { head: "Verdict", cell: ({ verdict }) => badge(verdict) },
    {
      head: "Shared steps",
      numeric: true,
      cell: ({ subSkills: { shared, missing } }) => `${shared.length} of ${shared.length + missing.length}`,
    },
    { head: "Coverage added", numeric: true, cell: ({ coverage }) => percent(coverage.candidateOnly.share) },
    {
      head: "Base pass@1",
      numeric: true,
      cell: (candidate) => {
        const rate = passRate(candidate);
        return rate ? withDetail(percent(rate.mean), percentRange(rate)) : "unmeasured";
      },
    },
  ]);
}

function coverageFigure({ target, candidates }: Advice): Figure {
  return stackFigure({
    ...SHARE_AXIS,
    name: "coverage",
    title: `How much of a ${target.task} solution the training data covers`,
    note: "A transition is a pair of neighbouring steps.",
    heads: ["Added", "Regime"],
    axisLabel: "Share of the transitions in reference solutions",
    parts: [
      { label: "The target's own data", colour: ORANGE },
      { label: "Only the candidate", colour: BLUE },
      { label: "Neither", colour: FAINT },
    ],
    rows: candidates.map(({ task, coverage }) => ({
      label: task,
      value: percent(coverage.candidateOnly.share),
      details: [coverage.regime],
      amounts: [coverage.target.share, coverage.candidateOnly.share, coverage.neither.share],
    })),
  });
}

function solvabilitySection({ candidates, threshold }: Advice, gallery: Gallery): Content {
  if (!candidates.some(passRate)) {
    return html`<p>
      Unmeasured. Give <code>crosstrain advise</code> rollouts of the base model, to hold its pass@1 against
      the threshold of ${percent(threshold)}. ${SOLVABILITY_THRESHOLD_BASIS}
    </p>`;
  }
  return gallery.show(
    estimateFigure({
      ...SHARE_AXIS,
      name: "solvability",
      title: "How often the base model solves each candidate",
      note: SOLVABILITY_THRESHOLD_BASIS,
      shape: "bar",
      intervalLabel: "95% interval",
      axisLabel: "pass@1",
      heads: ["pass@1", "95% interval"],
      rows: candidates.map((candidate) => {
        const estimate = passRate(candidate);
        return {
          label: candidate.task,
          value: estimate ? percent(estimate.mean) : "unmeasured",
          details: [estimate && percentRange(estimate)],
          colour: BLUE,
          estimate,
          references: [{ name: "Threshold", value: threshold }],
        };
      }),
    }),
  );
}

function chips(labels: readonly string[]): Content {
  return labels.length === 0 ? "None." : labels.map((label) => html`<code class="chip">${label}</code> `);
}

function transitionList(title: string, { transitions }: CandidateAdvice["coverage"]["neither"]): Content {
  const cut = transitions.length > TRANSITIONS_LISTED;
  return (
    transitions.length > 0 &&
    folded(`${title}: ${counted(transitions.length, "transition")}`, [
      cut && html`<p class="aside">The ${TRANSITIONS_LISTED} commonest.</p>`,
      table(transitions.slice(0, TRANSITIONS_LISTED), [
        { head: "Transition", cell: ({ from, to }) => html`<code>${from}</code> → <code>${to}</code>` },
        { head: "Times in the references", numeric: true, cell: ({ count }) => whole(count) },
      ]),
    ])
  );
}

function describeSolvability({ solvability }: CandidateAdvice): string {
  if (solvability.status === "unmeasured") return "Unmeasured.";
  const { passAt1, rollouts, problems, gradientShare } = solvability;
  const signal =
    gradientShare === null
      ? "No problem was tried twice, so the share of groups that carry a gradient is unknown."
      : `${percent(gradientShare)} of rollout groups carry a gradient.`;
  return `pass@1 is ${percent(passAt1)}, from ${counted(rollouts, "rollout")} of ${counted(problems, "problem")}. ${signal}`;
}

function evidence(candidate: CandidateAdvice): Markup {
  const { task, verdict, subSkills, coverage, trainingExamples } = candidate;
  const { targetAlone, withCandidate } = coverage.longestUncoveredRun;
  return html`<article class="card">
    <h3>${task} ${badge(verdict)}</h3>
    <dl class="facts">
      <dt>Data</dt>
      <dd>${counted(trainingExamples, "training example")}.</dd>
      <dt>Shared steps</dt>
      <dd>${chips(subSkills.shared)}</dd>
      <dt>Missing steps</dt>
      <dd>${chips(subSkills.missing)}</dd>
      <dt>Regime</dt>
      <dd><b>${coverage.regime}.</b> ${TRANSFER_REGIME_MEANINGS[coverage.regime]}</dd>
      <dt>Longest uncovered run</dt>
      <dd>${counted(targetAlone, "transition")} without it, ${whole(withCandidate)} with it.</dd>
      <dt>Solvability</dt>
      <dd>${describeSolvability(candidate)}</dd>
    </dl>
    ${transitionList("Covered only by this candidate", coverage.candidateOnly)}
    ${transitionList("Covered by neither", coverage.neither)}
    ${transitionList("Covered by the target's own data", coverage.target)}
  </article>`;
}

export function advicePage(advice: Advice, gallery: Gallery): Page {
  const { target, candidates, warnings } = advice;
  return {
    kind: "advice",
    name: target.task,
    opening: html`${headline(advice)}
      <p class="aside">
        A prediction from the data, by the paper's three criteria; only a study measures the effect. The
        target's ${counted(target.references, "reference solution")} take
        ${counted(target.transitions, "distinct transition")}, and its own
        ${counted(target.trainingExamples, "training example")} cover ${whole(target.coveredTransitions)} of
        them.
      </p>
      ${notices(warnings)}`,
    sections:
      candidates.length === 0
        ? []
        : [
            { title: "Ranking", content: ranking(advice) },
            { title: "Coverage", content: gallery.show(coverageFigure(advice)) },
            { title: "Solvability", content: solvabilitySection(advice, gallery) },
            { title: "Evidence", content: candidates.map(evidence) },
          ],
  };
}
