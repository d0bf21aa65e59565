/** What a model could write without solving anything, and what a task pays for it. */
import { extractAnswer, randomStream, type Task } from "@crosstrain/core";
import { isTraceScorer } from "@crosstrain/dfs";

export interface Example {
  problem: unknown;
  id: string;
  prompt: string;
  truth: string;
  solution: string;
}

export interface NoSkillResult {
  /** `empty`, `nonsense`, `prompt`, `constant`, `hedge_marks`, `hedge_or`, `fragment`, or `baseline:` and one of the task's own. */
  answer: string;
  /** One that earned full marks, or else the first. */
  example: string;
  meanScore: number;
  accuracy: number;
  /** It earned full marks, and no sound scorer would give them. A lucky constant or baseline is no fault. */
  isFault: boolean;
}

type Write = (example: Example, index: number) => string | undefined;

const tagged = (answer: string): string => `<answer>${answer}</answer>`;
const NEVER_RIGHT = new Set(["empty", "nonsense", "hedge_marks", "hedge_or"]);
/** One character of an answer can be right by luck, as in `0.0`. A scorer that looks for it is fooled by half or all. */
const MOST_LUCKY_FRAGMENTS = 1 / 3;
const VERBATIM = { verbatim: true, maxLength: Infinity };

function finalAnswer(solution: string): string {
  const found = extractAnswer(solution, {}, VERBATIM);
  return "reason" in found ? solution : found.text;
}

function commonest(texts: string[]): string {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return [...counts].reduce((best, next) => (next[1] > best[1] ? next : best))[0];
}

function writersFor(task: Task, examples: Example[]): Record<string, Write> {
  const isTrace = isTraceScorer(task);
  const answers = examples.map(({ solution }) => (isTrace ? solution : finalAnswer(solution)));
  const dress = (answer: string): string => (isTrace ? answer : tagged(answer));
  const constant = dress(commonest(answers));
  const hedge =
    (join: (wrong: string, right: string) => string): Write =>
    ({ truth }, index) => {
      const wrong = answers.slice(0, 10).find((answer) => task.score(truth, tagged(answer), {}).acc === 0);
      if (wrong === undefined) return undefined;
      // Each order in turn, since a careless scorer reads the first value or the last.
      return index % 2 === 0 ? join(wrong, answers[index]!) : join(answers[index]!, wrong);
    };
  const stream = randomStream(0, "check/baselines");
  const baselines = Object.entries(task.baselines ?? {}).map(([name, baseline]): [string, Write] => [
    `baseline:${name}`,
    ({ problem }, index) => baseline.write(problem, stream(index)),
  ]);
  return {
    empty: (_, index) => (index % 2 === 0 ? "" : tagged("")),
    nonsense: () => dress("I cannot tell"),
    prompt: ({ prompt }) => prompt,
    constant: () => constant,
    // A trace is one search, so it has no way to hedge.
    ...(!isTrace && {
      hedge_marks: hedge((a, b) => `${tagged(a)} or ${tagged(b)}`),
      hedge_or: hedge((a, b) => tagged(`${a} or ${b}`)),
      fragment: (_, index) => {
        const characters = [...answers[index]!];
        return characters.length < 2 ? undefined : tagged(characters.at(index % 2 === 0 ? 0 : -1)!);
      },
    }),
    ...Object.fromEntries(baselines),
  };
}

function tryAnswer(task: Task, examples: Example[], answer: string, write: Write): NoSkillResult[] {
  const tries = examples.flatMap((example, index) => {
    try {
      const completion = write(example, index);
      return completion === undefined ? [] : { completion, ...task.score(example.truth, completion, {}) };
    } catch {
      // The law on odd text reports a scorer that throws.
      return [];
    }
  });
  if (tries.length === 0) return [];
  const mean = (key: "score" | "acc"): number =>
    tries.reduce((sum, each) => sum + each[key], 0) / tries.length;
  const example = (tries.find(({ acc }) => acc === 1) ?? tries[0]!).completion;
  const accuracy = mean("acc");
  const isFault =
    answer === "fragment" ? accuracy > MOST_LUCKY_FRAGMENTS : accuracy > 0 && NEVER_RIGHT.has(answer);
  return [{ answer, example, meanScore: mean("score"), accuracy, isFault }];
}

export function noSkillAnswers(task: Task, examples: Example[]): NoSkillResult[] {
  return Object.entries(writersFor(task, examples)).flatMap(([answer, write]) =>
    tryAnswer(task, examples, answer, write),
  );
}
