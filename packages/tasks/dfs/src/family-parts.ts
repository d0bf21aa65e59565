import type {
  Configurable,
  CorpusSource,
  Level,
  Random,
  ScoreOptions,
  Settings,
  SettingsFault,
  Solution,
  Unsolved,
  Verdict,
} from "@crosstrain/core";
import type { Posed } from "./language.ts";
import type { SearchRules, SearchSpace } from "./search-space.ts";
import type { SnippetSettings, TraceSettings } from "./settings.ts";
import type { StepKinds } from "./steps.ts";
import type { TraceLimits } from "./teacher.ts";

/** Only the trace view's problems have a budget. */
export interface SearchProblem {
  readonly budget?: number;
}

/** The words after `[GOAL]` and after the first `[STATE]`. */
export type Start = Omit<Posed, "budget">;

/** A way to pick moves with no look-ahead and no second try. */
export interface Policy<State> {
  space: SearchSpace<State>;
  choose(state: State): number;
}

export interface Baseline<Problem, State> {
  /** A sentence for reports. */
  readonly description: string;
  policy(problem: Problem, random: Random): Policy<State>;
}

/** The view that asks in words for a final answer. */
export interface AnswerView<Problem, State, S extends Settings> {
  prompt(problem: Problem, random: Random): string;
  parse(prompt: string): Problem;
  /** Called once for each ground truth. */
  scorer(problem: Problem): (completion: string, options: ScoreOptions) => Verdict;
  /** A sentence on the part of the problem that an answer fails, if there is one to name. */
  fault?(problem: Problem, completion: string, options: ScoreOptions): string | undefined;
  solve(problem: Problem, random: Random, settings: S): Solution | Unsolved;
  steps(problem: Problem, solution: string): string[];
  /** The completion of a baseline. */
  guess(policy: Policy<State>): string;
}

/**
 * A search family in full, for one that needs more than `SearchFamilyRules` can say: a goal of its own, a
 * verifier that compares states by meaning, or a faster solver.
 */
export interface SearchFamilyParts<Problem extends SearchProblem, State, S extends Settings> extends Omit<
  Configurable<S>,
  "vocabulary"
> {
  readonly name: string;
  readonly ability: string;
  readonly defaultBudget: number;
  generate(random: Random, settings: S): Problem | undefined;
  capacity?(settings: S): number;
  size(problem: Problem): number;
  levelOf?(problem: Problem): Level;
  /** The words that traces can hold, beside the markers and the budget's numerals. */
  vocabulary(settings: S): readonly string[];

  startOf(problem: Problem): Start;
  /** The reverse of `startOf`. Throws `InputError` with the cause. */
  problemAt(start: Start): Problem;
  /** The text that a problem's id is made from. */
  canonical(start: Start): string;
  /** The ground truth, but for its budget. `read` gives the cause for refusing one as a string. */
  readonly truth: {
    readonly example: object;
    /** Gives a new object each time, as `generate` and `problemAt` do: the budget is added to it. */
    write(problem: Problem): object;
    read(json: Readonly<Record<string, unknown>>): Problem | string;
  };

  /** What the teacher searches. */
  space(problem: Problem, random: Random, settings: S): SearchSpace<State>;
  /** What the verifier allows. */
  rules(problem: Problem): SearchRules<unknown>;
  /** A quicker way to `rules(problemAt(start))`. */
  rulesAt?(start: Start): SearchRules<unknown>;
  readonly stepKinds: StepKinds;
  /** The no-skill baselines of both views, by name. */
  readonly baselines: Readonly<Record<string, Baseline<Problem, State>>>;
  readonly answer: AnswerView<Problem, State, S>;

  readonly trace?: {
    checkSettings?(settings: S & TraceSettings): SettingsFault | undefined;
    /** Whether the way to the goal is within `maxTokens`. */
    fits?(problem: Problem, settings: S & TraceSettings): boolean;
    /** For a problem that the teacher could not solve in `space`: another try, or a truer cause. */
    retry?(
      problem: Problem,
      failure: Unsolved,
      context: TraceLimits & { random: Random; space: SearchSpace<State> },
    ): Solution | Unsolved;
    /** Whether a corpus may hold this whole trace. */
    mayTrainOn?(text: string, problem: Problem): boolean;
  };
  /** In place of descents by the teacher's moves towards the goal `T`. */
  readonly snippet?: Pick<CorpusSource<S & SnippetSettings>, "draw" | "check">;
}
