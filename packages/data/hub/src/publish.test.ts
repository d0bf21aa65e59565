import { execFile } from "node:child_process";
import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { buildDataset, importDataset, readRows, verifyDataset } from "@crosstrain/dataset";
import { pythonEnvironment } from "@crosstrain/environments";
import { CLI, tempFolder } from "@crosstrain/testing";
import { afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { previewPublication, publishDataset } from "./index.ts";
import { READ_TOKEN, StandIn, TOKEN } from "./stand-in.test-support.ts";

const run = promisify(execFile);
const repo = "me/data";
const folder = tempFolder("file");
const recipeOf = (train) => ({
  shardRows: 20,
  configs: {
    gcd: { task: "omega/gcd", rows: { train, test: 5 } },
    no: { corpus: [{ source: "sat/snippet", rows: { train: 2 } }] },
  },
});

let hub;
beforeAll(() => buildDataset({ recipe: recipeOf(30), out: folder }));
beforeEach(async () => void (hub = await new StandIn().start()));
afterEach(() => hub.stop());

const publish = (options) =>
  publishDataset({ folder, repo, token: TOKEN, endpoint: hub.url, backoffMs: 1, ...options });
const timesCalled = (route) => hub.calls.filter((call) => call === route).length;
const commits = () => hub.repos.get(repo).commits.size - 1;

function copyOfFolder() {
  const copy = tempFolder();
  cpSync(folder, copy, { recursive: true });
  return copy;
}

async function expectPublished(revision) {
  const { out, files } = await previewPublication({ folder, repo, out: tempFolder() });
  const { ".gitattributes": _, ...held } = hub.files(repo, revision);
  expect(held).toEqual(Object.fromEntries(files.map(({ path }) => [path, readFileSync(join(out, path))])));
  return out;
}

/** The command, away from any real token, and pointed at the stand-in. */
function cli(args, env) {
  const options = {
    env: { PATH: process.env.PATH, HF_HOME: tempFolder(), HF_ENDPOINT: `${hub.url}/`, ...env },
  };
  return run(process.execPath, [CLI, "publish", ...args], options).then(
    (result) => ({ ...result, code: 0 }),
    (error) => error,
  );
}

test("one commit holds what the dry run wrote, it verifies, and a second run uploads nothing", async () => {
  const progress = [];
  await publish({ private: true, onProgress: ({ label }) => progress.push(label) });
  expect((await verifyDataset(await expectPublished())).ok).toBe(true);
  expect([commits(), hub.repos.get(repo).private]).toEqual([1, true]);
  expect(hub.calls).toEqual(expect.arrayContaining(["upload", "part", "complete"]));
  expect(progress).toContain("uploading gcd/test-00000-of-00001.parquet");
  hub.calls.length = 0;
  expect(await publish()).toMatchObject({ uploaded: [], deleted: [] });
  expect(new Set(hub.calls)).toEqual(new Set(["info", "tree", "resolve"]));
});

test("Python's datasets loads what was received, before and after a republish with fewer shards", async () => {
  const { executable, env } = await pythonEnvironment("dev");
  // A revision other than main keeps `datasets` from asking the viewer's host.
  const script = `import datasets, json
print(json.dumps({name: {split: rows.to_list() for split, rows in datasets.load_dataset("${repo}", name, revision="v1").items()} for name in ("gcd", "no")}))`;
  const smaller = tempFolder();
  await buildDataset({ recipe: recipeOf(10), out: smaller });
  for (const source of [folder, smaller]) {
    await publish({ folder: source, revision: "v1" });
    const hubEnv = {
      HF_ENDPOINT: hub.url,
      HF_TOKEN: TOKEN,
      HF_HOME: tempFolder(),
      HF_UPDATE_DOWNLOAD_COUNTS: "0",
      HF_HUB_DISABLE_TELEMETRY: "1",
      HF_HUB_OFFLINE: "0",
    };
    const loaded = JSON.parse((await run(executable, ["-c", script], { env: { ...env, ...hubEnv } })).stdout);
    for (const [config, split] of [
      ["gcd", "train"],
      ["gcd", "test"],
      ["no", "train"],
    ]) {
      const rows = [];
      for await (const row of readRows(source, { config, split }))
        rows.push(row.tokens ? { ...row, tokens: [...row.tokens] } : row);
      expect(loaded[config][split]).toEqual(rows);
    }
  }
});

test("only our own stale shards are deleted", async () => {
  await publish();
  const theirs = ["notes.md", "no/extra-00000-of-00001.parquet"];
  for (const path of theirs) hub.put(repo, path, "mine");
  expect(await publish({ configs: ["gcd"], overwrite: true })).toMatchObject({
    uploaded: ["README.md", "manifest.json"],
    deleted: ["no/train-00000-of-00001.parquet"],
  });
  expect(Object.keys(hub.files(repo))).toEqual(expect.arrayContaining(theirs));
});

test("a config that was published before stays, or else the run stops", async () => {
  await publish({ configs: ["no"] });
  expect((await publish({ configs: ["gcd"] })).deleted).toEqual([]);
  await expectPublished();
  const other = tempFolder();
  await buildDataset({ recipe: { configs: { gcd: recipeOf(2).configs.gcd } }, out: other });
  await expect(publish({ folder: other })).rejects.toThrow(/holds no, which .* lacks[^]*--overwrite/);
  await expectPublished();
});

test("the user's README stays, also where it is our card with an edit, until they say otherwise", async () => {
  const text = (path) => String(hub.files(repo)[path]);
  await publish();
  const card = text("README.md");
  for (const theirs of ["# Mine", card.replace("# Verified", "# My verified")]) {
    hub.put(repo, "README.md", theirs);
    await publish();
    expect([text("README.md"), text("CARD.md")]).toEqual([theirs, card]);
  }
  const smaller = tempFolder();
  await buildDataset({ recipe: recipeOf(10), out: smaller });
  await expect(publish({ folder: smaller })).rejects.toThrow(/names gcd\/train-0.*would delete/);
  await publish({ overwrite: true });
  await expectPublished();
});

test.each([
  ["a rate limit", "preupload", 429, { times: 2, headers: { RateLimit: '"api";r=0;t=0' } }],
  ["a 500 in mid-upload", "part", 500, { skip: 1, times: 2 }],
  ["a dropped upload", "upload", "drop", {}],
  ["a 503 on completion", "complete", 503, { headers: { "Retry-After": "0" } }],
  ["a lost reply to creation", "create", 502, { landed: true }],
  ["a refused commit", "commit", 429, {}],
  ["a commit that fails", "commit", 500, {}],
  ["a commit that lands but times out", "commit", 504, { landed: true }],
  ["a commit that lands but gets no reply", "commit", "drop", { landed: true }],
])("%s ends in one whole commit", async (_, route, status, how) => {
  hub.fail(route, status, how);
  expect((await publish()).uploaded).toHaveLength(7);
  expect(hub.faults[0].times).toBe(0);
  await expectPublished();
  expect(commits()).toBe(1);
});

test("it waits as long as the Hub asks", async () => {
  const notices = [];
  hub.fail("batch", 429, { headers: { RateLimit: '"api";r=0;t=2' } });
  hub.fail("commit", 429, { headers: { "Retry-After": "86400" } });
  await expect(publish({ onNotice: (notice) => notices.push(notice) })).rejects.toThrow(/a wait of 86400 s/);
  expect(notices).toEqual(["The Hub answered 429; trying again in 2 s."]);
});

test("someone else's commit in between is kept", async () => {
  hub.fail("commit", undefined, { before: () => hub.put(repo, "notes.md", "mine") });
  await publish();
  expect(Object.keys(hub.files(repo))).toEqual(expect.arrayContaining(["notes.md", "manifest.json"]));
});

test("a pull request is opened once, even when its reply is lost", async () => {
  hub.fail("commit", 504, { landed: true });
  const { url } = await publish({ createPr: true });
  expect(await publish({ createPr: true })).toEqual({ url, uploaded: [], deleted: [] });
  await expectPublished("refs/pr/1");
  expect([timesCalled("commit"), Object.keys(hub.files(repo))]).toEqual([1, [".gitattributes"]]);
});

describe("a failed run leaves things as they were", () => {
  test.each(["part", "commit"])("when %s keeps failing", async (route) => {
    hub.fail(route, 500, { times: Infinity });
    const error = await publish().catch((thrown) => thrown);
    expect(error.name).toBe("FailureError");
    expect(error.message).not.toMatch(/hf_write|secret/);
    expect(hub.repos.size).toBe(0);
    hub.create(repo);
    await expect(publish({ revision: "v2" })).rejects.toThrow(/500/);
    expect([commits(), [...hub.repos.get(repo).refs.keys()]]).toEqual([0, ["main"]]);
  });

  test("when the folder fails verification", async () => {
    const damaged = copyOfFolder();
    appendFileSync(join(damaged, "gcd/test-00000-of-00001.parquet"), "x");
    await expect(publish({ folder: damaged })).rejects.toThrow(/fails verification[^]*gcd\/test-00000/);
    expect(hub.calls).toEqual([]);
  });

  test("when the folder is rebuilt meanwhile", async () => {
    const changing = copyOfFolder();
    const manifest = join(changing, "manifest.json");
    hub.fail("batch", undefined, {
      before: () => writeFileSync(manifest, readFileSync(manifest, "utf8").replace('"seed": 0', '"seed": 1')),
    });
    await expect(publish({ folder: changing })).rejects.toThrow(/rebuilt meanwhile/);
    expect(timesCalled("commit")).toBe(0);
  });

  test("when the repository is public, or has someone else's manifest", async () => {
    hub.create(repo);
    await expect(publish({ private: true })).rejects.toThrow(/is public/);
    hub.put(repo, "manifest.json", "{}");
    await expect(publish()).rejects.toThrow(/has a manifest.json/);
    expect(timesCalled("preupload")).toBe(0);
  });
});

test("imported data needs its flag, and its credit stays text on the card", async () => {
  const out = copyOfFolder();
  const file = join(tempFolder(), "theirs.jsonl");
  writeFileSync(file, JSON.stringify({ question: "Compute gcd(12, 18)." }));
  await importDataset({
    task: "omega/gcd",
    files: [file],
    split: "test",
    out,
    credit: "By <script>A</script> | MIT",
  });
  await expect(publish({ folder: out })).rejects.toThrow(/omega-gcd.*--allow-imported/);
  await publish({ folder: out, allowImported: true });
  const card = String(hub.files(repo)["README.md"]);
  expect(card).toContain('license: "other"');
  expect(card).toContain(String.raw`By \<script\>A\</script\> \| MIT`);
});

describe("the command", () => {
  test("a dry run needs no token and sends nothing", async () => {
    const out = join(tempFolder(), "preview");
    expect(await cli([folder, repo, "--dry-run", "--out", out, "--config", "gcd"])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("These 6 files"),
    });
    expect(hub.calls).toEqual([]);
  });

  test("takes the token from the standard file", async () => {
    const home = tempFolder();
    writeFileSync(join(home, "token"), `${TOKEN}\r\n`);
    expect((await cli([folder, repo], { HF_HOME: home })).stdout).toContain(
      "Uploaded 7 file(s) in one commit",
    );
  });

  test.each([
    [undefined, /No Hugging Face token.*HF_TOKEN/],
    ["hf_unknown0123456789", /does not accept the token/],
    [READ_TOKEN, /may not write to me\/data.*write access/],
    ["hf_two\nlines0123456789", /is not a Hugging Face token/],
  ])("with the token %j, names the fix and never the token", async (token, message) => {
    const { code, stdout, stderr } = await cli([folder, repo], token ? { HF_TOKEN: token } : {});
    expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
    expect(stdout + stderr).not.toContain("0123456789");
  });
});
