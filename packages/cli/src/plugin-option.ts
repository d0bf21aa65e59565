import type { Catalog } from "@crosstrain/catalog";
import { type Command, Option } from "commander";

export interface PluginFlags {
  plugin?: string[];
  requirement?: string[];
}

const gather = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function pluginOption(): Option {
  return new Option(
    "--plugin <file>",
    "tasks of your own: a .ts, .mjs, .js or .py file, or an npm package; can be repeated",
  ).argParser(gather);
}

/** Gives `--requirement` to each command that takes `--plugin`. */
export function addRequirementOption(command: Command): void {
  command.commands.forEach(addRequirementOption);
  if (!command.options.some(({ long }) => long === "--plugin")) return;
  command.option(
    "--requirement <package>",
    "a package that a Python plug-in imports; can be repeated",
    gather,
  );
}

export async function catalogFromFlags({ plugin, requirement }: PluginFlags): Promise<Catalog> {
  const { loadCatalog } = await import("@crosstrain/plugins");
  return loadCatalog({ plugins: plugin, requirements: requirement });
}
