import { type Catalog, DEFAULT_CATALOG } from "@crosstrain/catalog";
import type { Importer, Task } from "@crosstrain/core";

/** What the catalog knows of the problems of the task that is imported. */
export interface Kind {
  task: Task;
  catalog: Catalog;
  importer: Importer;
  /** The task, then the other views of its problems. */
  views: Task[];
}

/** The task need not be in the catalog: a new view of a known kind of problem gets that family's importer. */
export function kindOf(task: Task, catalog: Catalog = DEFAULT_CATALOG): Kind {
  const isView = ({ problemKind }: Task): boolean => problemKind === task.problemKind;
  const { importer = {} } =
    catalog.entries.find(({ family }) => family.importer && family.tasks.some(isView))?.family ?? {};
  const views = [task, ...catalog.tasks.filter((other) => isView(other) && other.id !== task.id)];
  return { task, catalog, importer, views };
}

export function isTrace(task: Task): boolean {
  return "searchTree" in task;
}

/** Such a task's problem is an object with a `question` and an `answer`, and its scorer may read any other key too. */
export function scoresWholeEntries(task: Task): boolean {
  return task.recall !== undefined && task.truthIsProblem === true;
}
