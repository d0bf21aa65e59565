import { existsSync } from "node:fs";
import { parse } from "node:path";
import { InputError } from "@crosstrain/core";
import { writeAtomic } from "@crosstrain/files";
import type { Command } from "commander";
import { examples } from "../arguments.ts";
import { print } from "../terminal.ts";

export function addBundle(program: Command): void {
  program
    .command("bundle")
    .summary("turn a plug-in into one file that Python can load without Node")
    .description(
      "Bundles a TypeScript or JavaScript plug-in, with all that it imports, into plain ECMAScript.",
    )
    .argument("<plugin>", "a file, or an installed npm package")
    .option("--out <file>", "the file to write (default: the plug-in's name, ending in .bundle.mjs)")
    .addHelpText(
      "after",
      examples("crosstrain bundle sum.ts", "CROSSTRAIN_PLUGINS=sum.bundle.mjs python train.py"),
    )
    .action(async (name: string, { out = `${parse(name).name}.bundle.mjs` }: { out?: string }) => {
      const { bundlePlugin, isBundle, isPythonPlugin, loadCatalog, locatePlugin } =
        await import("@crosstrain/plugins");
      const { DEFAULT_CATALOG } = await import("@crosstrain/catalog");
      const path = await locatePlugin(name);
      if (isPythonPlugin(path)) throw new InputError(`${name} is Python, which loads it as it is.`);
      if (!/\.m?js$/.test(out)) throw new InputError(`--out must end in .mjs or .js, and ${out} does not.`);
      if (existsSync(out) && !(await isBundle(out))) {
        throw new InputError(
          `${out} exists, and is not a bundle as crosstrain wrote it. Move it, or choose another --out.`,
        );
      }
      const { entries } = await loadCatalog({ plugins: [path], base: DEFAULT_CATALOG });
      await writeAtomic(out, await bundlePlugin(path));
      await print(
        `Wrote ${out}, with ${entries.at(-1)!.plugin!.provides.join(", ")}. Name it in CROSSTRAIN_PLUGINS.`,
      );
    });
}
