import type { Catalog } from "@crosstrain/catalog";
import { InputError, type Level, LEVELS, quote } from "@crosstrain/core";
import type { LevelCheck, TaskCheck } from "@crosstrain/rewards";
import type { Command } from "commander";
import { examples, oneOf, wholeNumber } from "../arguments.ts";
import { catalogFromFlags, type PluginFlags, pluginOption } from "../plugin-option.ts";
import { settingsOption } from "../settings-option.ts";
import { print, printJson, printTable } from "../terminal.ts";

interface Flags extends PluginFlags {
  count: number;
  level?: Level;
  seed: number;
  settings?: Record<string, unknown>;
  json?: boolean;
}

const ANSWER_NAMES: Record<string, string> = {
  empty: "nothing",
  nonsense: "nonsense",
  prompt: "the prompt, repeated",
  constant: "the commonest answer",
  hedge_marks: "a hedge, in two tags",
  hedge_or: "a hedge, in one tag",
  fragment: "one character of the answer",
};

/** A name that ends in a slash stands for every task that begins with it. No name stands for the plug-ins' tasks. */
function taskIds(catalog: Catalog, names: string[]): string[] {
  const listed = catalog.tasks.map(({ id }) => id);
  if (names.length === 0) {
    const own = listed.filter((id) => catalog.pluginsFor([id]).length > 0);
    if (own.length === 0) throw new InputError("Name a task to check, or a plug-in with --plugin.");
    return own;
  }
  return names.flatMap((name) => {
    const provider = catalog.providers.find(({ prefix }) => prefix === name);
    const under = name.endsWith("/") ? (provider?.list() ?? listed.filter((id) => id.startsWith(name))) : [];
    return under.length > 0 ? under : [catalog.task(name).id];
  });
}

async function printLevel(
  task: string,
  { level, problems, repeats, laws, noSkill }: LevelCheck,
): Promise<void> {
  const drawn = problems > 0 ? `: ${problems} problems drawn, of which ${repeats} repeat an earlier one` : "";
  await print(`${task}, ${level}${drawn}`);
  for (const { holds, finding } of laws) await print(`  ${holds ? "ok  " : "FAIL"} ${finding}`);
  const rows = noSkill.map(({ answer, meanScore, accuracy, isFault, example }) => [
    `  ${ANSWER_NAMES[answer] ?? answer.replace(":", " ")}`,
    meanScore.toFixed(2),
    `${(accuracy * 100).toFixed(0)}%`,
    isFault ? `FAIL, as for ${quote(example)}` : "",
  ]);
  if (rows.length > 0) await printTable(["  answer that needs no skill", "mean score", "solved", ""], rows);
  await print("");
}

async function printCheck({ task, ok, levels }: TaskCheck): Promise<void> {
  for (const level of levels) await printLevel(task, level);
  await print(`${task} ${ok ? "keeps every law" : "fails the checks marked FAIL"}.\n`);
}

export function addCheck(program: Command): void {
  program
    .command("check")
    .summary("test a task: its solutions, its seeds, and what its reward pays for no skill")
    .description(
      "Draws problems and tests the task on them. Exits 1 if a law is broken, or an answer that needs no skill is paid.",
    )
    .argument(
      "[tasks...]",
      "ids; one that ends in / stands for all that begin with it (default: the plug-ins' tasks)",
    )
    .option("-n, --count <n>", "problems at each level", wholeNumber(2), 100)
    .option("--level <level>", `${LEVELS.join(" or ")} (default: both)`, oneOf(LEVELS))
    .option("--seed <n>", "the seed", wholeNumber(0), 0)
    .addOption(settingsOption())
    .addOption(pluginOption())
    .option("--json", "print a line of JSON for each task")
    .addHelpText(
      "after",
      examples(
        "crosstrain check mine/sum --plugin sum.ts",
        "crosstrain check reasoning-gym/ --level easy -n 20",
      ),
    )
    .action(async (names: string[], { level, json, ...flags }: Flags) => {
      const { checkTask } = await import("@crosstrain/rewards");
      const catalog = await catalogFromFlags(flags);
      for (const id of taskIds(catalog, names)) {
        const check = checkTask(catalog.task(id), { ...flags, levels: level && [level] });
        if (!check.ok) process.exitCode = 1;
        await (json ? printJson(check) : printCheck(check));
      }
    });
}
