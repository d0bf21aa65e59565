import type { CorpusSource } from "./corpus.ts";
import type { Importer } from "./importer.ts";
import type { Task } from "./task.ts";

/** All that the product knows of one kind of problem. */
export interface Family {
  /** Such as `countdown`. */
  readonly name: string;
  /** Raised when any completion's verdict changes, so that stored rollouts are scored again. Default 1. */
  readonly revision?: number;
  readonly tasks: readonly Task[];
  readonly sources?: readonly CorpusSource[];
  /** Without one, `import` reads questions alone, through each task's `parse`. */
  readonly importer?: Importer;
  /** A sentence for each `reason` that only this family gives. */
  readonly reasons?: Readonly<Record<string, string>>;
}
