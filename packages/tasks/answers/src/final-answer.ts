/** Datasets teach more ways to end a reply than tags and boxes. Each is put in tags, so that core's rules judge them all. */
import {
  type AnswerFormat,
  extractAnswer,
  findReply,
  type Judge,
  judgeAnswer,
  type ScoreOptions,
  type Verdict,
} from "@crosstrain/core";

const HASHES = /(?<!#)####(?!#)[ \t]*/.source;
const STATEMENT =
  /(?<=^|\n|[.!?] )\*{0,2}(?:(?:so|thus|therefore),? )?(?:the )?(?:(?:final|correct) )?answer(?: is\b:?|\*{0,2}:)(?:\*\*(?=\s))?[ \t]*/
    .source;
const CUED = new RegExp(`(?:${HASHES}|${STATEMENT})((?:(?!####|${STATEMENT})[^\\n])+)`, "gi");
const CUE_IN_LAST_LINE = new RegExp(`${HASHES}[^\\n]+$`);

const tagged = (value: string): string => `<answer>${value}</answer>`;

/** Judges what a reply marks, or gives after `####` or "The answer is", or else the whole of a bare reply. */
export function judgeReply(
  completion: string,
  options: ScoreOptions,
  format: AnswerFormat,
  judge: Judge,
): Verdict {
  const found = extractAnswer(completion, {}, format);
  const isUnmarked = "reason" in found && found.reason === "no_answer";
  const reply = findReply(completion);
  const text = reply.text.trimEnd();
  // Beside a mark, hashes that do not end the reply are a Markdown heading.
  if (!isUnmarked && !CUE_IN_LAST_LINE.test(text.slice(text.lastIndexOf("\n") + 1)))
    return judgeAnswer(completion, options, format, judge);

  const cued = text.replace(CUED, (_, value: string) => {
    const [or = ""] = / (?:or|and) $/.exec(value) ?? [];
    return tagged(value.slice(0, value.length - or.length)) + or;
  });
  const isBare = cued === text;
  const verdict = judgeAnswer(isBare ? tagged(text) : cued, {}, format, judge);
  const isUnread = ["bad_format", "empty_answer", "answer_too_long"].includes(verdict.reason);
  if (isBare && isUnread) return judgeAnswer(completion, options, format, judge);
  if (isBare && options.lenient && verdict.reason === "several_answers")
    return judgeAnswer(completion, options, format, judge);
  return { ...verdict, at: reply.start + Math.min(verdict.at, text.length) };
}
