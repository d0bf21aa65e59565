import type { Random } from "./random.ts";
import type { Configurable, Level, Settings } from "./settings.ts";
import type { ScoreOptions, Verdict } from "./verdict.ts";

/** All that scoring needs of a task. */
export interface Scorer {
  /** The rows' `data_source`, such as `countdown/trace`. */
  readonly id: string;
  /** Never throws for a completion. Throws `InputError` for a bad ground truth. */
  score(groundTruth: string, completion: string, options: ScoreOptions): Verdict;
  /** For a task whose ground truth is no plain answer: what is right, in words, for the reader of a failed completion. */
  correction?(groundTruth: string, completion: string, options: ScoreOptions): string | undefined;
}

export interface Solution {
  /** A worked completion that earns full marks. For a trace, the continuation of the prompt. */
  text: string;
  /** The teacher skipped dead branches to stay within the budget or the length limit. */
  shortened?: boolean;
}

/** Only imported problems can go unsolved. */
export interface Unsolved {
  /** A short stable code, such as `unsolvable` or `too_large`. */
  unsolved: string;
}

export interface Baseline<Problem> {
  /** A sentence on what the rule does, for reports and dataset cards. */
  description?: string;
  write(problem: Problem, random: Random): string;
}

/** One view of one kind of problem. */
export interface Task<Problem = unknown, S extends Settings = Settings> extends Scorer, Configurable<S> {
  /** Shared by the views of a problem. It names their random stream and is part of their ids. */
  readonly problemKind: string;
  /** The rows' `ability`, such as `math`. */
  readonly ability: string;
  /** The largest share of a generated split that one ground truth may cover. A setting of this name overrides it. */
  readonly maxAnswerShare?: number;
  /** The ground truth is the whole problem, so rollouts that share one are tries at one problem. */
  readonly truthIsProblem?: boolean;
  /** Completions that need no skill, by name. The manifest shows what each scores. */
  readonly baselines?: Readonly<Record<string, Baseline<Problem>>>;

  /** One bounded try at a solvable problem. After a miss, the caller tries again with other numbers. */
  generate(random: Random, settings: S): Problem | undefined;
  /** For a slow generator: after this many tries in a row that give no new row, the problems count as used up. */
  readonly maxMisses?: number;
  /** An upper bound on the number of distinct problems, so that a hopeless request fails at once. */
  capacity?(settings: S): number;
  /** Sorted and free of wording, and equal across views. */
  canonical(problem: Problem): string;
  size(problem: Problem): number;
  /** The level of an imported problem. */
  levelOf?(problem: Problem): Level;
  prompt(problem: Problem, random: Random): string;
  /** Reads back any prompt of this task. Throws `InputError` with the cause. */
  parse(prompt: string): Problem;
  /**
   * For a task that cannot work a problem out from its prompt: puts it together from a prompt and its ground
   * truth or answer, which is then taken on trust. Where this exists, it is used in place of `parse`.
   */
  recall?(prompt: string, groundTruth: string): Problem;
  groundTruth(problem: Problem): string;
  solve(problem: Problem, random: Random, settings: S): Solution | Unsolved;
  /** What a solution does, as far as it goes, as labels such as `euclid_step`: the advisor's evidence. */
  steps?(problem: Problem, solution: string): string[];
}
