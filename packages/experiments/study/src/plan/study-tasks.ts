/** What each name of a task in a study file stands for. */
import { basename, dirname } from "node:path";
import type { GeneratedTask } from "@crosstrain/backends";
import { type Split, SPLITS } from "@crosstrain/core";
import { checkSchema, type Complain } from "@crosstrain/files";
import {
  fileSourceSchema,
  LOCATION_KEYS,
  nameOfFile,
  namesFile,
  sourceKeysSchema,
} from "@crosstrain/sources";
import { z } from "zod";
import type { FileTask } from "../data/file-source.ts";
import { DEFAULT_ROWS } from "../data/generated-tasks.ts";
import type { Use } from "../data/uses.ts";
import { generatedTaskSchema, isTaskId, type StudyFileContent, taskNameSchema } from "./study-schema.ts";
import type { Condition, Study } from "./study.ts";

type Keys = Record<string, unknown>;

/** A file of such a name is known by its folder. */
const PLAIN_NAME = /^(?:train|data|dataset|rows)(?:-\d+-of-\d+)?$/;

function nameOfPath(path: string): string {
  const [stem, folder] = [nameOfFile(path), basename(dirname(path))];
  const name =
    PLAIN_NAME.test(stem) && /\w/.test(folder) && !PLAIN_NAME.test(folder) ? `${folder}-${stem}` : stem;
  const plain = name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[^\w.-]+/g, "-");
  return (/^[A-Za-z]/.test(plain) ? plain : `file-${plain}`).slice(0, 64);
}

/** One of the short form's `target`, `auxiliaries` or `guards`. `entry` goes under `tasks`, unless it is only a name. */
export function nameTask(written: unknown, complain: Complain): { name: string; entry?: Keys } {
  if (typeof written !== "object" || written === null || Array.isArray(written)) {
    const text = checkSchema(z.string().min(1), written, complain);
    return namesFile(text) ? { name: nameOfPath(text), entry: { file: text } } : { name: text };
  }
  const named = z.looseObject({ name: taskNameSchema.optional(), task: z.string().min(1).optional() });
  const { name, ...entry } = checkSchema(named, written, complain);
  const [place] = LOCATION_KEYS.flatMap((key) => entry[key] ?? []);
  const implied = entry.task ?? (typeof place === "string" ? nameOfPath(place) : undefined);
  if (!name && !implied) throw complain([], "names no rows. Give `task`, `file`, `train` or `hub`.");
  return { name: (name ?? implied)!, entry };
}

export function isFiles(entry: Keys | undefined): boolean {
  return LOCATION_KEYS.some((key) => entry?.[key] !== undefined);
}

/** Those that an entry of `tasks` has as it stands. To evaluate a file on another takes rows from its training set. */
export function heldOutSplits(entry: Keys | undefined): Split[] {
  return SPLITS.filter((split) => split !== "train" && (!isFiles(entry) || split in entry!));
}

export function usesOf({
  conditions,
  evaluations,
}: { conditions: Pick<Condition, "stages">[] } & Pick<Study, "evaluations">): Use[] {
  const stages = conditions.flatMap((condition) => condition.stages);
  return [
    ...evaluations.flatMap(({ selection, uses = [{ ...selection, key: ["config"] }], complain }) =>
      uses.map((use) => ({ ...use, complain: (message: string) => complain(use.key, message) })),
    ),
    ...stages.flatMap(({ kind, settings, complain }) =>
      kind.uses(settings).map((use) => ({
        ...use,
        isRewarded: kind.role === "training" && !kind.unscored && use.split === "train",
        complain: (message: string) => complain(use.key, message),
      })),
    ),
  ];
}

/** The entries under `tasks`, and the files and task ids that stages name. Only splits in use are generated. */
export function readTasks(
  entries: StudyFileContent["tasks"],
  study: Pick<Study, "conditions" | "evaluations">,
  complainInFile: Complain,
  /** The keys that all sources read from files share. */
  shared: Keys = {},
  home = ".",
): { tasks: FileTask[]; generated: GeneratedTask[] } {
  checkSchema(sourceKeysSchema, shared, (path, message) =>
    complainInFile(["defaults", "source", ...path], message),
  );
  const uses = usesOf(study);
  const tasks: FileTask[] = [];
  const generated: GeneratedTask[] = [];
  const unlisted = uses.map(({ config }) => config).filter((name) => isTaskId(name) || namesFile(name));
  for (const name of new Set([...Object.keys(entries), ...unlisted])) {
    const used = uses.filter(({ config }) => config === name);
    const isListed = Object.hasOwn(entries, name);
    const entry = isListed ? entries[name]! : namesFile(name, home) ? { file: name } : {};
    const complain: Complain = (path, message) =>
      isListed
        ? complainInFile(["tasks", name, ...path], message)
        : used[0]!.complain(`(${[name, ...path].join(" ")}) ${message}`);
    if (isFiles(entry) || !(isTaskId(name) || "task" in entry)) {
      const source = checkSchema(fileSourceSchema, { ...shared, ...entry }, complain);
      const needed = SPLITS.filter((split) => used.some((use) => use.split === split && !use.optional));
      tasks.push({ name, source, needed, isRewarded: used.some(({ isRewarded }) => isRewarded), complain });
      continue;
    }
    const { task = name, rows: asked, ...rest } = checkSchema(generatedTaskSchema, entry, complain);
    const rows = Object.fromEntries(
      SPLITS.filter((split) => used.some((use) => use.split === split)).map((split) => [
        split,
        asked?.[split] ?? DEFAULT_ROWS[split],
      ]),
    );
    if (used.length > 0) generated.push({ ...rest, name, task, rows, complain });
  }
  return { tasks, generated };
}
