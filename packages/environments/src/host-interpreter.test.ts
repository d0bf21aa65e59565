import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, tempFolder } from "@crosstrain/testing";
import { afterEach, expect, test, vi } from "vitest";
import { specOf } from "./catalog.ts";
import { hostInterpreter, SUPPORTED } from "./host-interpreter.ts";
import { pythonEnvironment } from "./python-environment.ts";

const dev = await pythonEnvironment("dev");
const venv = tempFolder("file");
execFileSync(dev.executable, ["-m", "venv", "--without-pip", venv]);
const python = join(venv, "bin/python");
afterEach(() => vi.unstubAllEnvs());

/** Empty packages do, since none is imported. */
function hostWith(changes) {
  const site = tempFolder();
  const usual = Object.fromEntries(
    specOf("trl").modules.map((name) => [name, SUPPORTED[name]?.[0] ?? "1.0"]),
  );
  for (const [name, version] of Object.entries({ ...usual, ...changes })) {
    if (!version) continue;
    writeFileSync(join(site, `${name}.py`), "");
    mkdirSync(join(site, `${name}-${version}.dist-info`));
    writeFileSync(
      join(site, `${name}-${version}.dist-info/METADATA`),
      `Name: ${name}\nVersion: ${version}\n`,
    );
  }
  vi.stubEnv("PYTHONPATH", site);
  vi.stubEnv("CROSSTRAIN_PYTHON", undefined);
  vi.stubEnv("CROSSTRAIN_HOST_PYTHON", python);
}

test("a host with supported versions is used, and nothing is installed", async () => {
  hostWith({ torch: `${SUPPORTED.torch[1]}.1+cu130` });
  const onNotice = vi.fn();
  expect((await pythonEnvironment("trl", { onNotice })).executable).toBe(python);
  expect(onNotice).not.toHaveBeenCalled();
  expect(await hostInterpreter("dev")).toBeUndefined();
});

test("a job asks only for its own packages, and not for peft", async () => {
  hostWith({ trl: "0.9.0" });
  expect(await hostInterpreter("trainer")).toBeDefined();
  hostWith({ peft: undefined });
  expect(await hostInterpreter("trl")).toBeDefined();
});

test.each([
  [{ torch: undefined }, "lacks torch"],
  [{ torch: "2.2.0" }, "has torch 2.2.0, outside the supported"],
  [{ trl: "1.200.0" }, "has trl 1.200.0"],
  [{ reasoning_gym: "0.1.0" }, "has reasoning-gym 0.1.0"],
])("a host with %j is passed over, with the reason", async (changes, reason) => {
  hostWith(changes);
  const onNotice = vi.fn();
  expect(await hostInterpreter("trl", onNotice)).toBeUndefined();
  expect(onNotice.mock.calls[0][0]).toContain(reason);
});

test("the manual gives the supported versions", () => {
  const page = readFileSync(join(ROOT, "docs/python.md"), "utf8");
  for (const [name, range] of Object.entries(SUPPORTED))
    expect(page).toContain(`\`${name}\` ${[...new Set(range)].join(" to ")}`);
});
