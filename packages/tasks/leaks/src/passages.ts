/** Which passages of an evaluation's problems give a problem away. */
import { extractAnswer } from "@crosstrain/core";
import type { Conversation } from "./conversation.ts";
import { folded } from "./skeleton.ts";

export interface Passage {
  /** Its problem's place in the evaluation. */
  problem: number;
  text: string;
  /** A turn that says just this poses the problem, however short it is. */
  isWholeQuestion: boolean;
  /** Inside other text it needs this many words to count, or else its answer after it. */
  wordsAlone: number;
  answer: string;
}

const WORDS_OF_A_QUESTION = 4;
/** Without its instruction, or the other rounds of its conversation, a passage may belong to another problem. */
const WORDS_OF_A_PART = 25;
/** A sentence that this share of the problems have is an instruction, or boilerplate. */
const SHARED = 0.05;

const sentencesOf = (text: string): string[] => text.split(/(?<=\n|\S[.?!:] )/).filter((each) => each.trim());
const keyOf = (sentence: string): string => folded(sentence).trim();

function answerOf(reply: string): string {
  const marked = extractAnswer(reply);
  return "reason" in marked ? reply.trim().split("\n").at(-1)! : marked.text;
}

/** Tells whether many distinct problems have a sentence. */
function sharedSentences(problems: readonly Conversation[]): (sentence: string) => boolean {
  const posed = ({ turns }: Conversation): string =>
    (turns.length > 1 ? turns.slice(0, -1) : turns).map(({ content }) => content).join("\n");
  const distinct = new Set(problems.map(posed));
  const counts = new Map<string, number>();
  for (const text of distinct)
    for (const key of new Set(sentencesOf(text).map(keyOf))) counts.set(key, (counts.get(key) ?? 0) + 1);
  const many = Math.max(2, SHARED * distinct.size);
  return (sentence) => (counts.get(keyOf(sentence)) ?? 0) >= many;
}

export function* passagesOf(problems: readonly Conversation[]): Generator<Passage> {
  const isShared = sharedSentences(problems);
  const ownPart = (text: string): string => {
    const sentences = sentencesOf(text);
    const isOwn = (sentence: string): boolean => !isShared(sentence);
    return sentences.slice(sentences.findIndex(isOwn), sentences.findLastIndex(isOwn) + 1).join("");
  };
  for (const [problem, { turns }] of problems.entries()) {
    const part = (text: string, answer = ""): Passage => ({
      problem,
      text,
      answer,
      isWholeQuestion: false,
      wordsAlone: WORDS_OF_A_PART,
    });
    const whole = (text: string, answer = ""): Passage => ({
      ...part(text, answer),
      isWholeQuestion: true,
      // A question of nothing but shared sentences also stands inside problems that add to it.
      wordsAlone: ownPart(text) ? WORDS_OF_A_QUESTION : Infinity,
    });
    if (turns.length === 1) {
      const text = turns[0]!.content;
      yield whole(text);
      for (const line of text.split("\n")) if (line !== text) yield part(ownPart(line));
      continue;
    }
    const rounds = turns.flatMap(({ role, content }, at) =>
      role === "user" ? [{ question: content, answer: answerOf(turns[at + 1]?.content ?? "") }] : [],
    );
    const system = turns.find(({ role }) => role === "system")?.content ?? "";
    for (const { question, answer } of rounds) {
      const own = ownPart(question);
      if (!own && ownPart(system)) yield whole(`${system}\n${question}`, answer);
      else if (rounds.length === 1) yield whole(question, own && answer);
      if (own && (rounds.length > 1 || own !== question)) yield part(own, answer);
    }
    if (rounds.length > 1)
      yield whole(
        turns
          .slice(0, -1)
          .flatMap(({ role, content }) => (role === "system" ? [] : content))
          .join("\n"),
      );
  }
}
