import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pythonEnvironment } from "@crosstrain/environments";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { readRunFolder } from "./index.ts";
import { copyOf, FIXTURES, valuesOf } from "./logs.test-support.ts";

test("the locked lm-eval writes logs that read as the stored ones do", async () => {
  const { executable, env } = await pythonEnvironment("trl");
  const cwd = copyOf("make");
  const offline = { ...env, HF_HOME: tempFolder(), HF_HUB_OFFLINE: "1" };
  execFileSync(executable, ["with_lm_eval.py", "out"], { cwd, env: offline, stdio: "pipe" });
  const [fresh, stored] = await Promise.all(
    [join(cwd, "out"), join(FIXTURES, "lm-eval")].map((each) => readRunFolder(each)),
  );
  expect(fresh.evaluations).toEqual(stored.evaluations);
  expect(valuesOf(fresh)).toEqual(valuesOf(stored));
});
