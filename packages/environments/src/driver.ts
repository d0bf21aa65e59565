/** Whether the PyTorch of a lock can use this machine's NVIDIA driver and card. */
import { readFile } from "node:fs/promises";
import { InputError } from "@crosstrain/core";
import { type EnvironmentName, packageOf, specOf } from "./catalog.ts";

/** CUDA 13 dropped the cards before Turing, which PyTorch's build for CUDA 12.6 still has. */
const OLDEST_CAPABILITY = 7.5;

/**
 * Stops before gigabytes are installed that could not use the GPU. `driverCuda` is the newest CUDA that the driver
 * runs, such as `12.4`. A build runs on any driver of its own major version or a later one.
 */
export async function refuseOldDriver(
  name: EnvironmentName,
  driverCuda: string,
  capability = Infinity,
): Promise<void> {
  const { lockFile, modules } = specOf(name);
  const lock = await readFile(lockFile, "utf8");
  const needed = Number(/^cuda-toolkit==(\d+)/m.exec(lock)?.[1] ?? 0);
  const isOldCard = needed >= 13 && capability < OLDEST_CAPABILITY;
  if (needed === 0 || (!isOldCard && Number.parseInt(driverCuda, 10) >= needed)) return;
  const pins = modules.flatMap((module) => new RegExp(`^${packageOf(module)}==\\S+`, "m").exec(lock) ?? []);
  const cause = isOldCard
    ? `starts at compute capability ${OLDEST_CAPABILITY}, and this machine's GPU has ${capability.toFixed(1)}. Install`
    : `needs CUDA ${needed}, and this machine's NVIDIA driver stops at CUDA ${driverCuda}. Upgrade the driver, or install`;
  // `auto` goes by the driver alone.
  const backend = isOldCard ? "cu126" : "auto";
  throw new InputError(
    `The locked PyTorch ${cause} a build that fits it:\n` +
      `  uv venv gpu-python && uv pip install --python gpu-python --torch-backend ${backend} ${pins.join(" ")}\n` +
      "and add --python gpu-python/bin/python. To do without the GPU, add --device cpu.",
  );
}
