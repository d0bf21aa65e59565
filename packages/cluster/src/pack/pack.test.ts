import { mkdirSync, readdirSync, realpathSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { layOutDependencies } from "./pack-dependencies.ts";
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

test("takes only its own dependencies from a shared node_modules, and keeps two versions apart", () => {
  const app = realpathSync(tempFolder());
  const install = (path: string, ...needs: string[]) => {
    mkdirSync(join(app, path), { recursive: true });
    const dependencies = Object.fromEntries(needs.map((name) => [name, "*"]));
    writeFileSync(join(app, path, "package.json"), JSON.stringify({ dependencies }));
  };
  install("node_modules/crosstrain", "zod", "plot", "@huggingface/hub");
  install("node_modules/crosstrain/node_modules/zod");
  install("node_modules/plot", "zod", "d3", "@types/d3");
  install("node_modules/d3", "plot");
  install("node_modules/zod");
  install("node_modules/unrelated");
  const layout = [...layOutDependencies(join(app, "node_modules/crosstrain"))];
  expect(Object.fromEntries(layout.map(([place, source]) => [place, relative(app, source)]))).toEqual({
    "node_modules/zod": "node_modules/crosstrain/node_modules/zod",
    "node_modules/plot": "node_modules/plot",
    "node_modules/plot/node_modules/zod": "node_modules/zod",
    "node_modules/d3": "node_modules/d3",
  });
});
