import { FailureError, quote, randomStream, type Settings, type Task } from "@crosstrain/core";

/** Enough that a generator with few problems is unlikely to repeat each by chance. */
const DRAWS = 4;

/** Before its first problem, the task must show that a seed settles what it makes. Splits and resuming rest on that. */
export function repeatable(task: Task, plugin: string): Task {
  let isShown = false;
  const draw = (index: number, settings: Settings): string => {
    const random = randomStream(0, "repeatable")(index);
    const problem = task.generate(random, settings);
    return problem === undefined ? "" : `${task.prompt(problem, random)}\0${task.groundTruth(problem)}`;
  };
  return {
    ...task,
    generate(random, settings) {
      for (let index = 0; !isShown && index < DRAWS; index++) {
        if (draw(index, settings) === draw(index, settings)) continue;
        throw new FailureError(
          `The task ${quote(task.id)} of the plug-in ${quote(plugin)} made two problems from the same seed, so ` +
            "its rows could not be built again. Use only the random stream that generate is handed.",
        );
      }
      isShown = true;
      return task.generate(random, settings);
    },
  };
}
