/** Answers that the tests' own Slurm cannot give, since they take an accounting database or minutes of waiting. */
import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { productPath } from "@crosstrain/files";
import { jobsOfSeeds, prepareStudy } from "@crosstrain/study";
import { buildSmokeData, writeStudy } from "@crosstrain/study/test-support";
import { tempFolder } from "@crosstrain/testing";
import { afterEach, expect, test, vi } from "vitest";
import { JobWatch } from "./job-watch.ts";
import { jobName, logFile } from "./submission.ts";

const data = await buildSmokeData();
afterEach(() => vi.unstubAllEnvs());

async function watchWith(programs) {
  const bin = tempFolder();
  for (const [name, script] of Object.entries({ sbatch: "echo 7", squeue: "", scancel: "", ...programs }))
    writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);
  const study = writeStudy(data, { stages: {}, conditions: { only: ["base"] } });
  const prepared = await prepareStudy({ study, out: tempFolder() });
  const jobs = await jobsOfSeeds(prepared, [0]);
  const [notices, log] = [[], logFile(prepared, jobs[0])];
  mkdirSync(dirname(log), { recursive: true });
  const watch = new JobWatch(prepared, jobs, { options: {}, onNotice: (message) => notices.push(message) });
  return { watch, notices, log, name: jobName(prepared, jobs[0]) };
}

const AT_THE_LIMIT = "echo 'sbatch: error: AssocMaxSubmitJobLimit' >&2; exit 1";

test("a submit limit is waited out only while the user has jobs to wait for", async () => {
  const idle = await watchWith({ sbatch: AT_THE_LIMIT, squeue: "echo '3|COMPLETED|None|old'" });
  await expect(idle.watch.update([])).rejects.toThrow(/AssocMaxSubmitJobLimit.*set slurm.account/s);
  const busy = await watchWith({ sbatch: AT_THE_LIMIT, squeue: "echo '3|RUNNING|None|other'" });
  await busy.watch.update([]);
  await busy.watch.update([]);
  expect(busy.notices).toEqual([expect.stringMatching(/no more jobs.*AssocMaxSubmitJobLimit/)]);
});

const jobScript = (stage) =>
  new Promise((resolve) => {
    const command = [productPath("packages/experiments/cluster/slurm/job.sh"), "0", "/bin/sh", "-c", stage];
    execFile("/bin/sh", command, { env: { SLURM_JOB_ID: "7" } }, (_, stdout) => resolve(stdout));
  });

const SLURM_SAYS = "slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2026-01-01T00:00:00";

test.each([
  ["echo 'crosstrain: No such key.'; exit 2", /failed. No such key.\nIts log is/],
  [`echo '${SLURM_SAYS} ***'; kill -9 $$`, /failed. Job 7 was cancelled/],
  [`echo '${SLURM_SAYS} DUE TO PREEMPTION ***'; exit 1`, /cut short .* will resume/],
  ["kill -9 $$", /cut short .* will resume/],
])("a job that Slurm has forgotten is judged by its log, after `%s`", async (stage, verdict) => {
  const { watch, notices, log } = await watchWith({});
  await watch.update([]);
  writeFileSync(log, await jobScript(stage));
  await watch.update([]);
  expect(notices).toEqual([expect.stringMatching(verdict)]);
});

test("a held job's reason is given, once", async () => {
  const { watch, notices, name } = await watchWith({});
  for (const reason of ["Priority", "launch failed requeued held", "launch failed requeued held"])
    await watch.update([{ id: "7", name, state: "PENDING", reason, ended: false }]);
  expect(notices).toEqual([expect.stringMatching(/launch failed requeued held.*scontrol release 7/)]);
});
