import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { ROOT, tempFolder } from "@crosstrain/testing";
import { afterEach, expect, it, vi } from "vitest";
import { installOnce } from "./install.ts";
import { packageFolders } from "./package-folders.ts";
import { pythonEnvironment } from "./python-environment.ts";
import { findUv, UV_VERSION } from "./uv.ts";

const WRITE_WHEEL = `
import sys, zipfile
folder, name, version, path, text = sys.argv[1:]
with zipfile.ZipFile(f"{folder}/{name}-{version}-py3-none-any.whl", "w") as wheel:
    info = f"{name}-{version}.dist-info"
    file = zipfile.ZipInfo(path)
    file.external_attr = 0o100755 << 16
    wheel.writestr(file, text)
    wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\\nName: {name}\\nVersion: {version}\\n")
    wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
    wheel.writestr(f"{info}/RECORD", "")
`;

const dev = (await pythonEnvironment("dev")).executable;
const base = realpathSync(dev);
// The `uv` on the PATH may be a version manager's shim, which needs a shell and a home. uv itself knows where it is.
const uv = execFileSync(
  await findUv({ env: process.env, onNotice() {} }),
  ["run", "--no-project", "--python", base, base, "-c", "import os; print(os.environ['UV'])"],
  { encoding: "utf8" },
).trim();
// Debian ships it apart from Python, and whoever has uv does not need it.
const hasEnsurepip = spawnSync(base, ["-c", "import ensurepip"]).status === 0;
afterEach(() => vi.unstubAllEnvs());

/** A lock of one local wheel, an empty cache, no network, and a PATH that holds the given programs only. */
function setUp(programs = { python3: base, uv }) {
  const folder = join(tempFolder(), "a cache é");
  const wheels = tempFolder();
  const bin = join(folder, "bin");
  mkdirSync(bin, { recursive: true });
  for (const [name, target] of Object.entries(programs)) symlinkSync(target, join(bin, name));
  vi.stubEnv("CROSSTRAIN_CACHE", folder);
  const spec = { name: "tiny", lockFile: join(folder, "tiny.txt"), modules: ["tiny"], newestMinor: 14 };
  const pin = (version) => writeFileSync(spec.lockFile, `--no-index\n-f ${wheels}\ntiny==${version}\n`);
  const writeWheel = (...parts) => execFileSync(base, ["-c", WRITE_WHEEL, wheels, ...parts]);
  const publish = (version) => writeWheel("tiny", String(version), "tiny.py", `print(${version})`);
  pin(1);
  publish(1);
  const notices = [];
  const offline = {
    UV_OFFLINE: "1",
    UV_PYTHON_DOWNLOADS: "never",
    PIP_NO_INDEX: "1",
    PIP_FIND_LINKS: wheels,
  };
  const env = { PATH: bin, HOME: folder, ...offline };
  const install = async (more = {}) =>
    (await installOnce(spec, { env: { ...env, ...more }, onNotice: (text) => notices.push(text) }))
      .executable;
  return { folder, wheels, bin, spec, env, pin, publish, writeWheel, notices, install };
}

const tinyVersion = (python) => execFileSync(python, ["-c", "import tiny"], { encoding: "utf8" }).trim();
const venvOf = (python) => dirname(dirname(python));

it("installs whatever is on PYTHONPATH, and shows uv's progress", async () => {
  const { install, folder, notices } = setUp();
  mkdirSync(join(folder, "tiny-1.dist-info"));
  writeFileSync(join(folder, "tiny-1.dist-info/METADATA"), "Name: tiny\nVersion: 1\n");
  expect(tinyVersion(await install({ PYTHONPATH: folder }))).toBe("1");
  expect(notices.join("\n")).toMatch(
    /^Making the tiny.*\n {2}Prepared 1 package.*\n {2}Installed 1 package.*$/,
  );
});

it("lets two environments share a file", async () => {
  const { install, spec } = setUp();
  const inodeIn = (python) =>
    execFileSync(python, ["-c", "import os, tiny; print(os.stat(tiny.__file__).st_ino)"], {
      encoding: "utf8",
    });
  // A file system that can clone files shares their blocks, which no test can see.
  const first = await install({ UV_LINK_MODE: "hardlink" });
  appendFileSync(spec.lockFile, "# another lock\n");
  const second = await install({ UV_LINK_MODE: "hardlink" });
  expect(second).not.toBe(first);
  expect(inodeIn(second)).toBe(inodeIn(first));
});

it("takes a uv whose shim works only in the project's folder", async () => {
  const { install, bin } = setUp({ python3: base });
  const shim = `#!/bin/sh\n[ "$(pwd -P)" = "${process.cwd()}" ] && exec "${uv}" "$@"\n`;
  writeFileSync(join(bin, "uv"), shim, { mode: 0o755 });
  expect(tinyVersion(await install())).toBe("1");
});

it.skipIf(!hasEnsurepip)("fetches uv once, with a Python that has no pip, for packages too", async () => {
  const { folder, wheels, bin, env, writeWheel, install, notices } = setUp({});
  writeFileSync(join(bin, "python3"), `#!/bin/sh\nexec "${dev}" "$@"\n`, { mode: 0o755 });
  writeWheel("uv", UV_VERSION, `uv-${UV_VERSION}.data/scripts/uv`, `#!/bin/sh\nexec "${uv}" "$@"\n`);
  const executable = await install();
  const needs = { requirements: [join(wheels, "tiny-1-py3-none-any.whl")], reasoningGym: false };
  const python = { executable, version: "3.12.0", env };
  const [installed] = await packageFolders(needs, python, (text) => notices.push(text));
  expect(readdirSync(installed)).toContain("tiny.py");
  expect(notices.filter((text) => text.includes("fetched from PyPI"))).toHaveLength(1);
  expect(readdirSync(join(folder, "tools"), { recursive: true })).toHaveLength(2);
});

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

it("shows why an install failed, leaves no file, and tries afresh next time", async () => {
  const { install, pin, publish, folder } = setUp();
  pin(2);
  await expect(install()).rejects.toThrow(/Could not make the tiny environment[^]*tiny==2/);
  expect(readdirSync(join(folder, "environments"), { recursive: true })).toEqual([
    expect.stringMatching(/^tiny-\w+$/),
  ]);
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
  symlinkSync(uv, join(bin, "uv"));
  expect(tinyVersion(await install())).toBe("1");
  expect(readdirSync(home)).not.toContain(abandoned);
});

it("says so when there is no Python that fits, or neither uv nor Python", async () => {
  const { install, spec } = setUp();
  spec.newestMinor = 10;
  await expect(install()).rejects.toThrow(/needs Python 3.11 to 3.10[^]*No interpreter found/);
  await expect(setUp({}).install()).rejects.toThrow(/Could not fetch uv[^]*Install uv/);
});
