import { type AnswerFormat, parseNumeral } from "@crosstrain/core";
import { matchAt, readDuration } from "./read-duration.ts";
import { UNIT_PATTERN } from "./units.ts";

const AMOUNT_START = /(?<![\w.,/])\d/g;
const RANGE_BEFORE = /(?<=(between +\d[\d.,]* +and +|\d[\d.,]* +(?:to|or) +))/iy;
const UNIT_IN_BRACKETS = new RegExp(String.raw` *\((?:in )?(${UNIT_PATTERN})\)`, "iy");
const UNIT_BEFORE = new RegExp(String.raw`(?<=(?:\bin |\()(${UNIT_PATTERN})[),]? *(?:is|is:|:|=)\s*)`, "iy");

/** The whole duration that a box is part of: `\boxed{90} minutes`, or `\boxed{1} hour \boxed{30} minutes`. */
export const durationAround: NonNullable<AnswerFormat["widen"]> = (plain, from, to) => {
  const boxed = plain.slice(from, to);
  const isAmount = parseNumeral(boxed) !== undefined;
  const lineStart = plain.lastIndexOf("\n", from) + 1;
  const earlier = [...plain.slice(lineStart, from).matchAll(AMOUNT_START)].map(
    ({ index }) => lineStart + index,
  );
  for (const start of [...earlier, from]) {
    const end = readDuration(plain, start)?.end ?? 0;
    if (end < to || (start === from && end === to)) continue;
    // After a comma or a line break, a whole duration is more likely said again than added to.
    if (!isAmount && /[,\n]/.test(plain.slice(start, from) + plain.slice(to, end))) continue;
    // A range is taken in, so that it is refused and not read from its tail.
    return { from: start - (matchAt(RANGE_BEFORE, plain, start)?.[1]?.length ?? 0), to: end };
  }
  const unit = isAmount && (matchAt(UNIT_IN_BRACKETS, plain, to) ?? matchAt(UNIT_BEFORE, plain, from));
  return unit ? { from, to, text: `${boxed} ${unit[1]}` } : undefined;
};
