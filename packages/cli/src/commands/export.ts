import type { VerlExportOptions } from "@crosstrain/cluster";
import type { Command } from "commander";
import { examples, wholeNumber } from "../arguments.ts";
import { type PluginFlags, pluginOption } from "../plugin-option.ts";
import { note, printJson, printTable } from "../terminal.ts";
import { addExportMix } from "./export-mix.ts";

interface Flags extends Omit<VerlExportOptions, "study">, PluginFlags {
  json?: boolean;
}

export function addExport(program: Command): void {
  const command = program
    .command("export")
    .description("Write a study, or the mix that it recommends, for another trainer");
  addExportMix(command);
  command
    .command("verl")
    .description("Write each condition's data, verl configuration and launch script")
    .argument("<study>", "a study file, or one of ours by name, such as omega or asynchow")
    .requiredOption("--out <dir>", "a new or empty folder, or an earlier export of this study")
    .option("--data <path>", "a dataset folder or a recipe, in place of the file's own")
    .option("--seeds <n>", "export seeds 0 to n - 1 (default: as the file says)", wholeNumber(1))
    .option("--gpus <n>", "GPUs on each node", wholeNumber(1), 4)
    .option("--nodes <n>", "nodes of the Ray cluster", wholeNumber(1), 1)
    .addOption(pluginOption())
    .option("--json", "print the conditions as JSON")
    .addHelpText(
      "after",
      examples(
        "crosstrain export verl omega --out /shared/omega",
        "crosstrain export verl my-study.yaml --out /shared/mine --gpus 8 --nodes 2",
      ),
    )
    .action(async (study: string, { json, plugin, requirement, ...flags }: Flags) => {
      const { exportVerl } = await import("@crosstrain/cluster");
      const exported = await exportVerl({
        ...flags,
        plugins: plugin,
        requirements: requirement,
        study,
        onNotice: note,
      });
      if (json) return printJson(exported);
      await printTable(
        ["Condition", "Steps", "Rollouts", "Script"],
        exported.conditions.map(({ name, steps, rollouts, script }) => [name, steps, rollouts, script]),
      );
      note(
        `Wrote ${exported.out}. Run all.sh there, or "submit.sh all.sh" for a Ray cluster; then "crosstrain report" on the folder.`,
      );
    });
}
