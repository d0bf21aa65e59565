import type { Conversation } from "./conversation.ts";
import { type Passage, passagesOf } from "./passages.ts";
import { folded, powerOf, Skeleton } from "./skeleton.ts";
import { BETWEEN_TURNS, marksAgree, edgeAt, isStrippedCopy, type Stretch, stretchOf } from "./symbols.ts";

export interface Leak {
  evaluation: string;
  /** The problem's place in that evaluation. */
  problem: number;
}

interface Sought extends Passage, Leak {
  stretch: Stretch;
  words: number;
  /** The marks before its first letter, and after its last. */
  lead: string;
  tail: string;
}

/** A passage is looked up by so many of its first letters: the most of these that it has. */
const OPENINGS = [8, 4, 2, 1].map((length) => ({ length, power: powerOf(length) }));
const WORDS_BEFORE_AN_OPEN_END = 8;

const wordsOf = (text: string): string =>
  ` ${(folded(text).match(/[\p{L}\p{M}]+|\p{N}+/gu) ?? []).join(" ")} `;
const withoutSpaces = (text: string): string => text.replace(/\s/g, "");

/** Says quickly that a hash is in no map. It is small enough to stay in the processor's cache. */
class Filter {
  private readonly words = new Int32Array(2 ** 16);

  add(hash: number): void {
    this.words[hash >>> 14]! |= 1 << (hash >>> 9);
  }

  mayHave(hash: number): boolean {
    return (this.words[hash >>> 14]! & (1 << (hash >>> 9))) !== 0;
  }
}

function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, empty: Value): Value {
  if (!map.has(key)) map.set(key, empty);
  return map.get(key)!;
}

/**
 * The held-out problems of some evaluations. `find` takes time in proportion to a row's length, however many problems
 * there are. docs/data.md says what counts as a match.
 */
export class HeldOutIndex {
  private readonly skeleton = new Skeleton();
  private readonly byId = new Map<string, Leak>();
  /** Problems with no letter or digit. */
  private readonly byPicture = new Map<string, Leak>();
  /** For the hash of an opening, the lengths of the passages that have it, each with its power. */
  private readonly lengths = new Map<number, { length: number; power: number }[]>();
  /** By the hash of their skeleton, and then by their symbols. */
  private readonly passages = new Map<number, Map<string, Sought[]>>();
  private readonly filter = new Filter();
  private openings: typeof OPENINGS = [];

  constructor(evaluations: Iterable<readonly [name: string, problems: readonly Conversation[]]>) {
    for (const [evaluation, problems] of evaluations) {
      for (const [problem, { id }] of problems.entries())
        if (id !== undefined) entryOf(this.byId, id, { evaluation, problem });
      for (const passage of passagesOf(problems)) this.add(passage, evaluation);
    }
  }

  private add(passage: Passage, evaluation: string): void {
    const skeleton = this.skeleton.read(passage.text);
    const { length, words } = skeleton;
    if (length === 0) {
      const picture = withoutSpaces(skeleton.text);
      if (picture && passage.isWholeQuestion)
        this.byPicture.set(picture, { evaluation, problem: passage.problem });
      return;
    }
    if (!passage.isWholeQuestion && !passage.answer && words < passage.wordsAlone) return;
    const opening = OPENINGS.find((each) => each.length <= length)!;
    if (!this.openings.includes(opening)) this.openings.push(opening);
    const power = powerOf(length);
    const [first, all] = [skeleton.hash(0, opening.length, opening.power), skeleton.hash(0, length, power)];
    this.filter.add(first);
    this.filter.add(all);
    const lengths = entryOf(this.lengths, first, []);
    if (!lengths.some((each) => each.length === length)) lengths.push({ length, power });
    const stretch = stretchOf(skeleton, 0, length);
    const [lead, tail] = [skeleton.gapBefore(0), skeleton.gapBefore(length)];
    const sought = {
      ...passage,
      text: "",
      answer: wordsOf(passage.answer),
      evaluation,
      stretch,
      words,
      lead,
      tail,
    };
    entryOf(entryOf(this.passages, all, new Map()), stretch.symbols, []).push(sought);
  }

  findId(id: string): Leak | undefined {
    return this.byId.get(id);
  }

  /** The first held-out problem that a training row poses, or holds. */
  find({ id, turns }: Conversation): Leak | undefined {
    const same = id === undefined ? undefined : this.findId(id);
    if (same) return same;
    const { filter, openings } = this;
    const skeleton = this.skeleton.read(turns.map(({ content }) => content).join(BETWEEN_TURNS));
    for (let word = 0; word < skeleton.words; word++) {
      const start = skeleton.wordStarts[word]!;
      for (const opening of openings) {
        if (start + opening.length > skeleton.length) continue;
        const first = skeleton.hash(start, opening.length, opening.power);
        if (!filter.mayHave(first)) continue;
        for (const { length, power } of this.lengths.get(first) ?? []) {
          if (start + length > skeleton.length) continue;
          const all = skeleton.hash(start, length, power);
          const found = filter.mayHave(all) && this.confirm(all, start, length, turns.length > 1);
          if (found) return { evaluation: found.evaluation, problem: found.problem };
        }
      }
    }
    if (this.byPicture.size === 0) return undefined;
    return turns.map(({ content }) => this.byPicture.get(withoutSpaces(folded(content)))).find(Boolean);
  }

  private confirm(hash: number, start: number, length: number, hasReply: boolean): Sought | undefined {
    const bySymbols = this.passages.get(hash);
    const { skeleton } = this;
    if (!bySymbols || !skeleton.endsWord(start + length)) return undefined;
    const here = stretchOf(skeleton, start, length);
    const alike = here.isBare
      ? [...bySymbols.values()].flat()
      : [...new Set([here.symbols, ""])].flatMap((symbols) => bySymbols.get(symbols) ?? []);
    const rest = skeleton.text.slice(skeleton.offsets[start + length - 1]! + 1);
    return alike.find(({ stretch, lead, tail, words, wordsAlone, isWholeQuestion, answer }) => {
      if (stretch.letters !== here.letters) return false;
      const isStripped =
        words >= WORDS_BEFORE_AN_OPEN_END && (isStrippedCopy(here, stretch) || isStrippedCopy(stretch, here));
      if (!isStripped && !marksAgree(stretch, here)) return false;
      const [before, after] = [
        edgeAt(skeleton, start, "start", lead),
        edgeAt(skeleton, start + length, "end", tail),
      ];
      if (!before || !after) return false;
      const isLastReply = hasReply && !rest.includes(BETWEEN_TURNS);
      if (before === "whole" && after === "whole" && isWholeQuestion && !isLastReply) return true;
      if (after === "open" && !(words >= WORDS_BEFORE_AN_OPEN_END && /[.?!]/.test(tail))) return false;
      return (
        words >= wordsAlone || (before !== "open" && answer.trim() !== "" && wordsOf(rest).includes(answer))
      );
    });
  }
}
