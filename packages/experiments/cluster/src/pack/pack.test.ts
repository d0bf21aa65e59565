import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { packForGpuNode } from "./pack.ts";
import { portabilityFault } from "./portable-node.ts";

const OFFICIAL = {
  platform: "linux",
  arch: "x64",
  version: "v20.20.2",
  glibc: "2.28",
  sharedObjects: ["linux-vdso.so.1", "/lib/x86_64-linux-gnu/libstdc++.so.6", "/lib64/ld-linux-x86-64.so.2"],
};

test.each([
  [{}, undefined],
  [{ platform: "darwin", arch: "arm64" }, "it is built for darwin arm64"],
  [{ glibc: undefined }, "it is not built for glibc"],
  [{ version: "v18.1.0" }, "it is v18.1.0, and crosstrain needs 20"],
  [
    { sharedObjects: ["/usr/lib/libnode.so.115"] },
    "it needs libraries of this machine (/usr/lib/libnode.so.115)",
  ],
  [
    { sharedObjects: ["/nix/store/x/lib/libc.so.6"] },
    "it needs libraries of this machine (/nix/store/x/lib/libc.so.6)",
  ],
])("a Node that differs from the official build by %j", (changes, fault) => {
  expect(portabilityFault({ ...OFFICIAL, ...changes })).toBe(fault);
});

test("refuses a program that is not Node, or a name that is no archive's, and writes nothing", async () => {
  const folder = tempFolder();
  await expect(packForGpuNode({ out: join(folder, "a.tar.xz"), node: "/bin/false" })).rejects.toThrow(
    /is not a portable Linux x64 build of Node.*--node/,
  );
  await expect(packForGpuNode({ out: join(folder, "a.zip") })).rejects.toThrow(/ends in .tar.xz or .tar.gz/);
  expect(readdirSync(folder)).toEqual([]);
});

test("leaves alone a file that is no archive of ours, and one to which results were added", async () => {
  const folder = tempFolder();
  mkdirSync(join(folder, "crosstrain-pack/datasets/results/mine"), { recursive: true });
  execFileSync("tar", ["-czf", "results.tar.gz", "crosstrain-pack"], { cwd: folder });
  writeFileSync(join(folder, "notes.tar.gz"), "notes");
  for (const out of ["results.tar.gz", "notes.tar.gz"].map((name) => join(folder, name))) {
    const before = readFileSync(out);
    await expect(packForGpuNode({ out })).rejects.toThrow(/is not as crosstrain wrote it/);
    expect(readFileSync(out)).toEqual(before);
  }
});
