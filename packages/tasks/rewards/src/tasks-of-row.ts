import type { Catalog } from "@crosstrain/catalog";
import type { Task } from "@crosstrain/core";

export interface RowTasks {
  /** The row names these, or they read its prompt back to exactly its ground truth. */
  proven: string[];
  /** These take a ground truth of this form. */
  possible: string[];
}

function holds(test: () => boolean): boolean {
  try {
    return test();
  } catch {
    // The row is most likely another task's, so no error is a fault.
    return false;
  }
}

function namedTask(catalog: Catalog, groundTruth: string): string[] {
  const named = (): string => (JSON.parse(groundTruth) as { task: string }).task;
  return holds(() => typeof named() === "string" && catalog.has(named())) ? [named()] : [];
}

function poses(task: Task, prompt: string, groundTruth: string): boolean {
  if (task.recall) return task.groundTruth(task.recall(prompt, groundTruth)) === groundTruth;
  return task.groundTruth(task.parse(prompt)) === groundTruth;
}

/** For a trainer that hands over a prompt and a ground truth, but not the `data_source`. */
export function tasksOfRow(catalog: Catalog, groundTruth: string, prompt: string): RowTasks {
  const named = namedTask(catalog, groundTruth);
  if (named.length > 0) return { proven: named, possible: named };
  const takers = catalog.tasks.filter((task) => holds(() => task.score(groundTruth, "", {}).acc === 0));
  // Within one of our families, the tasks that take a ground truth score it alike, so the first serves.
  const familyOf = ({ id }: Task): string =>
    catalog.pluginsFor([id]).length > 0 ? id : catalog.familyOf(id).name;
  const oneOfEach = (tasks: Task[]): string[] =>
    tasks
      .filter((task, index) => tasks.findIndex((other) => familyOf(other) === familyOf(task)) === index)
      .map(({ id }) => id);
  return {
    proven: oneOfEach(takers.filter((task) => holds(() => poses(task, prompt, groundTruth)))),
    possible: oneOfEach(takers),
  };
}
