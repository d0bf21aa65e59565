/** The built-in scorers. They make no problems, so a provider gives them, and no list of generators holds them. */
import { choice, exact, MATH, mathScorer, number } from "@crosstrain/answers";
import { InputError, quote, type Scorer, type Task } from "@crosstrain/core";
import type { TaskProvider } from "./catalog.ts";
import { askHost, type CallHost, verdictWithinLimits } from "./hosted-scoring.ts";

export const ANSWER_PREFIX = "answer/";
export const MATH_TASK = MATH;

function scoringOnly(scorer: Scorer): Task {
  const refuse = (): never => {
    throw new InputError(`${scorer.id} only scores rows that bring their answer. It makes no problems.`);
  };
  return {
    ...scorer,
    problemKind: scorer.id,
    ability: "other",
    settings: {},
    levels: { easy: {}, hard: {} },
    generate: refuse,
    canonical: refuse,
    size: refuse,
    prompt: refuse,
    parse: refuse,
    groundTruth: refuse,
    solve: refuse,
  };
}

const noPython: CallHost = () => {
  throw new InputError(`${MATH} runs Math-Verify in Python. Pass a catalog from loadCatalog.`);
};

export function answerProvider(python = noPython): TaskProvider {
  const compare = (truth: string, answer: string): string =>
    askHost(python, { action: "compareMath", task: MATH, truth, answer });
  const { score } = mathScorer(compare);
  const math: Scorer = {
    id: MATH,
    score: (truth, completion, options) =>
      verdictWithinLimits(
        MATH,
        () => score(truth, completion, options),
        () => compare(truth, truth),
      ),
  };
  const scorers = [exact, number, choice, math];
  const ids = scorers.map(({ id }) => id);
  return {
    prefix: ANSWER_PREFIX,
    list: () => ids,
    provide(id) {
      const scorer = scorers[ids.indexOf(id)];
      if (!scorer) throw new InputError(`Unknown scorer ${quote(id)}. Use one of: ${ids.join(", ")}.`);
      return { name: id, tasks: [scoringOnly(scorer)] };
    },
  };
}
