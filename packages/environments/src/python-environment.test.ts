import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { InputError } from "@crosstrain/core";
import { ROOT, tempFolder } from "@crosstrain/testing";
import { afterEach, describe, expect, it, vi } from "vitest";
import { ENVIRONMENT_NAMES, specOf } from "./catalog.ts";
import { pythonEnvironment } from "./python-environment.ts";

const dev = await pythonEnvironment("dev");
afterEach(() => vi.unstubAllEnvs());

it("imports our packages from source, ahead of the caller's own", async () => {
  vi.stubEnv("PYTHONPATH", "/their/modules");
  const { executable, env } = await pythonEnvironment("dev");
  const code = "import crosstrain_rewards; print(crosstrain_rewards.__file__)";
  expect(execFileSync(executable, ["-c", code], { env, encoding: "utf8" })).toContain(
    join(ROOT, "packages/rewards-python/src"),
  );
  expect(env.PYTHONPATH.split(delimiter).at(-1)).toBe("/their/modules");
});

it.skipIf(process.env.CROSSTRAIN_PYTHON)(
  "keeps compiled modules, even in an image that turns them off",
  async () => {
    vi.stubEnv("PYTHONDONTWRITEBYTECODE", "1");
    const { executable, env } = await pythonEnvironment("dev");
    const code = "import sys; print(sys.dont_write_bytecode)";
    expect(execFileSync(executable, ["-c", code], { env, encoding: "utf8" })).toBe("False\n");
  },
);

describe("a named interpreter", () => {
  it("is used as it is, and the option wins over the variable", async () => {
    vi.stubEnv("CROSSTRAIN_CACHE", tempFolder());
    vi.stubEnv("CROSSTRAIN_PYTHON", dev.executable);
    expect(await pythonEnvironment("dev")).toMatchObject({
      executable: dev.executable,
      version: dev.version,
    });
    await expect(pythonEnvironment("dev", { python: "/no/python" })).rejects.toThrow("/no/python is not a");
  });

  it.each([ROOT, process.execPath, "true"])("is refused when it is %s", async (python) => {
    await expect(pythonEnvironment("dev", { python })).rejects.toThrow(InputError);
  });

  it("is refused when it is too old", async () => {
    const python = join(tempFolder(), "python");
    const old = `#!/bin/sh\nexec "${dev.executable}" -c "import sys; sys.version_info = (3, 9, 2)\n$2"\n`;
    writeFileSync(python, old, { mode: 0o755 });
    await expect(pythonEnvironment("dev", { python })).rejects.toThrow("Python 3.9.2, which is too old");
  });

  it("is told what it lacks", async () => {
    const folder = tempFolder();
    execFileSync(dev.executable, ["-m", "venv", "--without-pip", folder]);
    await expect(pythonEnvironment("trainer", { python: join(folder, "bin/python") })).rejects.toThrow(
      "pip install torch numpy pyarrow safetensors pydantic tensorboardX quickjs-ng",
    );
  });
});

it.each(ENVIRONMENT_NAMES)("the %s lock pins all that its source asks for, and names no host", (name) => {
  const { lockFile } = specOf(name);
  const lines = (file) =>
    readFileSync(join(dirname(lockFile), file), "utf8")
      .split("\n")
      .filter((line) => line && !line.startsWith("#"))
      .flatMap((line) => (line.startsWith("-r ") ? lines(line.slice(3)) : [line]));
  const pins = lines(`${name}.txt`).map((line) => line.split(" ;")[0]);
  for (const pin of pins) expect(pin).toMatch(/^[\w.-]+==[\w.]+$/);
  const provided = [...pins, ...pins.map((pin) => pin.split("==")[0])];
  for (const wanted of lines(`${name}.in`))
    expect(provided).toContain(wanted.replace(/\[.*\]/, "").toLowerCase());
});
