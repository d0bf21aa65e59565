import { accept, type AnswerFormat, blankLatex, peelMarkup, reject, type Scorer } from "@crosstrain/core";
import { badTruth } from "./bad-truth.ts";
import { judgeReply } from "./final-answer.ts";

const FORMAT: AnswerFormat = { unmarked: /(?<![\w'’])(?:[B-HJ]|[AI](?! (?!or\b|and\b)[a-z]))(?![\w'’])/g };
/** A label, alone or set off from the option's text, so that "A cat" chooses nothing. */
const CHOICE =
  /^(?:(?:option|choice) )?(?:[([] *([a-z]|\d\d?) *[)\]][.:]?(?:\s+|$)|([a-z]|\d\d?) *(?:[.):]?$|[.):]\s+|[-–—] +|(?=\(.{2})|\n\s*))([^]*)/i;
/** A further option with its label, or a label offered in the end. An initial, as in "John F. Kennedy", is neither. */
const ANOTHER =
  /(?:^|\n|[,;/]|\b(?:or|and)) *(?:\([A-J]\)|[A-J]\)|[A-J]\. )|(?<!\b[A-J],? )\b(?:[Oo]r|[Mm]aybe|[Pp]erhaps|[Pp]ossibly) +\(?[A-J\d]\)?(?:$|[\n.,?])|^(?:or|and) |^\(?[A-J]\)?$/;
const LIST = /^\(?[A-J]\)?(?:[\s,;/&]|or|and)+\(?[A-J]\b/;

interface Choice {
  label: string;
  text: string;
}

function choiceOf(spelling: string): Choice | undefined {
  const [, bracketed, plain, text] = CHOICE.exec(spelling) ?? [];
  return text === undefined ? undefined : { label: (bracketed ?? plain)!.toUpperCase(), text: text.trim() };
}

function offersAnother({ label, text }: Choice): boolean {
  const next = String.fromCharCode(label.charCodeAt(0) + 1);
  return ANOTHER.test(text) || text.includes(` ${next}. `) || text.includes(` ${next}) `);
}

const plain = (text: string): string =>
  peelMarkup({ text: blankLatex(text).replaceAll("**", ""), start: 0 }).text;

export const choice: Scorer = {
  id: "answer/choice",
  score(groundTruth, completion, options) {
    const truth = choiceOf(plain(groundTruth));
    if (!truth) throw badTruth(choice, groundTruth, 'it is not an option\'s label, such as B or "B. Paris"');
    return judgeReply(completion, options, FORMAT, ({ text, start, end }) => {
      const spelling = plain(text);
      if (truth.text.length > 1 && spelling === truth.text) return accept(end);
      const chosen = choiceOf(spelling);
      if (!chosen) return reject(LIST.test(spelling) ? "several_answers" : "bad_format", start);
      if (chosen.text !== truth.text && offersAnother(chosen)) return reject("several_answers", start);
      return chosen.label === truth.label ? accept(end) : reject("wrong_answer", start);
    });
  },
};
