/** None holds a duration, so an echoed prompt can never be right. */
export const ANSWER_REQUESTS = [
  "Think step by step, then give the time with its unit in <answer></answer> tags.",
  "Show your working, and finish with the duration, units included, inside <answer></answer>.",
  "Reason it out first. Put the final duration, with units, in <answer></answer>.",
];

const OFFICIAL_EXAMPLE = /(?:<answer><\/answer> )?\(e\.g\.,? <answer>1 min<\/answer>\)/g;

/**
 * The official prompts end with an example that is the right answer to a one-minute plan.
 * Blanks of the same length keep the verdict's offsets true.
 */
export function withoutFormatExample(completion: string): string {
  return completion.replace(OFFICIAL_EXAMPLE, (example) => " ".repeat(example.length));
}
