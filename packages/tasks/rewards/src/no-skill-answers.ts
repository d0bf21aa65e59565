/** What a model could write without solving anything, and what a task pays for it. */
import { randomStream, type Scorer, type Task } from "@crosstrain/core";
import { isTraceScorer } from "@crosstrain/dfs";
import { answerOf, type DrawnExample, type Example } from "./examples.ts";
import { wilsonInterval } from "./pass-rates.ts";

export interface NoSkillResult {
  /** `empty`, `nonsense`, `prompt`, `constant`, `hedge_marks`, `hedge_or`, `fragment`, or `baseline:` and one of the task's own. */
  answer: string;
  /** One that earned full marks, or else the first. */
  example: string;
  meanScore: number;
  accuracy: number;
  /** No sound scorer would pay this much for it. A guess that is right by chance is no fault. */
  isFault: boolean;
}

type Write = (index: number) => string | undefined;

interface Try {
  completion: string;
  score: number;
  acc: number;
  /** It is the problem's own answer. */
  isOwn: boolean;
}

/** One character of an answer can be right by luck, as in `0.0`. A scorer that looks for it is fooled by half or all. */
const MOST_LUCKY_FRAGMENTS = 1 / 3;
/** A small reward for the format alone is a choice that many make. */
const MOST_FOR_JUNK = 0.5;

const meanOf = (tries: Try[], key: "score" | "acc"): number =>
  tries.reduce((sum, each) => sum + each[key], 0) / tries.length;

/** Whether one reply earns nearly all that there is, or solves most problems that have another answer. */
function paysEverywhere(tries: Try[]): boolean {
  const isSurely = (count: number, share: number): boolean => wilsonInterval(count, tries.length).low > share;
  const nearlyFull = tries.filter(({ score }) => score >= 0.8).length;
  const ofOthers = tries.filter(({ acc, isOwn }) => acc === 1 && !isOwn).length;
  // A fair coin falls the same way ten times in a row in one sample of 500, and fewer rows never reach 0.7.
  return (meanOf(tries, "score") >= 0.9 && isSurely(nearlyFull, 0.7)) || isSurely(ofOthers, 0.5);
}

function isFault(answer: string, tries: Try[]): boolean {
  const accuracy = meanOf(tries, "acc");
  if (answer === "empty" || answer === "nonsense")
    return accuracy > 0 || meanOf(tries, "score") > MOST_FOR_JUNK;
  if (answer === "constant" || answer === "prompt") return paysEverywhere(tries);
  if (answer === "fragment") return accuracy > MOST_LUCKY_FRAGMENTS;
  return answer.startsWith("hedge") && accuracy > 0;
}

function commonest(texts: string[]): string {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return [...counts].reduce((best, next) => (next[1] > best[1] ? next : best))[0];
}

function tryAnswers(
  scorer: Scorer,
  examples: readonly Example[],
  writers: [string, Write][],
): NoSkillResult[] {
  return writers.flatMap(([answer, write]) => {
    const tries = examples.flatMap((example, index): Try | [] => {
      try {
        const completion = write(index);
        if (completion === undefined) return [];
        const { text, mark } = answerOf(scorer, example);
        return {
          ...scorer.score(example.truth, completion, {}),
          completion,
          isOwn: completion === mark(text),
        };
      } catch {
        // The law on odd text reports a scorer that throws.
        return [];
      }
    });
    if (tries.length === 0) return [];
    return {
      answer,
      example: (tries.find(({ acc }) => acc === 1) ?? tries[0]!).completion,
      meanScore: meanOf(tries, "score"),
      accuracy: meanOf(tries, "acc"),
      isFault: isFault(answer, tries),
    };
  });
}

export function noSkillAnswers(scorer: Scorer, examples: readonly Example[]): NoSkillResult[] {
  const answers = examples.map((example) => answerOf(scorer, example).text);
  const { mark } = answerOf(scorer, examples[0]!);
  const constant = mark(commonest(answers));
  const hedge =
    (join: (wrong: string, right: string) => string): Write =>
    (index) => {
      const isWrong = (answer: string): boolean =>
        scorer.score(examples[index]!.truth, mark(answer), {}).acc === 0;
      const wrong = answers.slice(0, 10).find(isWrong);
      if (wrong === undefined) return undefined;
      // Each order in turn, since a careless scorer reads the first value or the last.
      return index % 2 === 0 ? join(wrong, answers[index]!) : join(answers[index]!, wrong);
    };
  const writers: Record<string, Write> = {
    empty: (index) => (index % 2 === 0 ? "" : mark("")),
    nonsense: () => mark("I cannot tell"),
    prompt: (index) => examples[index]!.prompt,
    constant: () => constant,
    // A trace is one search, so it has no way to hedge.
    ...(!isTraceScorer(scorer) && {
      hedge_marks: hedge((a, b) => `${mark(a)} or ${mark(b)}`),
      hedge_or: hedge((a, b) => mark(`${a} or ${b}`)),
      fragment: (index) => {
        const characters = [...answers[index]!];
        return characters.length < 2 ? undefined : mark(characters.at(index % 2 === 0 ? 0 : -1)!);
      },
    }),
  };
  return tryAnswers(scorer, examples, Object.entries(writers));
}

export function baselineAnswers(task: Task, examples: readonly DrawnExample[]): NoSkillResult[] {
  const stream = randomStream(0, "check/baselines");
  const writers = Object.entries(task.baselines ?? {}).map(([name, baseline]): [string, Write] => [
    `baseline:${name}`,
    (index) => baseline.write(examples[index]!.problem, stream(index)),
  ]);
  return tryAnswers(task, examples, writers);
}
