import type { PackOptions, SharingOptions } from "@crosstrain/cluster";
import type { Command } from "commander";
import { examples, oneOf } from "../arguments.ts";
import { type PluginFlags, pluginOption } from "../plugin-option.ts";
import { withStopSignal } from "../stop-signal.ts";
import { note, print, printJson } from "../terminal.ts";

interface Flags extends PackOptions, PluginFlags {
  json?: boolean;
}

async function pack({ json, plugin, requirement, ...options }: Flags): Promise<void> {
  const { packForGpuNode } = await import("@crosstrain/cluster");
  const packed = await withStopSignal("Stopped. No archive was written.", (signal) =>
    packForGpuNode({ ...options, plugins: plugin, requirements: requirement, onNotice: note, signal }),
  );
  if (json) return printJson(packed);
  await print(packed.file);
  note(
    `${(packed.bytes / 1e6).toFixed(1)} MB, with Node ${packed.nodeVersion} for glibc ${packed.glibc} or newer. ` +
      "On the GPU node, unpack it with tar -xf and run crosstrain-pack/check-gpu.sh.",
  );
}

async function measure(study: string, flags: Pick<SharingOptions, "out" | "data" | "device">): Promise<void> {
  const { measureSharing } = await import("@crosstrain/cluster");
  const jobs = await withStopSignal("Stopped. The figures so far are kept.", (signal) =>
    measureSharing({ ...flags, study, signal, onLine: (line) => void print(line) }),
  );
  await print(`Pass --jobs ${jobs} for one such card, and as many again for each further one.`);
}

export function addPack(program: Command): void {
  // A part of the archive's check-gpu.sh.
  program
    .command("measure-sharing <study>", { hidden: true })
    .requiredOption("--out <dir>")
    .option("--data <path>")
    .option("--device <device>", "cpu or cuda", oneOf(["cpu", "cuda"]))
    .action(measure);
  program
    .command("pack")
    .description("Make one archive that runs studies on a GPU node with no Node and no internet")
    .option(
      "--out <file>",
      "a .tar.xz, or a .tar.gz, which is larger and quicker (default: crosstrain-pack.tar.xz)",
    )
    .option("--node <path>", "the Node to pack, where this one is not a portable Linux x64 build")
    .option("--python <path>", "fetch the Python packages with this interpreter")
    .addOption(pluginOption())
    .option("--reasoning-gym", "carry reasoning-gym, for its tasks")
    .option("--math-verify", "carry Math-Verify, for the scorer of maths")
    .option(
      "--python-version <version>",
      "the node's Python, for the packages that tasks import (default: 3.12)",
    )
    .option("--json", "print the archive's path and size as JSON")
    .addHelpText(
      "after",
      examples(
        "crosstrain pack",
        "crosstrain pack --plugin my_task.py --requirement networkx --reasoning-gym",
        "crosstrain pack --out gpu.tar.gz --node node-v22/bin/node",
      ),
    )
    .action(pack);
}
