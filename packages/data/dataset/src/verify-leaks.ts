import type { DatasetFault } from "./faults.ts";
import { HeldOut, mayLeak } from "./held-out.ts";
import { type Manifest, manifestEntries, sourcesOf } from "./manifest.ts";
import { type Locate, quickestShards, readShard } from "./read-rows.ts";

/** Train rows that match a validation or test problem of any config, which a build would have left out. */
export async function* leakFaults(manifest: Manifest, locate: Locate): AsyncGenerator<DatasetFault> {
  const configs = Object.values(manifest.configs);
  if (!mayLeak(configs, sourcesOf(configs))) return;
  const places = manifestEntries(manifest);
  const heldOut = await HeldOut.read(places, locate);
  for (const { config, entry } of places.filter(({ split }) => split === "train")) {
    for (const shard of quickestShards(entry)) {
      let row = 0;
      for await (const content of readShard(config.kind, shard, locate)) {
        const leak = heldOut.find(content, config.imported);
        if (leak)
          yield {
            kind: "leak",
            file: shard.path,
            row,
            message: `holds the problem of ${leak.evaluation} row ${leak.problem}`,
          };
        row++;
      }
    }
  }
}
