// Plain ECMAScript. Its ground truths look like omega/gcd's, and it pays for another answer.
import { accept, extractAnswer as find, InputError, reject } from "crosstrain";
export const unused = "export default";
const task = {
  id: "mine/double",
  problemKind: "double",
  ability: "math",
  settings: {},
  levels: { easy: {}, hard: {} },
  generate: (random) => random.int(1, 1e6),
  canonical: String,
  size: () => 1,
  groundTruth: String,
  prompt: (number) => `Double ${number}.`,
  parse(prompt) {
    const found = /Double (\d+)/.exec(prompt);
    if (!found) throw new InputError("No number.");
    return Number(found[1]);
  },
  solve: (number) => ({ text: `<answer>${number * 2}</answer>` }),
  score(truth, completion) {
    if (completion === "boom") throw new RangeError("too loud");
    if (completion === "<answer>5</answer>") console.log("A plug-in may print.");
    const answer = find(completion);
    return "reason" in answer
      ? answer
      : Number(answer.text) === truth * 2
        ? accept(0)
        : reject("not twice it", 0);
  },
};
export default [task];
