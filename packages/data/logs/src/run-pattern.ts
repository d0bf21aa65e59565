/** Paths such as `runs/{condition}/seed-{seed}/`, in which `*` stands for any part of a name. */
import { existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join, normalize, parse, sep } from "node:path";
import { InputError } from "@crosstrain/core";
import { listed, type OnNote } from "./log.ts";
import type { Run } from "./table.ts";

export interface Match {
  path: string;
  run: Partial<Run>;
}

const WILDCARD = /(\{\w*\}|\*)/;
const WILDCARDS = new Map(Object.entries({ "{condition}": "(.+?)", "{seed}": "(\\d{1,15})", "*": "(.*)" }));

/** What a name adds to the run, if it fits this part of a pattern and what the earlier parts found. */
function matchName(part: string, name: string, earlier: Partial<Run>): Partial<Run> | undefined {
  const pieces = part.split(WILDCARD);
  const source = pieces.map((piece) => WILDCARDS.get(piece) ?? piece.replace(/\W/g, "\\$&")).join("");
  const found = new RegExp(`^${source}$`).exec(name);
  if (!found) return undefined;
  let run = earlier;
  for (const [index, piece] of pieces.filter((each) => WILDCARDS.has(each)).entries()) {
    const text = found[index + 1]!.normalize();
    const added = piece === "{seed}" ? { seed: Number(text) } : piece === "*" ? {} : { condition: text };
    const next = { ...run, ...added };
    if (next.seed !== (run.seed ?? next.seed) || next.condition !== (run.condition ?? next.condition))
      return undefined;
    run = next;
  }
  return run;
}

/** The paths that fit. A condition's or a seed's folder in which the rest of the pattern finds nothing is named. */
export async function matchPattern(pattern: string, onNote: OnNote): Promise<Match[]> {
  if (existsSync(pattern) || !WILDCARD.test(pattern)) return [{ path: pattern, run: {} }];
  const unknown = pattern.match(/\{\w*\}/g)?.find((piece) => !WILDCARDS.has(piece));
  if (unknown) throw new InputError(`${pattern} has ${unknown}. A pattern takes {condition}, {seed} and *.`);
  const empty: string[] = [];

  async function walk({ path, run }: Match, [part, ...rest]: string[]): Promise<Match[]> {
    if (part === undefined) return existsSync(path) ? [{ path, run }] : [];
    if (!WILDCARD.test(part)) return walk({ path: join(path, part), run }, rest);
    const matches: Match[] = [];
    for (const name of (await readdir(path || ".").catch(() => [])).sort()) {
      const inner = name.startsWith(".") ? undefined : matchName(part, name, run);
      if (!inner) continue;
      const next = { path: join(path, name), run: inner };
      const named = empty.length;
      const found = await walk(next, rest);
      const isRunFolder = part.includes("{") && (await stat(next.path).catch(() => undefined))?.isDirectory();
      if (found.length === 0 && isRunFolder && empty.length === named) empty.push(next.path);
      matches.push(...found);
    }
    return matches;
  }

  const { root } = parse(pattern);
  const matches = await walk({ path: root, run: {} }, normalize(pattern).slice(root.length).split(sep));
  if (matches.length === 0) throw new InputError(`Nothing fits the pattern ${pattern}.`);
  if (empty.length > 0)
    onNote(`These runs are missing, since the pattern finds nothing in them: ${listed(empty, 20)}.`);
  return matches;
}
