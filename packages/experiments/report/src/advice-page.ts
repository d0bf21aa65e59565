import {
  type Advice,
  type AdviceVerdict,
  type CandidateAdvice,
  labelRecordOf,
  shippedMatrix,
  SOLVABILITY_THRESHOLD_BASIS,
  varietyInWords,
} from "@crosstrain/advisor";
import { counted, percent, whole } from "@crosstrain/core";
import { TRANSFER_REGIME_MEANINGS } from "@crosstrain/theory";
import { definitions, folded, type Gallery, notices, table, withDetail } from "./components.ts";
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
  if (best.verdict === "meets-criteria") {
    const proviso = best.solvability.status === "unmeasured" && ", if it lies within the base model's reach";
    return html`<h1 class="answer higher">
      ${name} <strong>meets the paper's criteria</strong> for ${goal}${proviso}. Only a study shows the
      effect.
    </h1>`;
  }
  return best.verdict === "inconclusive"
    ? html`<h1 class="answer unclear">
        It is <strong>not yet clear</strong> whether ${name} meets the paper's criteria for ${goal}.
      </h1>`
    : html`<h1 class="answer lower">
        <strong>No candidate</strong> meets the paper's criteria for ${goal}.
      </h1>`;
}

function passRate({ solvability }: CandidateAdvice): { mean: number; low: number; high: number } | undefined {
  if (solvability.status === "unmeasured") return undefined;
  return { mean: solvability.passAt1, low: solvability.interval[0], high: solvability.interval[1] };
}

function cutOffShare({ solvability }: CandidateAdvice): string | undefined {
  return solvability.status === "measured" && solvability.cutOff
    ? percent(solvability.cutOff.share)
    : undefined;
}

function ranking({ target, candidates }: Advice): Content {
  const key = html`<p class="aside">
    Two columns count different things. “Kinds of step shared” counts how many of the kinds of step in
    solutions of ${target.task} the candidate also takes. “Transitions added” is the share of those solutions'
    transitions, or pairs of neighbouring steps, that only the candidate's data shows. Each counts as often as
    it occurs.
  </p>`;
  const ranked = table(candidates, [
    { head: "Candidate", cell: ({ task, reason }) => withDetail(task, reason) },
    { head: "Verdict", cell: ({ verdict }) => badge(verdict) },
    {
      head: "Kinds of step shared",
      numeric: true,
      cell: ({ unlabelled, subSkills: { shared, missing } }) =>
        unlabelled ? "no labels" : `${shared.length} of ${shared.length + missing.length}`,
    },
    {
      head: "Transitions added",
      numeric: true,
      cell: ({ unlabelled, coverage }) => (unlabelled ? "no labels" : percent(coverage.candidateOnly.share)),
    },
    {
      head: "Base pass@1",
      numeric: true,
      cell: (candidate) => {
        const rate = passRate(candidate);
        return rate ? withDetail(percent(rate.mean), percentRange(rate)) : "unmeasured";
      },
    },
    { head: "Cut off", numeric: true, cell: cutOffShare },
  ]);
  return [ranked, key];
}

function coverageFigure({ target }: Advice, candidates: CandidateAdvice[]): Figure {
  return stackFigure({
    ...SHARE_AXIS,
    name: "coverage",
    title: `How much the training data covers of the solutions of ${target.task}`,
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
      heads: ["pass@1", "95% interval", "Cut off"],
      rows: candidates.map((candidate) => {
        const estimate = passRate(candidate);
        return {
          label: candidate.task,
          value: estimate ? percent(estimate.mean) : "unmeasured",
          details: [estimate && percentRange(estimate), cutOffShare(candidate)],
          colour: BLUE,
          mean: estimate?.mean,
          interval: estimate,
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
  const { passAt1, rollouts, problems, gradientShare, cutOff } = solvability;
  const signal =
    gradientShare === null
      ? "No problem was tried twice, so the share of groups that carry a gradient is unknown."
      : `${percent(gradientShare)} of rollout groups carry a gradient.`;
  const stopped = cutOff ? ` ${percent(cutOff.share)} of rollouts were cut off at the token limit.` : "";
  return `pass@1 is ${percent(passAt1)}, from ${counted(rollouts, "rollout")} of ${counted(problems, "problem")}. ${signal}${stopped}`;
}

function stepFacts(candidate: CandidateAdvice): [string, Content][] {
  const { unlabelled, subSkills, coverage } = candidate;
  if (unlabelled)
    return [["Steps", "It or the target has no step labels, so shared steps and coverage are unknown."]];
  const { targetAlone, withCandidate } = coverage.longestUncoveredRun;
  return [
    ["Shared steps", chips(subSkills.shared)],
    ["Missing steps", chips(subSkills.missing)],
    ["Regime", html`<b>${coverage.regime}.</b> ${TRANSFER_REGIME_MEANINGS[coverage.regime]}`],
    [
      "Longest uncovered run",
      `${counted(targetAlone, "transition")} without it, ${whole(withCandidate)} with it.`,
    ],
    ["Variety", varietyInWords(candidate) ?? "Not counted."],
  ];
}

function evidence(candidate: CandidateAdvice): Markup {
  const { task, verdict, coverage, trainingExamples } = candidate;
  return html`<article class="card">
    <h3>${task} ${badge(verdict)}</h3>
    ${definitions([
      ["Data", `${counted(trainingExamples, "training example")}.`],
      ...stepFacts(candidate),
      ["Solvability", describeSolvability(candidate)],
    ])}
    ${transitionList("Covered only by this candidate", coverage.candidateOnly)}
    ${transitionList("Covered by neither", coverage.neither)}
    ${transitionList("Covered by the target's own data", coverage.target)}
  </article>`;
}

export function advicePage(advice: Advice, gallery: Gallery): Page {
  const { target, candidates, warnings } = advice;
  const labelled = candidates.filter(({ unlabelled }) => !unlabelled);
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
      <p class="aside">${labelRecordOf(shippedMatrix()).join(" ")}</p>
      ${notices(warnings)}`,
    sections:
      candidates.length === 0
        ? []
        : [
            { title: "Ranking", content: ranking(advice) },
            {
              title: "Coverage",
              content: labelled.length > 0 && gallery.show(coverageFigure(advice, labelled)),
            },
            { title: "Solvability", content: solvabilitySection(advice, gallery) },
            { title: "Evidence", content: candidates.map(evidence) },
          ],
  };
}
