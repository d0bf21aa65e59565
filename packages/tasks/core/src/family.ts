import type { CorpusSource } from "./corpus.ts";
import type { Importer } from "./importer.ts";
import type { Task } from "./task.ts";

/** A problem as boxes and arrows, for a report to draw. */
export interface Diagram {
  /** What it shows, such as `plan`. */
  kind: string;
  title: string;
  note: string;
  /** `text` is left out where room is short; `value` always shows. */
  nodes: { id: string; heading: string; text?: string; value?: string; marked?: boolean }[];
  edges: { from: string; to: string; marked?: boolean }[];
  /** What a marked arrow means, and what a plain one does. */
  legend: { marked: string; plain: string };
}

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
  /** A picture of a problem of any of its tasks. */
  diagram?(problem: unknown): Diagram;
  /** A sentence for each `reason` that only this family gives. */
  readonly reasons?: Readonly<Record<string, string>>;
}
