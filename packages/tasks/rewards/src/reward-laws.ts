/** The laws that a reward must keep, whoever made its problems. */
import { DEFAULT_TERMINATION_BONUS, messageOf, quote, type Scorer } from "@crosstrain/core";
import { isTraceScorer } from "@crosstrain/dfs";
import { answerOf, type Example } from "./examples.ts";

export interface LawResult {
  law:
    | "generates"
    | "solutions"
    | "scale"
    | "repeatable"
    | "near_miss"
    | "spellings"
    | "seed"
    | "reads_back"
    | "any_text";
  holds: boolean;
  /** A sentence: what was measured, or the first case that broke the law. */
  finding: string;
}

/** `breach` says how one example breaks the law, if it does. `allowed` is the share that may. */
export function lawOver<E>(
  law: LawResult["law"],
  examples: readonly E[],
  kept: string,
  breach: (example: E, index: number) => string | undefined,
  allowed = 0,
): LawResult {
  const breaches = examples.flatMap((example, index) => {
    try {
      return breach(example, index) ?? [];
    } catch (error) {
      // The laws on solutions and on odd text report a scorer that throws on them.
      const isReported = ["scale", "repeatable", "near_miss"].includes(law);
      return isReported ? [] : `it threw: ${messageOf(error)}`;
    }
  });
  if (breaches.length <= allowed * examples.length) return { law, holds: true, finding: kept };
  return {
    law,
    holds: false,
    finding: `In ${breaches.length} of ${examples.length} problems ${breaches[0]}`,
  };
}

export function solutionsLaw(scorer: Scorer, examples: readonly Example[], allowed = 0): LawResult {
  const breach = ({ truth, solution }: Example): string | undefined => {
    const short = [{}, { strict: true }, { lenient: true }]
      .map((mode) => scorer.score(truth, solution, mode))
      .find(({ acc, reason }) => acc !== 1 || reason !== "correct");
    return short && `the solution misses full marks. The first is ${quote(solution, 120)}: ${short.reason}.`;
  };
  return lawOver("solutions", examples, "Every solution earns full marks.", breach, allowed);
}

/** A right reply, a wrong one and junk. */
function repliesTo(scorer: Scorer, examples: readonly Example[], index: number): string[] {
  const example = examples[index]!;
  const another = examples[(index + 1) % examples.length]!;
  return [example.solution, another.solution, answerOf(scorer, example).mark("I cannot tell")];
}

export function scaleLaw(scorer: Scorer, examples: readonly Example[]): LawResult {
  const top = 1 + (isTraceScorer(scorer) ? DEFAULT_TERMINATION_BONUS : 0);
  return lawOver("scale", examples, "Scores run from 0 to 1.", ({ truth }, index) => {
    for (const reply of repliesTo(scorer, examples, index)) {
      const { score, acc } = scorer.score(truth, reply, {});
      if (score >= (acc === 1 ? 1 : 0) && score <= top) continue;
      return `the scale is not 0 to 1, with 1 for a solved problem. ${quote(reply, 120)} scores ${score}.`;
    }
    return undefined;
  });
}

export function repeatableLaw(scorer: Scorer, examples: readonly Example[]): LawResult {
  return lawOver("repeatable", examples, "The same reply gets the same score.", ({ truth }, index) => {
    for (const reply of repliesTo(scorer, examples, index)) {
      const [first, second] = [0, 1].map(() => scorer.score(truth, reply, {}).score);
      if (first !== second)
        return `the score cannot be repeated. ${quote(reply, 120)} got ${first}, and then ${second}.`;
    }
    return undefined;
  });
}

/** A number, a list or grid of them, or one with a unit. */
const NUMBERS = /^[^\p{L}]*\d(?:[^\p{L}]|e[-+]\d)*(?: ?\p{L}+)?$/u;
const MAX_PLACES = 3;

/** Each number is one too high in its last place. A tolerance for rounding is no fault, so later places stay. */
function nearMissOf(answer: string): string | undefined {
  if (!NUMBERS.test(answer)) return undefined;
  return answer.replace(/(?<![\d.]|e[-+])(\d+)(?:\.(\d+))?/g, (_, whole: string, decimals = "") => {
    const places = Math.min((decimals as string).length, MAX_PLACES);
    const digits = String(BigInt(whole + decimals.slice(0, places)) + 1n).padStart(places + 1, "0");
    return places === 0
      ? digits
      : `${digits.slice(0, -places)}.${digits.slice(-places)}${decimals.slice(places)}`;
  });
}

/** Where many answers are right, a neighbour of one can be another. */
const LUCKY_NEAR_MISSES = 0.1;

export function nearMissLaw(scorer: Scorer, examples: readonly Example[]): LawResult {
  const breach = (example: Example): string | undefined => {
    const { text, mark } = answerOf(scorer, example);
    const near = nearMissOf(text.trim());
    if (near === undefined || scorer.score(example.truth, mark(near), {}).acc !== 1) return undefined;
    return `a near miss counts as solved. The first is ${quote(near)} for ${quote(text)}.`;
  };
  return lawOver("near_miss", examples, "A near miss is not solved.", breach, LUCKY_NEAR_MISSES);
}

const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;

export function spellingsLaw(scorer: Scorer, examples: readonly Example[]): LawResult {
  // Beside answers such as 007 or 4f, digits are a string, and 48.0 is another string.
  const areNumbers = examples.every((example) => NUMBER.test(answerOf(scorer, example).text.trim()));
  return lawOver("spellings", areNumbers ? examples : [], "A number is right in any spelling.", (example) => {
    const { text, mark } = answerOf(scorer, example);
    const same = text.trim() + (text.includes(".") ? "0" : ".0");
    const isRight = (answer: string): boolean => scorer.score(example.truth, mark(answer), {}).acc === 1;
    if (isRight(same) || !isRight(text)) return undefined;
    return `the right number is refused. The first is ${quote(same)} for ${quote(text)}. Compare values, not texts.`;
  });
}
