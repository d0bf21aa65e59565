// Prompt:   The family's question, the state on a line of its own, and a request for tags.
// Solution: A line for each move on the way to the goal, then <answer>a T, b F</answer>

import {
  accept,
  extractAnswer,
  InputError,
  quote,
  reject,
  type ScoreOptions,
  type Settings,
  type Verdict,
} from "@crosstrain/core";
import type { AnswerView, Policy } from "./family-parts.ts";
import type { SearchFamilyRules } from "./family-rules.ts";
import { DEAD, SOLVED } from "./language.ts";
import { type Position, RulesSpace } from "./rules-space.ts";

/** A problem of a family that is given by its rules. */
export interface StateProblem {
  /** The first state, in any spelling. */
  readonly state: string;
  readonly budget?: number;
}

// The tags are empty and come last, so that an echo of the prompt earns nothing.
const REQUESTS = [
  "Think step by step, then give your answer in <answer></answer> tags.",
  "Show your working, and finish with the answer inside <answer></answer>.",
  "Put one final answer in <answer></answer>.",
];

/** What people put between the items of a list. It counts as a word only where the family's moves hold it. */
const PUNCTUATION = /^(?:[,;:.=>()[\]{}"'`*$&•→↦-]+|and|then)$/;
const LATEX_SPACING =
  /\\(?:to|rightarrow|mapsto|q?quad|left|right|(?:text|math)[a-z]*)(?![a-z])|\\(?![a-z])/g;
const LIST_NUMBER = /^ *\d+[.)] /gm;
const HEDGE = /^(?:or|either|[|/∨])$/i;
const PIECE = /!?[\p{L}\p{N}_]+|\S/gu;

/** The words of an answer, or the reason for refusing it. A word that `known` holds is taken as it stands. */
function readWords(text: string, known: ReadonlySet<string>): string[] | string {
  const words: string[] = [];
  for (const chunk of text
    .replace(LIST_NUMBER, "")
    .replace(LATEX_SPACING, " ")
    .split(/[\s,]+/)) {
    for (const piece of known.has(chunk) ? [chunk] : (chunk.match(PIECE) ?? [])) {
      const word = /^true$/i.test(piece) ? SOLVED : /^false$/i.test(piece) ? DEAD : piece;
      if (known.has(piece)) words.push(piece);
      else if (HEDGE.test(word)) return "several_answers";
      else if (!PUNCTUATION.test(word)) words.push(word);
    }
  }
  return words.length > 0 ? words : "bad_format";
}

/** Whether the words are moves that end at the goal. One more after it would be a second guess. */
function replays<State>(space: RulesSpace<State>, words: readonly string[]): boolean {
  let position: Position<State> | undefined = space.root;
  for (let at = 0; at < words.length; at += space.stepLength) {
    if (position?.outcome !== "open") return false;
    position = space.play(position, words.slice(at, at + space.stepLength));
  }
  return position?.outcome === "solved";
}

export function answerViewOf<State, S extends Settings>(
  rules: SearchFamilyRules<State, Settings>,
): AnswerView<StateProblem, Position<State>, S> {
  function write({ space, choose }: Policy<Position<State>>): { working: string[]; answer: string } {
    const { spelling } = space as RulesSpace<State>;
    const turns = [];
    const working = [];
    for (let position = space.root; position.outcome === "open";) {
      const move = choose(position);
      const next = space.apply(position, move);
      const result = next.outcome === "open" ? `leaves ${space.show(next)}` : "reaches the goal.";
      turns.push({ state: position.state!, move: position.moves[move]! });
      working.push(`Move ${space.showMove(position, move)} ${result}`);
      position = next;
    }
    const items = rules.answer?.write(turns) ?? turns.map(({ move }) => move);
    return { working, answer: `<answer>${items.map(spelling.fromOwn).join(", ")}</answer>` };
  }

  function isRight(space: RulesSpace<State>, words: string[]): boolean {
    if (!rules.answer) return replays(space, words);
    const written = words.join(" ");
    const own = space.spelling.toOwn(written);
    return space.spell(own) === written && rules.answer.isRight(space.root.state!, own.split(" "));
  }

  return {
    prompt: ({ state }, random) => `${rules.question}\n\n${state}\n\n${random.pick(REQUESTS)}`,
    guess: (policy) => write(policy).answer,
    steps: (_, solution) => Array.from(solution.matchAll(/^Move /gm), () => `step:${rules.name}`),

    parse(prompt) {
      const state = prompt
        .trim()
        .split(/\r?\n\s*\n/)
        .at(-2)
        ?.trim();
      if (state === undefined) {
        throw new InputError(
          `Expected a question, a state and a request, each a paragraph, but found ${quote(prompt)}.`,
        );
      }
      RulesSpace.of(rules, state);
      return { state };
    },

    scorer({ state }) {
      const space = RulesSpace.of(rules, state);
      const known = new Set(space.legalSteps(space.root).flat());
      return (completion: string, options: ScoreOptions): Verdict => {
        const answer = extractAnswer(completion, options);
        if ("reason" in answer) return answer;
        const words = readWords(answer.text, known);
        if (typeof words === "string") return reject(words, answer.start);
        // A name may be given as the state writes it, or as a move does.
        return isRight(space, words.map(space.spelling.asMove))
          ? accept(answer.end)
          : reject("wrong_answer", answer.start);
      };
    },

    solve({ state }) {
      const space = RulesSpace.of(rules, state);
      const way = new Map<string, number>();
      for (let position = space.root; position.outcome === "open";) {
        const move = space.moves(position).find((each) => space.isSolvable(space.apply(position, each)));
        if (move === undefined) return { unsolved: space.gaveUp ? "too_large" : "unsolvable" };
        way.set(space.show(position), move);
        position = space.apply(position, move);
      }
      const { working, answer } = write({ space, choose: (position) => way.get(space.show(position))! });
      return { text: [...working, answer].join("\n") };
    },
  };
}
