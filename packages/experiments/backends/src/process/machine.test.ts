import { writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import os from "node:os";
import { delimiter, join } from "node:path";
import { tempFolder } from "@crosstrain/testing";
import { afterEach, expect, test, vi } from "vitest";
import { openMachine } from "./machine.ts";

vi.spyOn(os, "availableParallelism").mockReturnValue(24);
vi.spyOn(os, "freemem").mockReturnValue(2 ** 33);
syncBuiltinESMExports();
afterEach(() => vi.unstubAllEnvs());

/** Puts an `nvidia-smi` first on the PATH. With no cards it fails, as it does without a driver. */
function fitCards(count: number, { cuda = "13.0", free = "81000", capability = "9.0" } = {}) {
  const bin = tempFolder();
  const cards = Array.from({ length: count }, (_, index) => `${index}, GPU-${index}a, ${free}`).join("\n");
  const header = `| NVIDIA-SMI 550.54.15   Driver Version: 550.54.15   CUDA Version: ${cuda}   |`;
  const script = count
    ? `case "$1" in "") echo '${header}';; *compute_cap) echo ${capability};; *) echo '${cards}';; esac`
    : "exit 9";
  writeFileSync(join(bin, "nvidia-smi"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  vi.stubEnv("PATH", `${bin}${delimiter}${process.env.PATH}`);
  vi.stubEnv("CUDA_VISIBLE_DEVICES", undefined);
  vi.stubEnv("CROSSTRAIN_PYTHON", undefined);
}

const open = (options = {}, workload = {}) => openMachine(options, () => {}, workload);

test.each([
  [{ jobs: 4 }, ["4", "5", "6", "7"]],
  [{ jobs: 3, ranks: 2 }, ["4,5", "6,7", "4,5"]],
  [{ jobs: 1, ranks: 4 }, ["4,5,6,7"]],
  [{ jobs: 1 }, ["4"]],
  [{ jobs: 2, device: "cpu" }, [undefined, undefined]],
  [{ launcher: "srun python" }, [undefined]],
])("with %j, a stage sees only the GPUs that it will use", async (options, expected) => {
  fitCards(8);
  vi.stubEnv("CUDA_VISIBLE_DEVICES", "4,5,6,7");
  const machine = await open(options);
  expect(expected.map((_, slot) => machine.variables(slot).CUDA_VISIBLE_DEVICES)).toEqual(expected);
});

test.each([
  [0, "81000", true, {}, 1],
  [1, "81000", true, {}, 4],
  [1, "17000", true, {}, 2],
  [1, "[N/A]", true, {}, 1],
  [4, "81000", true, {}, 12],
  [4, "81000", true, { ranks: 2 }, 2],
  [4, "81000", true, { jobs: 1 }, 1],
  [4, "81000", false, {}, 4],
])(
  "%i cards with %s MiB free, small models %s and %j run %i jobs",
  async (cards, free, small, options, jobs) => {
    fitCards(cards, { free });
    expect((await open(options, { smallModels: small })).jobs).toBe(jobs);
  },
);

test.each([
  [1, undefined, "cuda"],
  [1, "", "auto"],
  [1, "-1", "auto"],
  [0, "0", "auto"],
])("with %i cards and %j visible, the device auto is %s", async (cards, visible, device) => {
  fitCards(cards);
  vi.stubEnv("CUDA_VISIBLE_DEVICES", visible);
  expect((await open()).device).toBe(device);
});

test("a driver too old for the locked PyTorch stops the run before any install", async () => {
  fitCards(1, { cuda: "12.4" });
  await expect((await open()).python("trl")).rejects.toThrow(
    /needs CUDA 13.*stops at CUDA 12.4[^]*--torch-backend auto torch==[\d.]+ .*quickjs-ng==.* trl==/,
  );
  await expect((await open({ python: "/no/python" })).python("trl")).rejects.toThrow("not a working Python");
});

test("so does a card too old for it, on any driver", async () => {
  fitCards(1, { capability: "7.0" });
  await expect((await open()).python("trl")).rejects.toThrow(/7\.5.*has 7\.0[^]*--torch-backend cu126/);
});

test.each([
  [{}, [8, 3]],
  [{ threads: 6 }, [4, 6]],
  [{ jobs: 2 }, [2, 12]],
  [{ ranks: 2 }, [1, 12]],
])("with small steps on a CPU and %j, jobs and threads are %j", async (options, expected) => {
  fitCards(0);
  vi.stubEnv("OMP_NUM_THREADS", undefined);
  const { jobs, threads } = await open(options, { smallSteps: true });
  expect([jobs, threads]).toEqual(expected);
});
