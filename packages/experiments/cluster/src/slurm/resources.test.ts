import { prepareStudy } from "@crosstrain/study";
import { buildSmokeData, writeStudy } from "@crosstrain/study/test-support";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { requestOf } from "./resources.ts";

const data = await buildSmokeData();

/** Of the base, the RL stage and an evaluation. */
async function requests(slurm, options = {}) {
  const study = writeStudy(data, { slurm, conditions: { after: ["base", "rl"] } });
  const prepared = await prepareStudy({ study, out: tempFolder() });
  return prepared.graph.stages.map((stage) => requestOf(prepared, stage, options));
}

const flagOf = (name) => (request) =>
  request.flags.find((flag) => flag.startsWith(`--${name}=`))?.split("=")[1];

test("a stage's resources go before its kind's, and those before the study's", async () => {
  const found = await requests({
    account: 1234,
    time: "1-02:00:00",
    memory: "32 gb",
    gpus: "a100:4",
    cpus: 8,
    kinds: { reinforce: { time: 90, gpus: 2 }, evaluate: { gpus: 0 } },
    stages: { rl: { time: 2 } },
  });
  expect(found.map(flagOf("time"))).toEqual(["1-02:00:00", "2", "1-02:00:00"]);
  expect(found.map(flagOf("signal"))).toEqual(["B:USR1@60", "B:USR1@24", "B:USR1@60"]);
  expect(found.map(flagOf("gres"))).toEqual(["gpu:a100:4", "gpu:2", undefined]);
  expect(found.map(({ ranks, threads }) => `${ranks}×${threads}`)).toEqual(["4×2", "2×4", "1×8"]);
  expect(found[0].flags).toEqual(expect.arrayContaining(["--account=1234", "--mem=32G"]));
});

test("the device decides the GPUs where the study names none, and the CPU needs none", async () => {
  const gpus = async (slurm, options) => (await requests(slurm, options)).map(flagOf("gres"));
  expect(await gpus(undefined, { device: "cuda", ranks: 2 })).toEqual(["gpu:2", "gpu:2", "gpu:1"]);
  expect(await gpus({ gpus: "a100:10" })).toEqual(["gpu:a100:10", "gpu:a100:10", "gpu:a100:1"]);
  expect(await gpus({ gpus: 2 }, { device: "cpu" })).toEqual([undefined, undefined, undefined]);
});

test.each([
  [{ time: "2:30" }, /slurm\.time must be minutes, hours:minutes:seconds/],
  [{ time: 0 }, /slurm\.time must be/],
  [{ memory: 32 }, /slurm\.memory must be a whole number with a unit/],
  [{ gpu: 1 }, /gpu/],
  [{ options: ["--wrap=reboot"] }, /is crosstrain's to set/],
  [{ options: ["other.sh"] }, /must be one long option of sbatch/],
  [{ stages: { r1: {} } }, /slurm\.stages\.r1 is not among this study's stages: .*rl/],
  [{ kinds: { grpo: {} } }, /slurm\.kinds\.grpo is not among/],
])("%j is refused", async (slurm, message) => {
  await expect(requests(slurm)).rejects.toThrow(message);
});
