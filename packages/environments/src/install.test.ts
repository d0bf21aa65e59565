import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { FailureError } from "@crosstrain/core";
import { ROOT, tempFolder } from "@crosstrain/testing";
import { afterEach, expect, it, vi } from "vitest";
import { specOf } from "./catalog.ts";
import { installOnce } from "./install.ts";
import { packageFolders } from "./package-folders.ts";
import { findBaseInterpreter } from "./interpreter.ts";

const WRITE_WHEEL = `
import sys, zipfile
folder, version = sys.argv[1:]
with zipfile.ZipFile(f"{folder}/tiny-{version}-py3-none-any.whl", "w") as wheel:
    info = f"tiny-{version}.dist-info"
    wheel.writestr("tiny.py", f"print({version})")
    wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\\nName: tiny\\nVersion: {version}\\n")
    wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
    wheel.writestr(f"{info}/RECORD", "")
`;

const base = (await findBaseInterpreter(specOf("dev"), process.env)).executable;
// The `uv` on the PATH may be a version manager's shim, which needs a shell and a home. uv itself knows where it is.
const uv = spawnSync(
  "uv",
  ["run", "--no-project", "--python", base, base, "-c", "import os; print(os.environ['UV'])"],
  { encoding: "utf8" },
).stdout?.trim();
// Debian ships it apart from Python, and whoever has uv does not need it.
const hasEnsurepip = spawnSync(base, ["-c", "import ensurepip"]).status === 0;
afterEach(() => vi.unstubAllEnvs());

/** A lock of one local wheel, an empty cache, and a PATH that holds the given programs only. */
function setUp(programs = { python3: base, ...(uv && { uv }) }) {
  const folder = join(tempFolder(), "a cache é");
  const wheels = tempFolder();
  const bin = join(folder, "bin");
  mkdirSync(bin, { recursive: true });
  for (const [name, target] of Object.entries(programs)) symlinkSync(target, join(bin, name));
  vi.stubEnv("CROSSTRAIN_CACHE", folder);
  const spec = { name: "tiny", lockFile: join(folder, "tiny.txt"), modules: ["tiny"], newestMinor: 14 };
  const pin = (version) => writeFileSync(spec.lockFile, `--no-index\n-f ${wheels}\ntiny==${version}\n`);
  const publish = (version) => execFileSync(base, ["-c", WRITE_WHEEL, wheels, String(version)]);
  pin(1);
  publish(1);
  const notices = [];
  const env = { PATH: bin, HOME: folder };
  const install = async (more = {}) =>
    (await installOnce(spec, { env: { ...env, ...more }, onNotice: (text) => notices.push(text) }))
      .executable;
  return { folder, wheels, bin, spec, env, pin, publish, notices, install };
}

const tinyVersion = (python) => execFileSync(python, ["-c", "import tiny"], { encoding: "utf8" }).trim();
const venvOf = (python) => dirname(dirname(python));

it.skipIf(!hasEnsurepip)(
  "installs with venv and pip where uv is absent, whatever is on PYTHONPATH",
  async () => {
    const { install, folder } = setUp({ python3: base });
    mkdirSync(join(folder, "tiny-1.dist-info"));
    writeFileSync(join(folder, "tiny-1.dist-info/METADATA"), "Name: tiny\nVersion: 1\n");
    const python = await install({ PYTHONPATH: folder });
    expect(tinyVersion(python)).toBe("1");
    expect(existsSync(join(dirname(python), "pip"))).toBe(true);
  },
);

it.skipIf(!uv)("installs with uv where it is present", async () => {
  const python = await setUp().install();
  expect(tinyVersion(python)).toBe("1");
  expect(existsSync(join(dirname(python), "pip"))).toBe(false);
});

it.skipIf(!hasEnsurepip)("does without a uv whose shim works only in the project's folder", async () => {
  const { install, bin } = setUp({ python3: base });
  const shim = `#!/bin/sh\n[ "$(pwd -P)" = "${process.cwd()}" ] || { echo "uv: command not found" >&2; exit 127; }\n`;
  writeFileSync(join(bin, "uv"), shim, { mode: 0o755 });
  expect(tinyVersion(await install())).toBe("1");
});

it.skipIf(!hasEnsurepip)(
  "installs a requirement for a Python that has no pip, where uv is absent",
  async () => {
    const { folder, wheels, env } = setUp({});
    execFileSync(base, ["-m", "venv", "--without-pip", join(folder, "bare")]);
    const needs = { requirements: [join(wheels, "tiny-1-py3-none-any.whl")], reasoningGym: false };
    const python = { executable: join(folder, "bare/bin/python"), version: "3.12.0", env };
    const [installed] = await packageFolders(needs, python, () => {});
    expect(readdirSync(installed)).toContain("tiny.py");
  },
);

it("installs once for callers at the same time and later, and again for a changed lock", async () => {
  const { install, notices, pin, publish } = setUp();
  const pythons = await Promise.all([install(), install(), install()]);
  notices.length = 0;
  expect(new Set([...pythons, await install()]).size).toBe(1);
  expect(notices).toEqual([]);

  publish(2);
  pin(2);
  expect(tinyVersion(await install())).toBe("2");
  expect(tinyVersion(pythons[0])).toBe("1");
});

it("shows why an install failed, and tries afresh next time", async () => {
  const { install, pin, publish } = setUp();
  pin(2);
  await expect(install()).rejects.toThrow(/Could not make the tiny environment[^]*tiny==2/);
  publish(2);
  expect(tinyVersion(await install())).toBe("2");
});

it("makes an environment again when it has been damaged", async () => {
  const { install } = setUp();
  rmSync(join(venvOf(await install()), "lib"), { recursive: true });
  expect(tinyVersion(await install())).toBe("1");
});

it("does not take a killed install for a finished one", async () => {
  const { install, bin, spec, env, folder } = setUp({ python3: base });
  // This installer leaves an environment that looks whole, and then kills its caller.
  const halfWay = `
import os, signal, sys, sysconfig, venv
if sys.argv[1] == "venv":
    venv.create(sys.argv[-1], symlinks=True)
    with open(sysconfig.get_path("purelib", "venv", {"base": sys.argv[-1]}) + "/tiny.py", "w") as file:
        file.write("print('half')")
if sys.argv[1] == "pip":
    os.kill(os.getppid(), signal.SIGKILL)
`;
  writeFileSync(join(bin, "uv.py"), halfWay);
  writeFileSync(join(bin, "uv"), `#!/bin/sh\nexec "${base}" "${bin}/uv.py" "$@"\n`, { mode: 0o755 });
  const script = `import { installOnce } from "./packages/environments/src/install.ts";
    await installOnce(${JSON.stringify(spec)}, { env: ${JSON.stringify(env)}, onNotice() {} });`;
  const child = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script], {
    cwd: ROOT,
  });
  expect((await once(child, "exit"))[1]).toBe("SIGKILL");

  const home = join(folder, "environments", readdirSync(join(folder, "environments"))[0]);
  const abandoned = readdirSync(home).find((name) => name.startsWith("venv-"));
  expect(tinyVersion(join(home, abandoned, "bin/python"))).toBe("half");
  // Spares the wait for the dead run's lock to go stale.
  utimesSync(join(home, ".crosstrain-lock"), 0, 0);
  rmSync(join(bin, "uv"));
  if (uv) symlinkSync(uv, join(bin, "uv"));
  expect(tinyVersion(await install())).toBe("1");
  expect(readdirSync(home)).not.toContain(abandoned);
});

it("says so when there is no Python, or only an old one", async () => {
  const { install, bin } = setUp({});
  await expect(install()).rejects.toThrow(/needs Python 3.11 to 3.14, and the PATH has no Python/);
  const old = `#!/bin/sh\nexec "${base}" -c "import sys; sys.version_info = (3, 8, 10)\n$2"\n`;
  writeFileSync(join(bin, "python3"), old, { mode: 0o755 });
  await expect(install()).rejects.toThrow(FailureError);
  await expect(install()).rejects.toThrow(/only Python 3.8.10/);
});
