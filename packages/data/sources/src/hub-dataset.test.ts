import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join, relative } from "node:path";
import { pythonEnvironment } from "@crosstrain/environments";
import { tempFolder } from "@crosstrain/testing";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { splitsIn } from "./repository.ts";
import { all, open } from "./sources.test-support.ts";

const card = (configs) => `---\nconfigs: ${JSON.stringify(configs)}\n---\n# A card\n`;
const COMMIT = "a".repeat(40);

afterEach(() => vi.unstubAllEnvs());

test("a dataset on the Hub is fetched once, at one commit", async () => {
  const files = {
    "README.md": card(["main", "other"].map((name) => ({ config_name: name, data_dir: name }))),
    "main/train.jsonl": '{"question": "1 + 1", "answer": "#### 2"}',
    "main/dev 1.jsonl": '{"question": "1 + 2", "answer": "#### 3"}',
    "other/train.jsonl": "unread",
  };
  const requests = [];
  const server = createServer(({ url, headers }, response) => {
    requests.push(url);
    const listing = { sha: COMMIT, siblings: Object.keys(files).map((rfilename) => ({ rfilename })) };
    const body =
      url === "/api/datasets/me/sums/revision/main"
        ? JSON.stringify(listing)
        : files[decodeURIComponent(url.split(`/resolve/${COMMIT}/`)[1])];
    response.writeHead(headers.authorization !== "Bearer hf_test" ? 401 : body ? 200 : 404).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${server.address().port}`);
  vi.stubEnv("HF_TOKEN", "hf_test");
  vi.stubEnv("CROSSTRAIN_CACHE", tempFolder());

  await expect(open({ hub: "me/none" })).rejects.toThrow("The Hub has no dataset me/none");
  await expect(open({ hub: "me/sums" })).rejects.toThrow(
    "several configs. Give one as `config`: main, other",
  );
  const notices = [];
  const source = await open(
    { hub: "me/sums", config: "main" },
    { onNotice: (notice) => notices.push(notice) },
  );
  expect([source.revision, notices]).toEqual([COMMIT, [expect.stringContaining(`revision: ${COMMIT}`)]]);
  expect(await all(source.splits.validation.examples())).toMatchObject([{ answer: "3" }]);
  expect(requests).toHaveLength(5);

  const pinned = { hub: "me/sums", config: "main", revision: COMMIT };
  const swapped = await open({ ...pinned, split: { test: "validation" } });
  expect(swapped.splits).toEqual({ test: expect.objectContaining({ hash: source.splits.validation.hash }) });
  await expect(open({ ...pinned, split: "test" })).rejects.toThrow(
    'no split "test". Choose with `split`, from: train, validation',
  );
  expect(requests).toHaveLength(5);
});

const REPOSITORIES = [
  { paths: ["b.csv", "a.csv", "notes.txt", ".hidden/c.csv", "__cache__/d.csv", "dataset_infos.json"] },
  { paths: ["train.jsonl", "my_test-2.jsonl", "contest.jsonl", "x/dev.jsonl.gz"] },
  { paths: ["training/a.csv", "x/val_1/test.csv", "testing.csv"] },
  {
    paths: [
      "data/train_sft-00000-of-00002.parquet",
      "data/train_sft-00001-of-00002-ab.parquet",
      "data/test-00000-of-00001.parquet",
      "train.parquet",
    ],
  },
  {
    paths: ["a/train-0.csv", "a/x/train-1.csv", "a/t.csv", "b/t.csv"],
    configs: [
      {
        config_name: "a",
        default: true,
        data_files: [
          { split: "train", path: "a/**/train-*" },
          { split: "extra", path: ["b/*", "a/t.csv"] },
        ],
      },
      { config_name: "b", data_files: "b/*" },
    ],
  },
  {
    paths: ["a/1.csv", "b/2.csv", "b/3.csv"],
    config: "b",
    configs: [
      { config_name: "a", data_files: "a/*.csv" },
      { config_name: "b", data_files: ["b/[!2].csv", "a/?.csv"] },
    ],
  },
  {
    paths: ["en/train.csv", "en/test.csv", "fr/train.csv"],
    config: "en",
    configs: ["en", "fr"].map((name) => ({ config_name: name, data_dir: name })),
  },
];

const PEER = String.raw`
import json, sys
from datasets import Dataset, DatasetDict, load_dataset_builder

found = [load_dataset_builder(folder, config).config.data_files for folder, config in json.loads(sys.argv[1])]
print(json.dumps([{str(split): files for split, files in splits.items()} for splits in found]))
turns = [{"role": "user", "content": 'Say "é😀",\ntwice'}, {"role": "assistant", "content": "It's done."}]
for name, row in {"chat": {"messages": turns}, "quiz": {"question": "Which?", "choices": ["x y", "z"], "answer": 1}}.items():
    rows = Dataset.from_list([row] * 2)
    DatasetDict(train=rows).save_to_disk(name)
    rows.to_parquet(f"{name}.parquet")
    rows.to_csv(f"{name}.csv")
    rows.to_csv(f"{name}.tsv", sep="\t")
    rows.to_json(f"{name}.json", lines=False)
`;

test("files are chosen as `datasets` chooses them, and all that it writes is read alike", async () => {
  const home = tempFolder();
  const folders = REPOSITORIES.map(({ paths, configs }, at) => {
    const folder = join(home, `repository${at}`);
    for (const path of paths) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), "{}");
    }
    if (configs) writeFileSync(join(folder, "README.md"), card(configs));
    return folder;
  });
  const { executable, env } = await pythonEnvironment("dev");
  const asked = JSON.stringify(folders.map((folder, at) => [folder, REPOSITORIES[at].config ?? null]));
  const options = {
    cwd: home,
    env: { ...env, HF_HOME: join(home, "hf"), HF_HUB_OFFLINE: "1" },
    stdio: "pipe",
  };
  const theirs = JSON.parse(execFileSync(executable, ["-c", PEER, asked], options));
  REPOSITORIES.forEach(({ paths, configs, config }, at) => {
    const expected = Object.entries(theirs[at]).map(([split, files]) => [
      split,
      files.map((file) => relative(folders[at], file)),
    ]);
    expect(splitsIn({ name: "", paths, card: configs && card(configs) }, config)).toEqual(new Map(expected));
  });

  const expected = { chat: ['Say "é😀",\ntwice', "It's done."], quiz: ["Which?\n\nA. x y\nB. z", "B"] };
  for (const [name, pair] of Object.entries(expected)) {
    for (const extension of ["", ".parquet", ".csv", ".tsv", ".json"]) {
      const examples = await all((await open(name + extension, { home })).splits.train.examples());
      expect(
        examples.map(({ prompt, reply }) => [prompt[0].content, reply]),
        name + extension,
      ).toEqual([pair, pair]);
    }
  }
});
