import { whole } from "@crosstrain/core";
import { TRAINING_MIXES, TRANSFER_REGIME_MEANINGS } from "@crosstrain/theory";
import { type Gallery, table } from "./components.ts";
import type { Page } from "./document.ts";
import { html } from "./markup.ts";
import { convergenceFigure, describeGraph, powerOfTen, regimesFigure } from "./theory-figures.ts";
import type { DrawnTheory } from "./theory-schema.ts";

const MIXES = { joint: "A + B", target: "B alone", auxiliary: "A alone" };

/** From the logarithm, since the probability itself may be too small for a float. */
function chance(logarithm: number): string {
  if (logarithm > Math.log(0.001)) return Math.exp(logarithm).toPrecision(3);
  const exponent = Math.floor(logarithm / Math.LN10);
  const [digits, carry] = (10 ** (logarithm / Math.LN10 - exponent)).toExponential(2).split("e");
  return `${digits}\u00a0×\u00a0${powerOfTen(exponent + Number(carry))}`;
}

export function theoryPage(result: DrawnTheory, gallery: Gallery): Page {
  const { graph, regime, logSuccess, trained, sampled, coveredSteps, log10Gain } = result;
  return {
    kind: "theory",
    name: `regime: ${regime}`,
    opening: html`<h1 class="answer ${log10Gain > 0 ? "higher" : log10Gain < 0 ? "lower" : "unclear"}">
        The learner solves B with probability <strong>${chance(logSuccess.joint)}</strong> after training on A
        + B, and ${chance(logSuccess.target)} after B alone.
      </h1>
      <p><b>The regime is ${regime}.</b> ${TRANSFER_REGIME_MEANINGS[regime]}</p>
      <p class="aside">
        A regime names how the training data of A and of B cover B's path. ${describeGraph(graph)}
      </p>`,
    sections: [
      {
        title: "Success",
        content: table(TRAINING_MIXES, [
          { head: "Trained on", cell: (mix) => MIXES[mix] },
          {
            head: "Steps covered",
            numeric: true,
            cell: (mix) => `${whole(coveredSteps[mix])} of ${whole(graph.pathB)}`,
          },
          { head: "Closed form", numeric: true, cell: (mix) => chance(logSuccess[mix]) },
          { head: "Trained kernel", numeric: true, cell: (mix) => chance(trained.logSuccess[mix]) },
          {
            head: "Sampled rollouts",
            numeric: true,
            cell: (mix) => `${whole(sampled[mix].successes)} of ${whole(sampled[mix].rollouts)}`,
          },
        ]),
      },
      { title: "Regimes", content: gallery.show(regimesFigure(result)) },
      { title: "Convergence", content: gallery.show(convergenceFigure(result)) },
    ],
  };
}
