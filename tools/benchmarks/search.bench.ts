import { type CorpusSource, type Level, randomStream } from "@crosstrain/core";
import { CORPUS_SOURCES, findCorpusSource, findTask, score } from "@crosstrain/rewards";
import { perCpuSecond, showFigure } from "./measure.ts";

const stream = randomStream(0, "benchmark");

/** Counts bytes, since an engine puts off joining a string until something reads it. */
function drawRate(source: CorpusSource, level: Level, tries: number): number {
  return perCpuSecond(() => {
    let drawn = 0;
    for (let index = 0; index < tries; index++) {
      const document = source.draw(stream(index), source.levels[level]);
      if (document && Buffer.byteLength(document.text) > 0) drawn++;
    }
    return drawn;
  });
}

function checkRate(source: CorpusSource): number {
  const texts = Array.from({ length: 10_000 }, (_, index) => source.draw(stream(index), source.levels.easy))
    .filter((document) => document !== undefined)
    .map((document) => document.text);
  return perCpuSecond(() => texts.filter((text) => source.check(text).length > 0).length);
}

/** Each rollout has a ground truth of its own, so that no cache helps. */
function scoreRate(taskId: string, level: Level): number {
  const task = findTask(taskId);
  const settings = task.levels[level];
  const rollouts = Array.from({ length: 20_000 }, (_, index) => {
    const random = stream(index);
    const problem = task.generate(random, settings);
    const solution = problem === undefined ? undefined : task.solve(problem, random, settings);
    return solution && "text" in solution ? [{ truth: task.groundTruth(problem), text: solution.text }] : [];
  }).flat();
  return perCpuSecond(() => {
    const solved = rollouts.filter(({ truth, text }) => score(taskId, truth, text).acc === 1);
    if (solved.length < rollouts.length) throw new Error(`${taskId} refused a solution of its own.`);
    return solved.length;
  });
}

const UNIT = "per CPU-second";
const traces = findCorpusSource("countdown/trace");
showFigure("Countdown problems with traces, 3 numbers", drawRate(traces, "easy", 50_000), UNIT, "100,000");
showFigure("Countdown problems with traces, 4 numbers", drawRate(traces, "hard", 10_000), UNIT, "20,000");
for (const source of CORPUS_SOURCES) {
  if (source !== traces) showFigure(`${source.id} documents drawn`, drawRate(source, "easy", 20_000), UNIT);
  showFigure(`${source.id} documents checked`, checkRate(source), UNIT);
}
showFigure("countdown/trace verdicts, easy", scoreRate("countdown/trace", "easy"), UNIT, "100,000");
showFigure("countdown/answer verdicts, easy", scoreRate("countdown/answer", "easy"), UNIT, "300,000");
showFigure("countdown/answer verdicts, hard", scoreRate("countdown/answer", "hard"), UNIT);
showFigure("sat/trace verdicts, easy", scoreRate("sat/trace", "easy"), UNIT);
showFigure("sat/answer verdicts, easy", scoreRate("sat/answer", "easy"), UNIT);
