import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pythonEnvironment } from "@crosstrain/environments";
import { survivesKills, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { buildSmokeData, writeStudy } from "./studies.test-support.ts";

const data = await buildSmokeData();
await pythonEnvironment("trainer");

test(
  "a study that is killed at random keeps its finished stages, and ends with the same weights",
  { timeout: 0 },
  async () => {
    const model = { layers: 1, width: 16, heads: 1, vocabulary: 64, context: 128 };
    const study = writeStudy(data, {
      device: "cpu",
      defaults: {
        pretrain: { model, steps: 300, batchTokens: 256, checkpointSeconds: 0.2 },
        reinforce: { steps: 10, prompts: 4, samples: 4, checkpointSeconds: 0.2 },
      },
      conditions: { after: ["base", "rl"] },
    });
    let out, finished;
    const filesNamed = (name) =>
      readdirSync(out, { recursive: true, encoding: "utf8" })
        .filter((path) => name.test(path))
        .sort()
        .map((path) => [path, readFileSync(join(out, path), "base64")]);
    await survivesKills({
      pauseMs: 11_000,
      async begin() {
        [out, finished] = [tempFolder(), []];
        return { args: ["study", study, "--out", out, "--threads", "1"] };
      },
      async checkKilled() {
        const earlier = finished;
        finished = filesNamed(/record\.json$/);
        expect(finished).toEqual(expect.arrayContaining(earlier));
      },
      outcome: async () => [
        filesNamed(/(model\.safetensors|rollouts\.jsonl)$/),
        JSON.parse(readFileSync(join(out, "results.json"), "utf8")).conditions,
      ],
    });
  },
);
