/** How a probe's tasks are named, and what they become in a study file. */
import { resolve } from "node:path";
import { InputError, LEVELS, quote } from "@crosstrain/core";
import { checkSchema, complainAt } from "@crosstrain/files";
import { namesFile } from "@crosstrain/sources";
import { inlineTaskSchema, nameTask } from "@crosstrain/study";
import { parseDocument } from "yaml";
import type { z } from "zod";

export type TaskKeys = z.infer<typeof inlineTaskSchema>;

/** `omega/gcd`, `omega/gcd:easy`, `omega/gcd:2` for a difficulty, a file of rows, or a study's keys for a task, also as YAML text. */
export type TaskChoice = string | TaskKeys;

export interface ProbedTask {
  /** As the user wrote it, or the `name` among its keys. */
  label: string;
  /** What studies call it. */
  name: string;
  keys: Omit<TaskKeys, "name"> | { file: string };
}

function keysOf(text: string): unknown {
  if (text.trimStart().startsWith("{")) {
    const document = parseDocument(text);
    if (document.errors.length === 0) return document.toJS();
    throw new InputError(`${quote(text)} is not valid YAML. Write it as { task: omega/gcd, level: easy }.`);
  }
  const [task, level, ...rest] = text.split(":");
  const name = text.replace(":", "-");
  if (level === undefined) return { task };
  if (rest.length === 0 && /^\d+$/.test(level)) return { name, task, difficulty: Number(level) };
  if (rest.length === 0 && LEVELS.some((known) => known === level)) return { name, task, level };
  throw new InputError(
    `${quote(text)} has an unknown level. Use ${LEVELS.join(", ")} or a difficulty such as 0.`,
  );
}

function probedTask(choice: TaskChoice): ProbedTask {
  const written = typeof choice === "string" ? choice : JSON.stringify(choice);
  // The probe's study file lies elsewhere, so the path is made whole.
  if (typeof choice === "string" && namesFile(choice, process.cwd())) {
    const file = resolve(choice);
    return { label: choice, name: nameTask(file, complainAt(choice)).name, keys: { file } };
  }
  const value = typeof choice === "string" ? keysOf(choice) : choice;
  const { name: given, ...keys } = checkSchema(inlineTaskSchema, value, complainAt(written));
  const name = given ?? keys.task;
  return { label: written.trimStart().startsWith("{") ? name : written, name, keys };
}

export function probedTasks(
  target: TaskChoice,
  candidates: readonly TaskChoice[],
): [ProbedTask, ...ProbedTask[]] {
  if (candidates.length === 0)
    throw new InputError("A probe trains on each candidate. Name them with --candidate.");
  const tasks = [probedTask(target), ...candidates.map(probedTask)] as [ProbedTask, ...ProbedTask[]];
  const twin = tasks.find(({ name }, place) => tasks.findIndex((other) => other.name === name) < place);
  if (twin) {
    throw new InputError(
      `${quote(twin.label)} is named twice among the target and the candidates. ` +
        "Remove one. To use one task in two ways, give a level, as in omega/gcd:easy, or a name: { name: small, task: … }.",
    );
  }
  return tasks;
}
