import { join, relative } from "node:path";
import type { Catalog } from "@crosstrain/catalog";
import { writeAtomic } from "@crosstrain/files";
import { stagePlugins } from "@crosstrain/plugins";

/** Copies the plug-ins under `plugins/`, with the list from which `environment.sh` makes `CROSSTRAIN_PLUGINS`. */
export async function carryPlugins(catalog: Catalog, root: string): Promise<void> {
  const copies = await stagePlugins(catalog, join(root, "plugins"));
  await writeAtomic(
    join(root, "plugins/list"),
    copies.map((copy) => `${relative(root, copy)}\n`),
  );
}
