import { readdirSync } from "node:fs";
import { runCli, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";

test.each([
  [["nothing.yaml"], /nothing.yaml: no such file.*gpt2-cpu/],
  [["smoke", "--seeds", "0"], /whole number of 1 or more/],
  [["smoke", "--seeds", "1e9"], /at most 1000 seeds/],
  [["smoke", "--seeds", "2", "--seed", "1"], /cannot be used with/],
  [["smoke", "--device", "tpu"], /auto, cpu, cuda/],
])("study %j is bad input, and writes nothing", (args, message) => {
  const cwd = tempFolder();
  const { status, stdout, stderr } = runCli(["study", ...args], { cwd });
  expect([status, stdout, readdirSync(cwd)]).toEqual([2, "", []]);
  expect(stderr).toMatch(message);
});

test("a named interpreter that does not work is refused before any stage starts", () => {
  const { status, stderr } = runCli(["study", "smoke", "--python", "/bin/false"], { cwd: tempFolder() });
  expect(status).toBe(2);
  expect(stderr).toContain("/bin/false is not a working Python");
});
