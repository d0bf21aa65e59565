/** Whether the PyTorch of a lock can use this machine's NVIDIA driver. */
import { readFile } from "node:fs/promises";
import { InputError } from "@crosstrain/core";
import { type EnvironmentName, packageOf, specOf } from "./catalog.ts";

/**
 * Stops before gigabytes are installed that could not see the GPU. `driverCuda` is the newest CUDA that the driver
 * runs, such as `12.4`. A build runs on any driver of its own major version or a later one.
 */
export async function refuseOldDriver(name: EnvironmentName, driverCuda: string): Promise<void> {
  const { lockFile, modules } = specOf(name);
  const lock = await readFile(lockFile, "utf8");
  const needed = /^cuda-toolkit==(\d+)/m.exec(lock)?.[1];
  if (needed === undefined || Number.parseInt(driverCuda, 10) >= Number(needed)) return;
  const pins = modules.flatMap((module) => new RegExp(`^${packageOf(module)}==\\S+`, "m").exec(lock) ?? []);
  throw new InputError(
    `The locked PyTorch needs CUDA ${needed}, and this machine's NVIDIA driver stops at CUDA ${driverCuda}. ` +
      "Upgrade the driver, or install a build that fits it:\n" +
      `  uv venv gpu-python && uv pip install --python gpu-python --torch-backend auto ${pins.join(" ")}\n` +
      "and add --python gpu-python/bin/python. To do without the GPU, add --device cpu.",
  );
}
