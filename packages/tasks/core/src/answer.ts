// The answer is the last value that the model marks in its reply, if that value stands alone and is not taken back.

import { findWithdrawal, isDenied, type Link, linkOf, REACH, valuesBeside } from "./answer-context.ts";
import type { Answer, AnswerFormat, Judge } from "./answer-format.ts";
import { findMarks, isPlaceholder, type Mark } from "./answer-marks.ts";
import { contentOf, type MarkedText, type Reading, readMark } from "./answer-reading.ts";
import { valueInSentence } from "./answer-sentence.ts";
import { blankLatex, endOf, type Excerpt } from "./markup.ts";
import { parseNumeral } from "./numeral.ts";
import { findReply } from "./reply.ts";
import { findUnmarkedAnswer } from "./unmarked-answer.ts";
import { reject, type ScoreOptions, type Verdict } from "./verdict.ts";

/** In UTF-16 code units, markup included. */
export const MAX_ANSWER_LENGTH = 2000;

/** How many earlier marks are compared with the last. */
const MAX_RIVALS = 32;
const NUMBER = /(?<![\w.^])[-−]?\d+(?:\.\d+)?(?![\w^])/g;
/** Most marks follow a plain statement and end their sentence, so that nothing near them needs reading. */
const STATED = /(?<=(?:^|\b(?:is|equals|get)|:|[a-z)] ?=|\.\s)(?:[\s$]|\\[([]|\*\*){0,8})/y;
const ENDS_SENTENCE =
  /(?:[\s$]|\\[)\]]|\*\*){0,12}(?:\.?$|\.\s{1,4}(?=[A-Z])(?!Or|Maybe|Perhaps|Possibly|Alternatively|But|And|It|Could|Might))/y;

function unlessWithdrawn(
  answer: Answer,
  value: string,
  { text, start }: Excerpt,
  end: number,
  afterwards: string,
): Answer | Verdict {
  const tail = (text.slice(end, end + REACH) + afterwards).slice(0, REACH);
  const at = tail.length < 3 ? -1 : findWithdrawal(tail, value);
  return at < 0 ? answer : reject("withdrawn_answer", start + end + at);
}

const compact = (text: string): string => blankLatex(text).replace(/\s+/g, "").toLowerCase();

/** Finds the answer among the marks of one completion. */
class AnswerFinder {
  constructor(
    private readonly format: AnswerFormat,
    private readonly judge: Judge | undefined,
  ) {}

  private reasonFor(text: string): string | undefined {
    return this.judge?.({ text, start: 0, end: 0 }).reason;
  }

  /** Whether another value is the answer again. The task knows spellings that comparing texts cannot. */
  private agrees(answer: string, other: string): boolean {
    if (other === answer || compact(other) === compact(answer)) return true;
    const number = parseNumeral(answer);
    if (number && parseNumeral(other)?.equals(number)) return true;
    const isRight = (text: string): boolean => this.reasonFor(text) === "correct";
    return (isRight(answer) && isRight(other)) || isRight(`${answer} or ${other}`);
  }

  /** Whether an unmarked value could be an answer at all, and is not a line of the working. */
  private isCandidate(text: string): boolean {
    return ["correct", "wrong_answer", undefined].includes(this.reasonFor(text));
  }

  /** Tags that hold boxes stand for the last of them. */
  private read(marked: MarkedText, index: number): Answer | Verdict {
    const mark = marked.marks[index]!;
    const content = marked.text.slice(mark.from, mark.to);
    const start = marked.start + mark.from;
    const end = marked.start + mark.end;
    const boxes =
      mark.isBox || this.format.verbatim || !content.includes("ox") ? [] : findMarks(content).closed;
    if (boxes.length > 0) {
      const inner = this.last({ text: content, start, marks: boxes, isInTags: true }, "");
      if (inner) return "reason" in inner ? inner : { ...inner, end };
    }
    const { maxLength = MAX_ANSWER_LENGTH } = this.format;
    if (content.length > maxLength) return reject("answer_too_long", start + maxLength);
    const value = this.format.verbatim ? { text: content, start } : contentOf(marked, mark);
    return { text: value.text, start: value.start, end };
  }

  /** Whether the marks before `index` offer another value along with this one. */
  private hasRival(marked: MarkedText, index: number, answer: string, reading: Reading): boolean {
    const { text, marks, isInTags } = marked;
    let next = reading.start;
    for (let i = index - 1; i >= Math.max(0, index - MAX_RIVALS); i--) {
      const mark = marks[i]!;
      if (mark.end > next || isPlaceholder(text, mark)) continue;
      const own = this.read(marked, i);
      if ("reason" in own || isDenied(text, mark.start)) return false;
      const rival = readMark(marked, i, this.format);
      const link: Link = linkOf(
        blankLatex(text.slice(Math.max(rival.end, next - REACH), next)),
        rival.before,
      );
      if (link === "correction" || (link === "none" && !isInTags)) return false;
      const other = mark.isBox || this.format.verbatim || rival.end > mark.end ? rival.value.text : own.text;
      // A box next to tags is often a step of the working, such as the target or an amount with no unit.
      const mayBeWorking = link === "list" && mark.isBox !== marks[index]!.isBox;
      if (!this.agrees(answer, other) && (!mayBeWorking || this.reasonFor(other) === "wrong_answer"))
        return true;
      next = rival.start;
    }
    return false;
  }

  /** After a whole answer, a box may repeat just its result or its amount. */
  private isEcho(marked: MarkedText, index: number, number: string): boolean {
    if (index === 0 || !this.judge || !parseNumeral(number)) return false;
    const earlier = this.read(marked, index - 1);
    if ("reason" in earlier || this.reasonFor(number) === "correct") return false;
    return (
      earlier.text.startsWith(`${number} `) || this.reasonFor(`${earlier.text} = ${number}`) === "correct"
    );
  }

  /** Undefined if no mark offers a value. `afterwards` is reasoning that follows the text. */
  last(marked: MarkedText, afterwards: string): Answer | Verdict | undefined {
    const { text, marks, isInTags } = marked;
    const denied: Excerpt[] = [];
    for (let index = marks.length - 1; index >= 0; index--) {
      const mark = marks[index]!;
      if (isPlaceholder(text, mark)) continue;
      const isStated = endOf(STATED, text, mark.start) >= 0;
      if (!isStated && isDenied(text, mark.start)) {
        if (denied.push(contentOf(marked, mark)) > MAX_RIVALS) break;
        continue;
      }
      let answer = this.read(marked, index);
      if ("reason" in answer) return answer;
      if (marks.length === 1 && !isInTags && endOf(ENDS_SENTENCE, text, mark.end) >= 0) {
        const standsAlone = mark.isBox
          ? isStated && !this.format.widen
          : isStated || text[mark.start - 1] === "\n";
        if (standsAlone) return unlessWithdrawn(answer, answer.text, marked, mark.end, afterwards);
      }

      const reading = readMark(marked, index, this.format);
      if ((mark.isBox || reading.end > mark.end) && !this.format.verbatim)
        answer = { ...answer, ...reading.value };
      if (mark.isBox && index === marks.length - 1 && this.isEcho(marked, index, answer.text)) continue;
      const value = this.format.verbatim ? reading.value.text : answer.text;
      const beside = valuesBeside(reading.before, reading.after, this.format.unmarked ?? NUMBER, isInTags);
      if (
        beside.some((other) => this.isCandidate(other) && !this.agrees(value, other)) ||
        this.hasRival(marked, index, value, reading)
      )
        return reject("several_answers", answer.start);
      if (reading.isPartOfTerm) return reject("bad_format", answer.start);
      const denial = denied.find((other) => compact(other.text) === compact(value));
      if (denial) return reject("withdrawn_answer", denial.start);
      return unlessWithdrawn(answer, value, marked, reading.end, afterwards);
    }
    return denied[0] && reject("bad_format", denied[0].start);
  }
}

/** A mark that is cut off was to replace the one before it, unless it had already said the same. */
function replaces(reply: Excerpt, unclosed: Mark, last: Mark): boolean {
  if (unclosed.start < last.end) return false;
  if (Math.max(unclosed.to - unclosed.from, last.to - last.from) > MAX_ANSWER_LENGTH) return true;
  return contentOf(reply, unclosed).text !== contentOf(reply, last).text;
}

/** Arithmetic in tags that end the completion, after nothing but lines of arithmetic. */
const PLAIN_REPLY = /^(?:[\d +\-*/()=\n]*\n)?<answer>([\d(](?:[\d +\-*/()]*[\d)])?)<\/answer>$/;

/** The short path: no word, marker or markup can bear on such an answer, so nothing is searched. */
export function plainAnswer(completion: string, format: AnswerFormat): Answer | undefined {
  const text = PLAIN_REPLY.exec(completion)?.[1];
  if (text === undefined || text.length > (format.maxLength ?? MAX_ANSWER_LENGTH) || text.includes("**"))
    return undefined;
  const end = completion.length;
  return { text, start: end - "</answer>".length - text.length, end };
}

export function searchForAnswer(
  completion: string,
  options: ScoreOptions,
  format: AnswerFormat,
  judge?: Judge,
): Answer | Verdict {
  const reply = findReply(completion);
  const { text, start, openReasoning } = reply;
  const { closed, unclosed } = findMarks(text);
  const last = closed[closed.length - 1];
  if (last) {
    if (unclosed && replaces(reply, unclosed, last)) return reject("unclosed_answer", start + unclosed.start);
    const afterwards =
      openReasoning === undefined ? "" : completion.slice(openReasoning, openReasoning + REACH);
    const found = new AnswerFinder(format, judge).last(
      { text, start, marks: closed, isInTags: false },
      afterwards,
    );
    if (found)
      return "reason" in found || found.text !== "" ? found : reject("empty_answer", start + last.from);
  }

  const { unmarked, maxLength = MAX_ANSWER_LENGTH } = format;
  // Only after the last empty mark, since an echoed prompt ends with one and may hold an example.
  const from = last?.end ?? 0;
  const found =
    options.lenient &&
    unmarked &&
    findUnmarkedAnswer({ text: text.slice(from), start: start + from }, unmarked, maxLength);
  if (found) return found;
  if (last) {
    // With no other answer, what looks like a placeholder may be one: "answer" is a word, and "..." is Morse.
    const value = format.verbatim
      ? { text: text.slice(last.from, last.to), start: start + last.from }
      : contentOf(reply, last);
    return value.text.trim() === ""
      ? reject("empty_answer", start + last.from)
      : { ...value, end: start + last.end };
  }
  if (openReasoning !== undefined) return reject("unclosed_think", openReasoning);
  return unclosed
    ? reject("unclosed_answer", start + unclosed.start)
    : reject("no_answer", completion.length);
}

/**
 * Finds the answer that counts: the last `<answer>…</answer>` or `\boxed{…}` in the model's reply. Returns a
 * verdict where there is none, or where it is hedged, withdrawn or part of a larger term. Tell the two apart
 * with `"reason" in result`.
 */
export function extractAnswer(
  completion: string,
  options: ScoreOptions = {},
  format: AnswerFormat = {},
): Answer | Verdict {
  return plainAnswer(completion, format) ?? searchForAnswer(completion, options, format);
}

/**
 * Finds the answer as `extractAnswer` does, and judges it. With a judge at hand, one value in two spellings is
 * no hedge, and a sentence around the value is read.
 */
export function judgeAnswer(
  completion: string,
  options: ScoreOptions,
  format: AnswerFormat,
  judge: Judge,
): Verdict {
  const answer = plainAnswer(completion, format) ?? searchForAnswer(completion, options, format, judge);
  if ("reason" in answer) return answer;
  const verdict = judge(answer);
  if (verdict.reason !== "bad_format" && verdict.reason !== "several_answers") return verdict;
  const value = valueInSentence(answer, format);
  const second = value && judge({ ...answer, ...value });
  return second && second.reason !== "bad_format" ? second : verdict;
}
