import type { PackOptions } from "@crosstrain/cluster";
import type { Command } from "commander";
import { examples } from "../arguments.ts";
import { withStopSignal } from "../stop-signal.ts";
import { note, print, printJson } from "../terminal.ts";

async function pack({ json, ...options }: PackOptions & { json?: boolean }): Promise<void> {
  const { packForGpuNode } = await import("@crosstrain/cluster");
  const packed = await withStopSignal("Stopped. No archive was written.", (signal) =>
    packForGpuNode({ ...options, onNotice: note, signal }),
  );
  if (json) return printJson(packed);
  await print(packed.file);
  note(
    `${(packed.bytes / 1e6).toFixed(1)} MB, with Node ${packed.nodeVersion} for glibc ${packed.glibc} or newer. ` +
      "On the GPU node, unpack it with tar -xf and run crosstrain-pack/check-gpu.sh.",
  );
}

export function addPack(program: Command): void {
  program
    .command("pack")
    .description("Make one archive that runs studies on a GPU node with no Node and no internet")
    .option(
      "--out <file>",
      "a .tar.xz, or a .tar.gz, which is larger and quicker (default: crosstrain-pack.tar.xz)",
    )
    .option("--node <path>", "the Node to pack, where this one is not a portable Linux x64 build")
    .option("--python <path>", "take quickjs-ng from this interpreter, and install nothing")
    .option("--json", "print the archive's path and size as JSON")
    .addHelpText(
      "after",
      examples("crosstrain pack", "crosstrain pack --out gpu.tar.gz --node node-v22/bin/node"),
    )
    .action(pack);
}
