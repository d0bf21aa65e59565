import {
  confirmingCommand,
  nextStepInWords,
  predictionInWords,
  type ProbeAdvice,
  type ProbeVerdict,
} from "@crosstrain/advisor";
import { counted, percent } from "@crosstrain/core";
import { copyable, type Gallery, notices, table, withDetail } from "./components.ts";
import type { Page } from "./document.ts";
import { estimateFigure } from "./estimate-chart.ts";
import type { Figure } from "./figure.ts";
import { effectDomain, effectRange, effectText, effectTick } from "./format-effects.ts";
import { percentRange } from "./format.ts";
import { type Content, html, type Markup } from "./markup.ts";
import { BLUE, GREY, VERMILION } from "./palette.ts";

const COLOURS: Record<ProbeVerdict, string> = { helps: BLUE, hurts: VERMILION, "cannot-tell": GREY };

function headline({ target, candidates }: ProbeAdvice): Markup {
  const best = candidates[0]!;
  const [goal, name] = [target.task, best.task].map((task) => html`<span class="name">${task}</span>`);
  switch (best.verdict) {
    case "helps":
      return html`<h1 class="answer higher">
        ${name} is <strong>predicted to help</strong> ${goal}, by ${effectText(best.change.mean)} points.
      </h1>`;
    case "hurts":
      return html`<h1 class="answer lower"><strong>No candidate</strong> is predicted to help ${goal}.</h1>`;
    case "cannot-tell":
      return html`<h1 class="answer unclear">
        The probe <strong>cannot tell</strong> whether ${name}, its first choice, will help ${goal}.
      </h1>`;
  }
}

function changeFigure({ target, candidates }: ProbeAdvice): Figure {
  return estimateFigure({
    name: "expected-change",
    title: `The expected change in accuracy on ${target.task}`,
    shape: "dot",
    intervalLabel: "95% interval",
    axisLabel: "Percentage points",
    domain: effectDomain(candidates.flatMap(({ change }) => [change.low, change.high])),
    tickFormat: effectTick(),
    heads: ["Change", "95% interval", "Verdict"],
    rows: candidates.map(({ task, change, verdict }) => ({
      label: task,
      value: effectText(change.mean),
      details: [effectRange(change), verdict.replace("-", " ")],
      colour: COLOURS[verdict],
      mean: change.mean,
      interval: change,
    })),
  });
}

function readings({ target, candidates }: ProbeAdvice): Content {
  const rows = [
    { name: html`${target.task} alone`, side: candidates[0]!.reading.alone, solvability: undefined },
    ...candidates.map(({ task, reason, reading, solvability }) => ({
      name: withDetail(`With ${task}`, reason),
      side: reading.mixed,
      solvability,
    })),
  ];
  return [
    html`<p>
      Each short run was measured on ${counted(target.problems, "validation problem")} of ${target.task}.
    </p>`,
    table(rows, [
      { head: "Trained on", cell: ({ name }) => name },
      { head: "Accuracy", numeric: true, cell: ({ side }) => percent(side.accuracy) },
      { head: "Loss, in nats a solution", numeric: true, cell: ({ side }) => side.loss?.toFixed(2) },
      {
        head: "The model's pass@1 on the candidate",
        numeric: true,
        cell: ({ solvability: rate }) => rate && withDetail(percent(rate.mean), percentRange(rate)),
      },
    ]),
  ];
}

export function probePage(advice: ProbeAdvice, gallery: Gallery): Page {
  return {
    kind: "advice",
    name: advice.target.task,
    opening: html`${headline(advice)}
      <p class="aside">${predictionInWords(advice)}</p>
      ${notices(advice.warnings)} ${gallery.show(changeFigure(advice))}`,
    sections: [
      { title: "How far to trust it", content: html`<p>${advice.record.join(" ")}</p>` },
      {
        title: "Confirm it",
        content: [
          html`<p>${nextStepInWords(advice)} This command goes on to a verdict.</p>`,
          copyable(confirmingCommand(advice)),
        ],
      },
      { title: "What the probe saw", content: readings(advice) },
    ],
  };
}
