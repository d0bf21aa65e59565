// What the words and signs around a marked answer do to it. Every pattern here reads a bounded stretch.

import { endOf } from "./markup.ts";

/** How far the words that bear on an answer may stand from it. */
export const REACH = 2000;

const GLUE = String.raw`(?:[\s$*]|\\[([ ,]|\\text\{|\}){0,8}`;
const DENIAL = new RegExp(
  String.raw`(?<=(?:(?:(?<!\b(?:if|why) )\bnot|n['’]t|\bnever|\bcannot)(?: be| equal(?: to)?)?|\binstead of|\brather than|\\neq?|≠|!=|(?:^|[\s(])~~(?![\s~]))${GLUE})`,
  "iy",
);

/** "Not \boxed{46}", or a mark that is struck out. */
export function isDenied(text: string, start: number): boolean {
  return endOf(DENIAL, text, start) >= 0;
}

const SPACE = " {0,24}";
const OPERATOR = String.raw`(?:[×÷·^±]|\\(?:times|cdot|div|pm|mp|bmod)|\b(?:plus|minus|times|divided by))`;
const COMPARISON = String.raw`(?:[≤≥]|[<>]=|\\[lg](?:eq?|t)|\b(?:(?:less|more|greater|fewer|larger|smaller|longer|shorter) than|at most|twice|half of|negative|(?:square|cube)(?: root)? of|(?:multiple|factor) of))`;
const FUNCTION = String.raw`(?:\\(?:sqrt(?:\[\w\])?|[dtc]?frac(?:\{[^{}]{0,20}\})?|binom|log(?:_\w)?|ln|exp|sin|cos|tan|lfloor|lceil)|√)`;
const TERM_BEFORE = new RegExp(
  "(?<=" +
    [
      String.raw`(?:${OPERATOR}|${COMPARISON}|${FUNCTION})${SPACE}[{(]?${SPACE}`,
      String.raw`\w_\{${SPACE}|\b(?:sqrt|log|ln|exp|gcd|lcm|max|min)\((?:\d{1,20},)?${SPACE}`,
      // These are also bullets, dashes and quotation marks, so they need an operand.
      String.raw`(?:[\d)]${SPACE}(?:[-−–/<>]|\*(?!\*)| x )|\S${SPACE}\+|\b[a-z] [<>])${SPACE}\(?${SPACE}`,
    ].join("|") +
    ")",
  "iy",
);
const TERM_AFTER = new RegExp(
  String.raw`${SPACE}\)?${SPACE}(?:(?:${OPERATOR}|[-−–+/]|\*(?!\*)|x )${SPACE}[({]?${SPACE}(?:\d|\\[a-z])|[\^²³%‰]|\\(?:%|pi|sqrt|[dt]?frac)|π|` +
    String.raw`(?:squared|cubed|factorial|percent|hundred|thousand|[mb]illion|or (?:more|less|so|higher|lower))\b)`,
  "iy",
);
/** Signs that count only where they touch the box, or stand with it between dollars. */
const TOUCHES_BEFORE = /(?<=\d(?:[.,]|\*\*)?|(?<![-\w])[-−]\$?|(?:\S ?\$|\\[([]) ?[-−] )/y;
const TOUCHES_AFTER =
  /[.,]?\d|[a-z](?![a-z])|\*\*\d|! {0,8}(?:\$|\\[)\]]|[×·/^]|\\(?:times|cdot|div))|_[\d{]/y;

/** Whether the value from `from` to `to` is an operand, in a text whose markup is blanked. */
export function isOperand(plain: string, from: number, to: number): boolean {
  return endOf(TERM_BEFORE, plain, from) >= 0 || endOf(TERM_AFTER, plain, to) >= 0;
}

export function touchesTerm(text: string, start: number, end: number | undefined): boolean {
  return (
    endOf(TOUCHES_BEFORE, text, start) >= 0 || (end !== undefined && endOf(TOUCHES_AFTER, text, end) >= 0)
  );
}

const WRONG = String.raw`(?:\w+ly )?(?:wrong|incorrect|false|invalid|not (?:quite )?(?:right|correct|it|the answer)|an? (?:mistake|error|slip|typo))`;
const IS_WRONG = String.raw`(?:(?:['’]s| is| was| seems| looks| must be) ${WRONG}|(?: isn['’]t| wasn['’]t| can(?:['’]t|not) be| does(?:n['’]t| not) (?:seem|look)) (?:right|correct)| does(?:n['’]t| not) work)`;
const CLAUSE_START = String.raw`(?<=(?:^|[.!?,;:\n—–(>*-]|\b(?:but|wait|actually|hmm|oh|no|so|think|realize|see))[ *]{0,4})`;
const WITHDRAWAL = new RegExp(
  [
    String.raw`^(?:\W{0,12}(?:no[,.!:]|nope\b|which${IS_WRONG})|[^\w\n.]{0,8}?${IS_WRONG})`,
    String.raw`\b${CLAUSE_START}(?:` +
      [
        `(?:that|this|it|(?:my|that|this|the) (?:previous |above )?(?:answer|result)(?: above)?|the above)${IS_WRONG}`,
        String.raw`I(?:['’]ve| have)? (?:made an? (?:\w+ )?(?:mistake|error|slip)|was wrong|mis(?:calculated|read|counted)|take (?:that|it) back|retract|withdraw)`,
        "(?:scratch|strike|ignore|disregard|forget) (?:that|this|the above)",
        String.raw`wait\W{1,3}no(?=[,.!:]|$)|no\W{1,3}wait|actually\W{1,3}no(?=[,.!:]|$)|never ?mind|oops|correction(?=:)`,
        "let(?: me|['’]s) (?:redo|start (?:over|again)|try again|(?:fix|correct) (?:that|this))",
        String.raw`(?:actually|no|sorry),? (?:it|the \w+)(?:['’]s| is| should be)(?= \W{0,3}\d)`,
      ].join("|") +
      String.raw`)\b`,
  ].join("|"),
  "gi",
);
const REAFFIRMED =
  /\b(?:it|that|I|answer|result)(?:['’]s| is| was)(?: indeed| still)? (?:right|correct)\b(?! that)|\b(?:answer|result|it) (?:still )?(?:stands|holds)\b/i;
const RESTATED = /(?:\bis|['’]s|\bbe)(?: indeed| still)? [$*]*([^\n]{1,200}?)[$*]*(?:[.!](?!\d)|$)/g;

/** Where the text after an answer takes it back and leaves it so, or -1. */
export function findWithdrawal(tail: string, answer: string): number {
  if (!/[a-z]{2}/i.test(tail) || tail.search(WITHDRAWAL) < 0) return -1;
  const last = [...tail.matchAll(WITHDRAWAL)].at(-1)!;
  const rest = tail.slice(last.index);
  const stands = REAFFIRMED.test(rest) || [...rest.matchAll(RESTATED)].at(-1)?.[1] === answer;
  return stands ? -1 : last.index;
}

const HEDGES = String.raw`or|maybe|perhaps|possibly|probably|alternatively|otherwise|else|either|vs|versus|unless|(?:could|might|may|can)(?: also| well)? be|(?:an)?other (?:\w+ )?(?:possibility|option|candidate|answer|guess)|alternative|if(?: [\w'’ ]{0,24}?(?:not|wrong|incorrect))?`;
const CORRECTIONS = String.raw`no|nope|wait|actually|rather|instead|sorry|oops|correct\w*|mistake|wrong|incorrect|error|slip|typo|meant?|scratch|second thought|so|therefore|thus|hence`;
const CUE = new RegExp(String.raw`\b(?:(${HEDGES})|${CORRECTIONS})\b`, "gi");
const FEW_WORDS = /^[^\w.=]*(?:(?:\.(?!\s+[A-Z])|[\w'’]+\b(?: *=)?)[^\w.=]*){0,7}$/;
const LIST_WORDS =
  /\b(?:and|also|item|option|candidate|guess|first|second|third|[a-z]|\d{1,2}(?= *[.):]))\b/gi;
const MAX_LINK = 200;

/** How one answer leads to the next. */
export type Link = "hedge" | "list" | "correction" | "none";

const wordsOf = (text: string): string =>
  (text.replace(LIST_WORDS, "").match(/[\p{L}\d]+/gu) ?? []).join(" ");

/** `gap` stands between the two answers, and `lead` before the first. Both have their markup blanked. */
export function linkOf(gap: string, lead: string): Link {
  const cue = [...gap.slice(-MAX_LINK).matchAll(CUE)].at(-1);
  if (cue && !cue[1]) return "correction";
  if (cue && FEW_WORDS.test(cue.input.slice(cue.index + cue[0].length))) return "hedge";
  if (gap.length > MAX_LINK || /^\s*(?:=|[-=]+>|[→⇒])\s*$|\bstep\b|<\/think>/i.test(gap)) return "none";
  // Two answers that are led in by the same words are a list too.
  const words = wordsOf(gap).toLowerCase();
  return ` ${wordsOf(lead).toLowerCase()}`.endsWith(words && ` ${words}`) ? "list" : "none";
}

const OR = String.raw`[ ,;(]*(?:(?:but |and )?(?:or|maybe|perhaps|possibly|alternatively|(?:it )?(?:could|might)(?: also)? be)[ ,]+){1,3}`;
const OFFERS_ANOTHER = new RegExp(String.raw`^[\s.]*${OR}(?:it(?: is|['’]s) +)?$`, "i");
const LISTS_ANOTHER = /^[\s,;/&|(•-]*(?:and\s+)?$/;
const STANDS_ALONE_BEFORE = /(?:^|\n|\b(?:is|are|be|either|or)|[:,;])[ *•(-]*$/i;
const STANDS_ALONE_AFTER = /^[ )]*(?:$|[\n.,;?!]|(?:or|and|if)\b)/;

/**
 * The unmarked values that are offered beside an answer: after an "or", and inside tags also in a list.
 * `before` and `after` have their markup blanked.
 */
export function valuesBeside(before: string, after: string, value: RegExp, isInTags: boolean): string[] {
  const joins = (gap: string): boolean => OFFERS_ANOTHER.test(gap) || (isInTags && LISTS_ANOTHER.test(gap));
  const values: string[] = [];
  const previous = [...before.matchAll(value)].at(-1);
  if (previous && STANDS_ALONE_BEFORE.test(before.slice(0, previous.index))) {
    const gap = before.slice(previous.index + previous[0].length);
    const endsSentence =
      /^ *\n/.test(gap) &&
      /[a-z]/i.test(before.slice(before.lastIndexOf("\n", previous.index) + 1, previous.index));
    if (joins(gap) && !endsSentence) values.push(previous[0].trim());
  }
  const [next] = after.matchAll(value);
  if (
    next &&
    joins(after.slice(0, next.index)) &&
    STANDS_ALONE_AFTER.test(after.slice(next.index + next[0].length))
  )
    values.push(after.slice(0, next.index).includes("(") ? next[0].replace(/ *\)$/, "") : next[0].trim());
  return values;
}
