import { DEFAULT_TERMINATION_BONUS, reject, type ScoreOptions, type Verdict } from "@crosstrain/core";
import { ENDING, type Marker, MARKERS } from "./language.ts";
import { Reader } from "./reader.ts";
import type { Outcome, SearchRules } from "./search-space.ts";
import { type Phase, PHASES } from "./strict-order.ts";

/** In UTF-16 code units. A trace that is still unsettled past this point scores 0. */
export const MAX_TRACE_LENGTH = 2 ** 18;

const ENDING_WORDS = ENDING.split(" ");

/** Hears each move that the verifier accepts. */
export interface ReplayListener {
  step(node: { step: string; state: string; outcome: Outcome; start: number; end: number }): void;
  backtrack(at: number): void;
  /** What could have stood at a fault. */
  expected(alternatives: readonly string[]): void;
}

/** Follows one completion word by word. Each method gives a verdict once there is one. */
class Replay<State> {
  private readonly reader: Reader;
  /** The states from the root to the current one, and their canonical words. */
  private readonly path: State[];
  private readonly shown: string[];
  private phase: Phase = PHASES.start;

  constructor(
    private readonly rules: SearchRules<State>,
    private budget: number,
    completion: string,
    private readonly options: ScoreOptions,
    private readonly listener?: ReplayListener,
  ) {
    this.reader = new Reader(completion);
    this.path = [rules.root];
    this.shown = [rules.show(rules.root)];
  }

  run(): Verdict {
    const { reader } = this;
    // A continuation of the prompt starts in the middle of a step.
    let verdict = reader.atBoundary ? undefined : this.step(reader.at);
    while (!verdict) {
      const { at } = reader;
      const marker = reader.marker();
      verdict = marker ? this.follow(marker, at) : this.fault("unexpected_token", at, MARKERS);
    }
    return verdict;
  }

  private get state(): State {
    return this.path[this.path.length - 1]!;
  }

  private follow(marker: Marker, at: number): Verdict | undefined {
    if (marker === "[END]") return reject("ended_unsolved", at);
    if (marker === "[EVAL]") return reject("unexpected_token", at);
    if (this.options.strict) {
      const phase = this.phase.next.get(marker);
      if (!phase) return reject("wrong_bookkeeping", at);
      this.phase = phase;
    }
    switch (marker) {
      case "[STEP]":
        return this.step(at);
      case "[STATE]":
        return this.description("wrong_state");
      case "[BACKTRACK]":
        return this.backtrack(at);
      default:
        return this.bookkeeping(marker);
    }
  }

  private step(start: number): Verdict | undefined {
    const { reader, rules, state } = this;
    if (rules.outcome(state) !== "open") return reject("illegal_step", start);
    const stepAt = reader.at;
    const step = reader.words(rules.stepLength);
    const next = rules.play(state, step);
    if (next === undefined) return this.illegalStep(stepAt);
    if (!reader.take("[EVAL]")) return this.fault("missing_eval", reader.at, ["[EVAL]"]);

    const shown = rules.show(next);
    const outcome = rules.outcome(next);
    this.path.push(next);
    this.shown.push(shown);
    const verdict = outcome === "solved" ? this.lastEvaluation(shown) : this.description("wrong_eval");
    if (verdict) return verdict;
    this.listener?.step({ step: step.join(" "), state: shown, outcome, start, end: reader.end });
    if (outcome === "solved") return this.ending();
    this.phase = outcome === "open" ? PHASES.open : PHASES.dead;
    return undefined;
  }

  /** Blames the first word with which no legal step goes on. */
  private illegalStep(start: number): Verdict {
    const { reader } = this;
    reader.moveTo(start);
    let steps = this.rules.legalSteps(this.state);
    const legal = steps;
    for (let index = 0; ; index++) {
      const { at } = reader;
      const word = reader.word();
      const choices = steps.map((step) => step[index] ?? "");
      if (!word || !choices.includes(word)) {
        return this.fault("illegal_step", at, choices, this.listener && legal.map((step) => step.join(" ")));
      }
      steps = steps.filter((step) => step[index] === word);
    }
  }

  /** The argument of `[STATE]` or `[EVAL]`. */
  private description(reason: string): Verdict | undefined {
    const { reader } = this;
    const start = reader.at;
    const shown = this.shown[this.shown.length - 1]!;
    if (reader.take(shown) && reader.atBoundary) return undefined;

    reader.moveTo(start);
    const index = this.rules.mismatch(this.state, reader.words());
    if (index === undefined) return undefined;
    reader.moveTo(start);
    for (let i = 0; i < index; i++) reader.skipWord();
    return this.fault(reason, reader.at, shown.split(" "), [shown]);
  }

  /** Prose after the goal only forfeits the bonus, but more of a state makes the evaluation false. */
  private lastEvaluation(shown: string): Verdict | undefined {
    const { reader } = this;
    if (!reader.take(shown)) return this.fault("wrong_eval", reader.at, [shown]);
    if (reader.atBoundary) return undefined;
    const { at, end } = reader;
    if (this.rules.isStateWord(reader.word())) return reject("wrong_eval", at);
    reader.moveTo(end);
    return undefined;
  }

  private backtrack(at: number): Verdict | undefined {
    if (this.path.length === 1) return reject("backtrack_at_root", at);
    if (--this.budget < 0) return reject("over_budget", at);
    this.path.pop();
    this.shown.pop();
    this.listener?.backtrack(at);
    return undefined;
  }

  private bookkeeping(marker: "[GOAL]" | "[BUDGET]" | "[RES]"): Verdict | undefined {
    const { reader } = this;
    if (this.options.strict) {
      const word = marker === "[GOAL]" ? this.rules.goal : marker === "[RES]" ? "INVALID" : `${this.budget}`;
      if (!reader.take(word)) return this.fault("wrong_bookkeeping", reader.at, [word]);
    } else if (!reader.atBoundary) {
      reader.skipWord();
    }
    return undefined;
  }

  private ending(): Verdict {
    const { reader, options } = this;
    const solvedAt = reader.end;
    const missing = reader.take(ENDING) ? undefined : ENDING_WORDS.find((word) => !reader.take(word));
    if (missing === undefined && reader.done) {
      const bonus = options.terminationBonus ?? DEFAULT_TERMINATION_BONUS;
      return { score: 1 + bonus, acc: 1, reason: "correct", at: reader.end };
    }
    const at = missing === undefined ? reader.end : solvedAt;
    const fault = this.fault("wrong_bookkeeping", reader.at, missing === undefined ? [] : [missing]);
    if (options.strict) return fault;
    return { score: 1, acc: 1, reason: fault.reason === "unfinished" ? "unterminated" : "extra_text", at };
  }

  /** It is no fault if the text ends here, or inside a word that might have become one of `expected`. */
  private fault(reason: string, at: number, expected: readonly string[], inFull = expected): Verdict {
    this.listener?.expected(inFull);
    const { text } = this.reader;
    const rest = text.slice(at);
    const cutShort = !rest || expected.some((word) => word.length > rest.length && word.startsWith(rest));
    return cutShort ? reject("unfinished", text.length) : reject(reason, at);
  }
}

export interface TraceProblem<State = unknown> {
  rules: SearchRules<State>;
  budget: number;
}

/** Scores a prompt's continuation or a whole trace. After a fault, `at` is the start of the faulty word. */
export function replay<State>(
  { rules, budget }: TraceProblem<State>,
  completion: string,
  options: ScoreOptions,
  listener?: ReplayListener,
): Verdict {
  if (completion.length <= MAX_TRACE_LENGTH) {
    return new Replay(rules, budget, completion, options, listener).run();
  }
  const verdict = new Replay(rules, budget, completion.slice(0, MAX_TRACE_LENGTH), options, listener).run();
  if (verdict.at >= MAX_TRACE_LENGTH) return reject("too_long", MAX_TRACE_LENGTH);
  if (verdict.acc === 0) return verdict;
  // What was not read cannot be known to end the trace well.
  if (options.strict) return reject("too_long", MAX_TRACE_LENGTH);
  return { score: 1, acc: 1, reason: "extra_text", at: verdict.at };
}
