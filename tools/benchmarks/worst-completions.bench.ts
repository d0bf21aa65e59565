/** The slowest of some hostile 1 MB completions, for each task and in every mode. */
import { randomStream, type ScoreOptions, type Task } from "@crosstrain/core";
import { score, TASKS } from "@crosstrain/rewards";
import { perCpuSecond, showFigure } from "./measure.ts";

const SIZE = 2 ** 20;
const LONGEST_ANSWER = 1980;
const MODES: ScoreOptions[] = [{}, { lenient: true, strict: true }];

/** Each is repeated: to 1 MB, bare and marked, and to the longest answer that is still parsed. */
const UNITS = Object.values({
  digits: ["9", "9,999", "1.", "1 ", "one "],
  brackets: ["(", "()", "{", "{}", "}", "["],
  markup: ["-", "*", " **a", "$", "\\", " ", "\n", "\u3000", "\\text{", "answer is "],
  arithmetic: ["1+", "1/7+", "9^", "\\frac{1}{"],
  durations: ["1 min ", "1 min or ", "1 year = ", "the "],
  logic: ["v1=T ", "v1 | ", "or "],
  marks: ["<answer>", "</answer>", "<think>", "</think>", "\\boxed{", "\\boxed{1}"],
  traces: ["[STEP] ", "[GOAL] 1 ", "[BACKTRACK] ", "[RES] "],
}).flat();

function fill(unit: string, length: number): string {
  return unit.repeat(Math.floor(length / unit.length));
}

function* hostileCompletions(prompt: string, solution: string): Generator<[name: string, text: string]> {
  const firstEvaluation = solution.slice(0, solution.indexOf("[EVAL]") + "[EVAL] ".length);
  for (const unit of UNITS) {
    const name = JSON.stringify(unit);
    const endless = fill(unit, SIZE);
    yield [name, endless];
    yield [`${name} in a box`, `\\boxed{${endless}}`];
    yield [`${name} in short tags`, `${fill("x", SIZE)}<answer>${fill(unit, LONGEST_ANSWER)}?</answer>`];
    if (solution.includes("[EVAL]")) yield [`${name} as an evaluation`, firstEvaluation + endless];
  }
  yield ["nested boxes", fill("\\boxed{", (SIZE * 7) / 8) + fill("}", SIZE / 8)];
  yield ["the solution, repeated", fill(`${solution} `, SIZE)];
  const state = /\[STATE\] ([^[]+)/.exec(prompt)?.[1];
  if (!state) return;
  // Out of order, a true state cannot be matched as text and must be compared by meaning.
  const separator = state.includes("&") ? " & " : " ";
  const reordered = state.trim().split(separator).reverse().join(separator);
  yield ["a true state, reordered and repeated", fill(`[STATE] ${reordered} `, SIZE)];
}

function hardProblem(task: Task): { truth: string; prompt: string; solution: string } {
  const stream = randomStream(0, "worst");
  for (let index = 0; ; index++) {
    const random = stream(index);
    const problem = task.generate(random, task.levels.hard);
    const solution = problem === undefined ? undefined : task.solve(problem, random, task.levels.hard);
    if (solution && "text" in solution) {
      return {
        truth: task.groundTruth(problem),
        prompt: task.prompt(problem, random),
        solution: solution.text,
      };
    }
  }
}

for (const task of TASKS) {
  const { truth, prompt, solution } = hardProblem(task);
  let slowest = { name: "", elapsed: -1, run: (): number => 1 };
  for (const [name, completion] of hostileCompletions(prompt, solution)) {
    for (const options of MODES) {
      const run = (): number => (score(task.id, truth, completion, options) ? 1 : 0);
      const start = process.cpuUsage();
      run();
      const { user, system } = process.cpuUsage(start);
      if (user + system > slowest.elapsed) slowest = { name, elapsed: user + system, run };
    }
  }
  console.log(`${task.id}, slowest on ${slowest.name}`);
  showFigure("first call", slowest.elapsed / 1000, "CPU-ms", "under 100");
  showFigure("later calls", 1000 / perCpuSecond(slowest.run), "CPU-ms");
}
