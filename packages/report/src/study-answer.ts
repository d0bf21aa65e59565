/** A study's first screen: the question, the answer, each seed's effect and what to do next. */
import { counted, percent } from "@crosstrain/core";
import {
  amountOf,
  cautionsOf,
  nextStep,
  outcomeName,
  recommendationOf,
  steadyInterval,
  type StudyComparison,
  type StudyResults,
  unitOf,
  verdictInterval,
} from "@crosstrain/results";
import { copyable, type Gallery, notices, tile } from "./components.ts";
import { bandLegend, drawEffects } from "./effect-chart.ts";
import type { Figure } from "./figure.ts";
import { effectRange, effectText, outcomeMeaning, unitName, VERDICTS } from "./format-effects.ts";
import { distinct, percentRange } from "./format.ts";
import { type Content, html, type Markup } from "./markup.ts";
import { INK } from "./palette.ts";
import {
  conditionOf,
  describeCondition,
  describeEvaluation,
  evaluationOf,
  intervalLabel,
  scoreOf,
  strongestBaselines,
} from "./study-lookup.ts";

const named = (name: string): Markup => html`<span class="name">${name}</span>`;

/** Where the verdict names no direction, it is the answer, and the size is only a detail. */
const hasDirection = ({ verdict }: StudyComparison): boolean => verdict === "higher" || verdict === "lower";

const stressed = (text: string, isStressed: boolean): Markup =>
  isStressed ? html`<strong>${text}</strong>` : html`${text}`;

function changeOf(comparison: StudyComparison): Markup {
  const { difference, outcome } = comparison;
  const size = amountOf(Math.abs(difference.mean), outcome);
  if (size === "0.0") return html`scored the same as`;
  const [verb, change] =
    unitOf(outcome) === "steps"
      ? ["took", `${size} ${difference.mean > 0 ? "more" : "fewer"} steps`]
      : ["scored", `${size} points ${difference.mean > 0 ? "higher" : "lower"}`];
  return html`${verb} ${stressed(change, hasDirection(comparison))} than`;
}

function judgementOf({ verdict, difference, effect = 0, outcome }: StudyComparison): string {
  if (verdict === "unclear") return "which cannot be told from noise";
  if (verdict === "negligible") {
    return `which is less than the ${amountOf(effect, outcome)} ${unitOf(outcome)} that matter`;
  }
  return difference.counts === "problems"
    ? "which is more than the choice of problems explains, on one seed"
    : "which is more than noise";
}

export function answerSentence(results: StudyResults, comparison: StudyComparison): Markup {
  const { treatment, control, evaluation, outcome } = comparison;
  const measure = outcome && outcome.kind !== "accuracy" && `in ${outcomeName(outcome)} `;
  return html`${named(treatment)} ${changeOf(comparison)} ${named(control)} ${measure}on ${named(evaluation)}
  (${intervalLabel(results)}: ${effectRange(verdictInterval(comparison), outcome)}),
  ${stressed(judgementOf(comparison), !hasDirection(comparison))}.`;
}

function seedsFigure(results: StudyResults, comparison: StudyComparison): Figure {
  const { difference, outcome, effect, verdict } = comparison;
  const { bySeed, mean } = difference;
  const ahead = bySeed.filter(({ value }) => value > 0).length;
  return {
    name: "seeds",
    title: `Each seed's effect on ${outcomeName(outcome)}, in ${unitName(outcome)}`,
    note: `A seed is one repeat of all the training. The effect is above zero in ${ahead} of ${bySeed.length}. The mean carries its ${intervalLabel(results)}.`,
    legend: bandLegend(effect),
    draw: (width) =>
      drawEffects(
        {
          columns: [
            ...bySeed.map(({ seed, value }, x) => ({ x, label: String(seed), value, colour: INK })),
            {
              x: bySeed.length * 1.1,
              label: "Mean",
              value: mean,
              interval: verdictInterval(comparison),
              colour: VERDICTS[verdict].colour,
              isMain: true,
            },
          ],
          outcome,
          effect,
          axisLabel: "Seed",
          height: 180,
        },
        width,
      ),
  };
}

function whatToDo(results: StudyResults, comparison: StudyComparison): Markup {
  const sweep = results.sweeps?.find(({ confirmation }) => confirmation === comparison.name);
  const { sentence, recipe } = (sweep && recommendationOf(sweep, results)) ?? {};
  const isFinal = comparison.verdict !== "unclear" && comparison.difference.counts !== "problems";
  return html`<div class="next">
    <p><b>What to do next.</b> ${sentence} ${!(sweep && isFinal) && nextStep(comparison, results)}</p>
    ${recipe && copyable(recipe)}
  </div>`;
}

function sideTile(
  results: StudyResults,
  comparison: StudyComparison,
  side: "treatment" | "control",
): Content {
  const { [side]: name, evaluation, outcome, sides } = comparison;
  const score = scoreOf(results, name, evaluation);
  if (!score) return undefined;
  const { accuracy, cutOff } = score;
  const [value, detail] = sides
    ? [
        unitOf(outcome) === "steps" ? amountOf(sides[side], outcome) : percent(sides[side]),
        `${outcomeName(outcome)}; accuracy ${percent(accuracy.mean)}`,
      ]
    : [percent(accuracy.mean), `${intervalLabel(results)} ${percentRange(steadyInterval(accuracy))}`];
  return tile(
    name,
    value,
    cutOff === undefined ? detail : `${detail}; ${percent(cutOff)} cut off`,
    describeCondition(results, conditionOf(results, name)!),
  );
}

function tiles(results: StudyResults, comparison: StudyComparison): Markup {
  const { evaluation, paper, sides } = comparison;
  const [baseline] = strongestBaselines(evaluationOf(results, evaluation));
  const rule = baseline && (sides ? `the accuracy of ${baseline.name}` : baseline.name);
  return html`<dl class="tiles">
    ${sideTile(results, comparison, "treatment")} ${sideTile(results, comparison, "control")}
    ${rule && tile("Best no-skill rule", percent(baseline.accuracy), rule, baseline.description)}
    ${paper !== undefined && tile("The paper's difference", effectText(paper), "points, with no interval")}
  </dl>`;
}

export function cautions(results: StudyResults, comparison: StudyComparison): string[] {
  const { treatment, evaluation } = comparison;
  const [baseline] = strongestBaselines(evaluationOf(results, evaluation));
  const accuracy = scoreOf(results, treatment, evaluation)?.accuracy;
  const sentences = cautionsOf(comparison, results);
  if (baseline && accuracy && steadyInterval(accuracy).low <= baseline.accuracy) {
    sentences.push(
      `${treatment} is not shown to beat the no-skill rule ${baseline.name}, which scores ${percent(baseline.accuracy)} here.`,
    );
  }
  return sentences;
}

function stageWarnings({ stages }: StudyResults): string[] {
  return stages.flatMap(({ label, runs }) =>
    distinct(runs.flatMap(({ warnings }) => warnings)).map((warning) => {
      const seeds = runs.filter(({ warnings }) => warnings.includes(warning)).map(({ seed }) => seed);
      return `${label}, seed${seeds.length > 1 ? "s" : ""} ${seeds.join(", ")}: ${warning}`;
    }),
  );
}

export function questionOf({ question, comparisons: [first] }: StudyResults): string | undefined {
  return (
    question ?? (first && `Does ${first.treatment} do better than ${first.control} on ${first.evaluation}?`)
  );
}

export function studyOpening(results: StudyResults, gallery: Gallery): Markup {
  const [comparison] = results.comparisons;
  const asked = questionOf(results);
  const question = asked && html`<p class="question">${asked}</p>`;
  if (!comparison) {
    const size = `${counted(results.conditions.length, "condition")} on ${counted(results.seeds.length, "seed")}`;
    return html`${question}
      <h1 class="answer">These results hold ${size}, and no comparison between conditions.</h1>
      ${notices(stageWarnings(results))}`;
  }
  const evaluation = evaluationOf(results, comparison.evaluation);
  return html`${question}
    <h1 class="answer ${comparison.verdict}">${answerSentence(results, comparison)}</h1>
    ${gallery.show(seedsFigure(results, comparison))} ${whatToDo(results, comparison)}
    ${notices([...cautions(results, comparison), ...stageWarnings(results)])}
    <p class="aside">
      ${evaluation && `Accuracy is measured on ${describeEvaluation(evaluation)}.`} ${evaluation?.description}
      ${outcomeMeaning(comparison.outcome)}
    </p>
    ${tiles(results, comparison)}`;
}
