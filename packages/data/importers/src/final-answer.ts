import { extractAnswer } from "@crosstrain/core";

/** GSM8K's `#### 15`, or a closing `The answer is 15.` */
const CLOSING_CUES = [
  /(?<!#)####[ \t]*([^#\s].*)$/,
  /(?:^|[.!?] )(?:(?:so|thus|therefore),? )?the (?:final )?answer is:? +(\S{1,40}?)\.?$/i,
];
const MARK = /<answer>|\\boxed|\\fbox/;

/** The answer that a worked solution marks as its final one, if it marks one. */
export function finalAnswerOf(solution: string): string | undefined {
  const text = solution.trimEnd();
  const lastLine = text.slice(text.lastIndexOf("\n") + 1).slice(-500);
  const cued = CLOSING_CUES.map((cue) => cue.exec(lastLine)?.[1]).find(Boolean);
  const marked = cued ?? text;
  if (!MARK.test(marked)) return cued;
  const answer = extractAnswer(marked, {}, { verbatim: true });
  return "reason" in answer ? cued : answer.text.trim();
}
