/** The user's own files that a command names. Their bytes are part of its stage's id. */
import { readdirSync, type Stats, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { counted, InputError } from "@crosstrain/core";
import { digestOf, fingerprint } from "@crosstrain/files";
import type { StageData } from "../stage-data.ts";

const MAX_FILES = 10_000;
/** As in `--report_to wandb` and `--model hf`. These name tools, which fill a folder of the same name. */
const TOOLS = ["wandb", "tensorboard", "trackio", "mlflow", "aim", "dvclive", "hf", "huggingface"];

export interface Program {
  run: string[];
  /** Files and folders that it reads, and that its arguments do not name. */
  files: string[];
}

/** Most arguments are no path at all, and the system may refuse them as too long or as passing through a file. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

function* filesAt(name: string, home: string): Generator<string> {
  const found = statOf(resolve(home, name));
  if (found?.isFile()) yield name;
  if (!found?.isDirectory()) return;
  for (const entry of readdirSync(resolve(home, name)).sort())
    if (!entry.startsWith(".") && entry !== "__pycache__") yield* filesAt(join(name, entry), home);
}

/** As in `train.py`, `--config=a.yaml`, `pretrained=models/a,peft=b` and `-m package.train`. */
function pathsIn(run: string[], home: string): string[] {
  const module = (name: string): string[] => [name.split(".")[0]!, `${name.split(".")[0]}.py`];
  const pieces = run.flatMap((argument, at) =>
    run[at - 1] === "-m" ? [argument, ...module(argument)] : [argument, ...argument.split(/[=,]/)],
  );
  // A folder elsewhere is as likely a cache, which the program fills.
  const isOwn = (path: string): boolean => statOf(path)?.isFile() || path.startsWith(resolve(home) + sep);
  return pieces.filter((piece) => !TOOLS.includes(piece) && isOwn(resolve(home, piece)));
}

async function digestsNow({ run, files }: Program, home: string): Promise<Record<string, string>> {
  const names = new Set<string>();
  for (const path of [...pathsIn(run, home), ...files]) {
    for (const name of filesAt(path, home)) {
      if (names.add(name).size <= MAX_FILES) continue;
      throw new InputError(
        `With ${path}, a command names over ${MAX_FILES} files, and each would have to be read to tell whether it has changed. Name fewer, or move that folder out of the study's.`,
      );
    }
  }
  const digests: [string, string][] = [];
  for (const name of [...names].sort()) digests.push([name, await digestOf(resolve(home, name))]);
  return Object.fromEntries(digests);
}

const planned = new WeakMap<StageData, Map<string, Promise<Record<string, string>>>>();

/** By name, as they were when the study was planned. */
export function digestsOf({ run, files }: Program, data: StageData): Promise<Record<string, string>> {
  const known = planned.get(data) ?? new Map();
  const key = fingerprint([run, files]);
  if (!known.has(key)) planned.set(data, known.set(key, digestsNow({ run, files }, data.home)));
  return known.get(key);
}

/** Or the new program's run would be stored, and compared, as the old one's. */
export async function refuseChangedFiles(program: Program, data: StageData): Promise<void> {
  const [before, now] = [await digestsOf(program, data), await digestsNow(program, data.home)];
  const changed = Object.keys({ ...before, ...now }).filter((name) => before[name] !== now[name]);
  if (changed.length === 0) return;
  const more = changed.length > 1 ? ` and ${counted(changed.length - 1, "other file")}` : "";
  throw new InputError(
    `${changed[0]}${more} changed while the study ran, and a command names that file or its folder. After an edit, run the study again. If a program writes there, have it write under {out}.`,
  );
}
