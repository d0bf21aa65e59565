/** A study's first screen: the question, the answer, each seed's effect and what to do next. */
import { counted, percent } from "@crosstrain/core";
import {
  amountOf,
  cautionsOf,
  contaminationNotes,
  guardsOf,
  howToSettle,
  intervalName,
  isBetter,
  isOpen,
  listed,
  measuredOf,
  nextStep,
  outcomeName,
  recommendationOf,
  seedsOfComparison,
  type StudyComparison,
  type StudyResults,
  unitOf,
  withUnit,
  stageWarnings,
} from "@crosstrain/results";
import { copyable, type Gallery, notices, table, tile, withDetail } from "./components.ts";
import { bandLegend, drawEffects } from "./effect-chart.ts";
import type { Figure } from "./figure.ts";
import {
  effectRange,
  effectText,
  outcomeMeaning,
  unitName,
  valueRange,
  valueText,
  verdictStyle,
} from "./format-effects.ts";
import { capitalised } from "./format.ts";
import { type Content, html, type Markup } from "./markup.ts";
import { INK } from "./palette.ts";
import {
  conditionOf,
  describeCondition,
  describeEvaluation,
  evaluationOf,
  MAX_DRAWN,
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
  const size = amountOf(Math.abs(difference.median), outcome);
  if (Number(size) === 0) return html`scored the same as`;
  const [verb, change] =
    unitOf(outcome) === "steps"
      ? ["took", `${size} ${difference.median > 0 ? "more" : "fewer"} steps`]
      : ["scored", `${withUnit(size, outcome)} ${difference.median > 0 ? "higher" : "lower"}`];
  return html`${verb} ${stressed(change, hasDirection(comparison))} than`;
}

function judgementOf(comparison: StudyComparison): string {
  const { verdict, tooFewSeeds, effect = 0, outcome } = comparison;
  const seeds = seedsOfComparison(comparison);
  if (tooFewSeeds) return `but ${counted(seeds, "seed")} ${seeds === 1 ? "is" : "are"} too few for a verdict`;
  if (verdict === "unclear") return "which cannot be told from noise";
  return verdict === "negligible"
    ? `which is less than the ${withUnit(amountOf(effect, outcome), outcome)} that matter`
    : "which is more than noise";
}

function spreadOf({ difference, outcome, tooFewSeeds }: StudyComparison): string {
  return tooFewSeeds && difference.bySeed.length > 0
    ? `by seed: ${listed(difference.bySeed.map(({ value }) => effectText(value, outcome)))}`
    : `${intervalName(difference).replace("interval", "confidence interval")}: ${effectRange(difference, outcome)}`;
}

export function answerSentence({ unfinished }: StudyResults, comparison: StudyComparison): Markup {
  const { treatment, control, evaluation, outcome } = comparison;
  const measure = outcome && outcome.kind !== "accuracy" && `in ${outcomeName(outcome)} `;
  return html`${unfinished && html`<strong>Not finished.</strong> `}In the median run, ${named(treatment)}
  ${changeOf(comparison)} ${named(control)} ${measure}on ${named(evaluation)} (${spreadOf(comparison)}),
  ${stressed(judgementOf(comparison), !hasDirection(comparison))}.`;
}

function seedsFigure(comparison: StudyComparison): Figure {
  const { difference, outcome, effect } = comparison;
  const { bySeed, median } = difference;
  const drawn = bySeed.slice(0, MAX_DRAWN);
  const ahead = bySeed.filter(({ value }) => value > 0).length;
  return {
    name: "seeds",
    title: `Each seed's effect on ${outcomeName(outcome)}, in ${unitName(outcome)}`,
    note: `A seed is one repeat of all the training. The effect is above zero in ${ahead} of ${bySeed.length}. The median carries its ${intervalName(difference)}.`,
    legend: bandLegend(effect),
    draw: (width) =>
      drawEffects(
        {
          columns: [
            ...drawn.map(({ seed, value }, x) => ({ x, label: String(seed), value, colour: INK })),
            {
              x: drawn.length * 1.1,
              label: "Median",
              value: median,
              interval: difference,
              colour: verdictStyle(comparison).colour,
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

function guardLine(comparison: StudyComparison): Markup {
  const { evaluation, difference, outcome, guard } = comparison;
  const state = { holds: "holds", fails: "fails", unclear: "is not shown to hold" }[guard!.verdict];
  return html`The guard ${named(evaluation)} ${state}. Its tolerance is
  ${withUnit(amountOf(guard!.tolerance, outcome), outcome)}, and the median run changes it by
  ${effectText(difference.median, outcome)} (${spreadOf(comparison)}).`;
}

/** The decision stands first and alone, and its reasons below it. */
function whatToDo(results: StudyResults, comparison: StudyComparison): Markup {
  const { recommendation: chosen } = results;
  const { sentences, lines } = recommendationOf(results);
  const guards = guardsOf(results);
  const open = [comparison, ...guards].find(isOpen);
  const step = chosen ? open && howToSettle(open, results) : nextStep(comparison, results);
  const [decision, ...reasons] = [...sentences, [step, results.unfinished].filter(Boolean).join(" ")];
  const trainedOn = chosen && conditionOf(results, chosen.condition)?.description;
  const details = [
    trainedOn && html`${named(chosen.condition)}: ${trainedOn}`,
    ...guards.map(guardLine),
    ...reasons,
  ];
  return html`<div class="next ${(chosen ? !chosen.recommended : open) && "withheld"}">
    <p><b>${decision}</b></p>
    <ul>
      ${details.map((detail) => detail && html`<li>${detail}</li>`)}
    </ul>
    ${lines.length > 0 && copyable(lines.join("\n"))}
  </div>`;
}

/** Each candidate beside the chosen one, so that the reader sees why a larger gain was passed over. */
function candidatesTable({ comparisons, recommendation }: StudyResults, answer: StudyComparison): Content {
  const rows = comparisons.filter(
    ({ guard, evaluation, outcome }) =>
      !guard && evaluation === answer.evaluation && outcomeName(outcome) === outcomeName(answer.outcome),
  );
  if (!recommendation || rows.length < 2) return undefined;
  const hasOneControl = rows.every(({ control }) => control === answer.control);
  const guardsFor = (row: StudyComparison): string[] =>
    comparisons.flatMap(({ guard, treatment, control, evaluation }) =>
      guard && treatment === row.treatment && control === row.control
        ? `${evaluation}: ${guard.verdict}`
        : [],
    );
  return table(rows, [
    {
      head: "Candidate",
      cell: ({ treatment, control }) =>
        hasOneControl ? treatment : withDetail(treatment, `against ${control}`),
    },
    {
      head: "Median difference",
      numeric: true,
      cell: (row) =>
        withDetail(withUnit(effectText(row.difference.median, row.outcome), row.outcome), spreadOf(row)),
    },
    { head: "Seeds", numeric: true, cell: (row) => String(seedsOfComparison(row)) },
    { head: "Verdict", cell: (row) => verdictStyle(row).label },
    { head: "Guards", cell: (row) => guardsFor(row).join(", ") || undefined },
  ]);
}

function sideTile(
  results: StudyResults,
  comparison: StudyComparison,
  side: "treatment" | "control",
): Content {
  const { [side]: name, evaluation, outcome, sides } = comparison;
  const score = scoreOf(results, name, evaluation);
  const own = score && measuredOf(score);
  const metric = evaluationOf(results, evaluation)?.metric;
  const isOwn = own && outcomeName(metric) === outcomeName(outcome);
  const details = [
    isOwn ? `the mean of ${counted(own.bySeed.length, "run")}` : `mean ${outcomeName(outcome)}`,
    own && !isOwn && `${outcomeName(metric)} ${valueText(own.mean, metric)}`,
    isOwn && own.confidence !== 0 && `the median's ${intervalName(own)} ${valueRange(own, metric)}`,
    score?.cutOff && `${percent(score.cutOff)} cut off`,
  ];
  const condition = conditionOf(results, name);
  // The decision above has the chosen candidate's own sentence.
  const isDescribed = condition?.description
    ? name !== results.recommendation?.condition
    : condition?.base !== undefined;
  return tile(
    name,
    valueText(isOwn ? own.mean : sides[side], outcome),
    details.filter(Boolean).join("; "),
    condition && isDescribed ? describeCondition(results, condition) : undefined,
  );
}

function tiles(results: StudyResults, comparison: StudyComparison): Markup {
  const { evaluation, paper, outcome } = comparison;
  const [baseline] = strongestBaselines(evaluationOf(results, evaluation));
  const rule =
    baseline && (outcome && outcome.kind !== "accuracy" ? `the accuracy of ${baseline.name}` : baseline.name);
  return html`<dl class="tiles">
    ${sideTile(results, comparison, "treatment")} ${sideTile(results, comparison, "control")}
    ${rule && tile("Best baseline", percent(baseline.accuracy), rule, baseline.description)}
    ${paper !== undefined && tile("The paper's difference", effectText(paper), "points, with no interval")}
  </dl>`;
}

export function cautions(results: StudyResults, comparison: StudyComparison): string[] {
  const { treatment, evaluation } = comparison;
  const [baseline] = strongestBaselines(evaluationOf(results, evaluation));
  const accuracy = scoreOf(results, treatment, evaluation)?.accuracy;
  const sentences = cautionsOf(comparison, results);
  if (baseline && accuracy && accuracy.low <= baseline.accuracy) {
    sentences.push(
      `${treatment} is not shown to beat the baseline ${baseline.name}, which scores ${percent(baseline.accuracy)} here.`,
    );
  }
  return sentences;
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
  const others = [...contaminationNotes(results), ...(results.notes ?? []), ...stageWarnings(results)];
  if (!comparison) {
    const size = `${counted(results.conditions.length, "condition")} on ${counted(results.seeds.length, "seed")}`;
    return html`${question}
      <h1 class="answer">These results hold ${size}, and no comparison between conditions.</h1>
      ${notices([results.unfinished ?? [], ...others].flat())}`;
  }
  const evaluation = evaluationOf(results, comparison.evaluation);
  return html`${question}
    <h1
      class="answer ${hasDirection(comparison) ? (isBetter(comparison) ? "higher" : "lower") : comparison.verdict}"
    >
      ${answerSentence(results, comparison)}
    </h1>
    ${whatToDo(results, comparison)} ${notices([...cautions(results, comparison), ...others])}
    ${tiles(results, comparison)}
    <p class="aside">
      ${evaluation && evaluation.problems > 0 && `${capitalised(outcomeName(evaluation.metric))} is measured on ${describeEvaluation(evaluation)}.`}
      ${evaluation?.description} ${outcomeMeaning(comparison.outcome)}
    </p>
    ${candidatesTable(results, comparison)}
    ${comparison.difference.bySeed.length > 0 && gallery.show(seedsFigure(comparison))}`;
}
