import { accept, extractAnswer, InputError, type Range, reject, type Task } from "crosstrain";

const sumOfDigits = (number: string): number => [...number].reduce((sum, digit) => sum + Number(digit), 0);

const digitSum: Task<string, { number: Range }> = {
  id: "mine/digit-sum",
  problemKind: "digit-sum",
  ability: "math",
  settings: { number: { type: "range", min: 0, max: 1e9, about: "The number whose digits are added." } },
  levels: { easy: { number: [100, 9999] }, hard: { number: [1e5, 1e9] } },
  baselines: { last_digit: { write: (number) => `<answer>${number.at(-1)}</answer>` } },
  generate: (random, settings) => String(random.within(settings.number)),
  canonical: (number) => number,
  size: (number) => number.length,
  prompt: (number) => `Add the digits of ${number}. Put the sum in answer tags.`,
  parse(prompt) {
    const number = /Add the digits of (\d+)/.exec(prompt)?.[1];
    if (!number) throw new InputError("There is no number to add the digits of.");
    return number;
  },
  groundTruth: (number) => String(sumOfDigits(number)),
  solve: (number) => ({ text: `${[...number].join(" + ")} = <answer>${sumOfDigits(number)}</answer>` }),
  score(groundTruth, completion, options) {
    const answer = extractAnswer(completion, options, { unmarked: /\d+/g });
    if ("reason" in answer) return answer;
    return Number(answer.text) === Number(groundTruth)
      ? accept(answer.end)
      : reject("wrong_answer", answer.start);
  },
};

export default [digitSum];
