import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { productPath } from "@crosstrain/files";
import { tempFolder } from "@crosstrain/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { parse, stringify } from "yaml";
import { prepareStudy } from "../plan/prepare-study.ts";
import { stageFolder } from "../run/run-folder.ts";
import { runStudyStage } from "../run/run-study.ts";
import { readRecord } from "../run/stage-record.ts";
import { offlinePython, runPython } from "../studies.test-support.ts";

test("the example's TRL script trains on a mix, and lm-eval's scores of its model are read", async () => {
  const folder = tempFolder();
  cpSync(productPath("examples/own-trainer"), folder, { recursive: true });
  await runPython("trl", join(folder, "make_data.py"));
  await runPython(
    "trl",
    "-c",
    "import support, sys; support.save_digit_model(sys.argv[1])",
    join(folder, "tiny"),
  );
  const { env } = await offlinePython("trl");
  for (const [name, value] of Object.entries({ PATH: env.PATH, HF_HUB_OFFLINE: "1", HF_HOME: tempFolder() }))
    vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());

  const study = join(folder, "study.yaml");
  const example = parse(readFileSync(study, "utf8"));
  const command = { ...example.command, rows: 32, evaluate: `${example.command.evaluate} --limit 4` };
  writeFileSync(study, stringify({ ...example, model: "tiny", command }));
  const options = { study, out: join(folder, "out"), device: "cpu", threads: 1 };
  const { training, measuring } = (await prepareStudy(options)).graph.conditions.at(-1);
  for (const { id } of [...training, ...measuring]) await runStudyStage({ ...options, stage: id, seed: 0 });

  const trained = join(stageFolder(options.out, 0, training[1]), "out");
  expect(JSON.parse(readFileSync(join(trained, "checkpoint-2/trainer_state.json"), "utf8")).epoch).toBe(1);
  const measured = stageFolder(options.out, 0, measuring[0]);
  expect(readFileSync(join(measured, "stage.log"), "utf8")).toContain(`pretrained=${trained}`);
  expect((await readRecord(measured)).measurements.map(({ reported }) => reported)).toMatchObject(
    Array(3).fill({ metric: "exact_match", minimize: false, problems: ["0", "1", "2", "3"] }),
  );
});
