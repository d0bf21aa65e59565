import { asynchowGraph, asynchowLanguage } from "@crosstrain/asynchow";
import { idOf, LEVELS, randomStream } from "@crosstrain/core";
import { perCpuSecond, showFigure } from "./measure.ts";

const TRIES = 10_000;
const stream = randomStream(0, "bench");

for (const level of LEVELS) {
  const settings = asynchowLanguage.levels[level];
  const draw = () =>
    Array.from({ length: TRIES }, (_, i) => asynchowLanguage.generate(stream(i), settings) ?? []).flat();
  const drawn = perCpuSecond(() => draw().map((plan) => idOf(asynchowLanguage, plan)).length);
  showFigure(`${level} plans drawn, with their ids`, drawn, "per CPU-second");

  const plans = draw().slice(0, 2000);
  for (const task of [asynchowLanguage, asynchowGraph]) {
    const checked = perCpuSecond(() =>
      plans.reduce((right, plan, i) => {
        const solution = task.solve(plan, stream(i), settings);
        const truth = task.groundTruth(task.parse(task.prompt(plan, stream(i))));
        return right + ("text" in solution ? task.score(truth, solution.text, {}).acc : 0);
      }, 0),
    );
    showFigure(`${task.id} ${level}: worded, solved and rechecked`, checked, "per CPU-second");
  }
}
