import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pythonEnvironment } from "@crosstrain/environments";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { runForked } from "./python-fork-server.ts";

const folder = tempFolder("file");
writeFileSync(join(folder, "library.py"), "import os\nloaded_by = os.getpid()\nuses = 0\n");
writeFileSync(
  join(folder, "stage.py"),
  `import os, signal, sys, time, library
library.uses += 1
signal.signal(signal.SIGTERM, lambda *_: sys.exit("Saved"))
print(library.loaded_by, library.uses, flush=True)
exec(sys.argv[1])
`,
);
const python = await pythonEnvironment("dev");
const env = { ...python.env, PYTHONPATH: `${folder}${delimiter}${python.env.PYTHONPATH}` };

async function run(code: string, { stops = false } = {}) {
  const [lines, stopper, logFile] = [[], new AbortController(), join(tempFolder(), "log")];
  const ending = await runForked({
    command: [python.executable, "stage", "library", "no_such_library"],
    env,
    specFile: code,
    logFile,
    signal: stopper.signal,
    onLine(line) {
      lines.push(line);
      if (stops) stopper.abort();
    },
  });
  const [server, uses] = lines[0].split(" ");
  return { ...ending, server, uses, log: readFileSync(logFile, "utf8") };
}

const onLinux = test.runIf(process.platform === "linux");

onLinux("stages in turn share their imports and nothing else", async () => {
  const [first, second] = [
    await run("print('one', file=sys.stderr)"),
    await run("print('two', file=sys.stderr)"),
  ];
  expect(first).toMatchObject({ status: 0, uses: "1", log: "one\n" });
  expect(second).toMatchObject({ status: 0, uses: "1", log: "two\n", server: first.server });
});

onLinux("stages side by side have a server each", async () => {
  const [first, second] = await Promise.all([run("pass"), run("pass")]);
  expect(first.server).not.toBe(second.server);
});

onLinux.each([
  ["1 / 0", { status: 1, complaint: expect.stringContaining("ZeroDivisionError") }],
  ["os.kill(os.getpid(), signal.SIGKILL)", { status: null, signal: "SIGKILL" }],
  ["os.kill(os.getppid(), signal.SIGKILL)", { status: null, signal: "SIGKILL" }],
])("a stage that does %s is reported, and the next one runs", async (code, ending) => {
  expect(await run(code)).toMatchObject(ending);
  expect((await run("pass")).status).toBe(0);
});

onLinux("a stage that is stopped has time to save its work", async () => {
  expect(await run("time.sleep(60)", { stops: true })).toMatchObject({ status: 1, complaint: "Saved" });
});
