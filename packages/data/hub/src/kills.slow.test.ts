import { buildDataset } from "@crosstrain/dataset";
import { survivesKills, tempFolder } from "@crosstrain/testing";
import { expect, onTestFinished, test } from "vitest";
import { publishDataset } from "./index.ts";
import { StandIn, TOKEN } from "./stand-in.test-support.ts";

async function built(train) {
  const out = tempFolder();
  await buildDataset({
    recipe: { shardRows: 50, configs: { gcd: { task: "omega/gcd", rows: { train } } } },
    out,
  });
  return out;
}

test(
  "a publish that is killed at random leaves the old files or the new, and ends in one commit",
  { timeout: 0 },
  async () => {
    const [earlier, later] = [await built(400), await built(300)];
    const hub = await new StandIn().start();
    onTestFinished(() => hub.stop());
    const repo = "me/data";
    const state = () => ({ files: hub.files(repo), commits: hub.repos.get(repo).commits.size });
    const whole = [];
    await survivesKills({
      pauseMs: 100,
      async begin() {
        hub.repos.clear();
        hub.objects.clear();
        await publishDataset({ folder: earlier, repo, token: TOKEN, endpoint: hub.url });
        whole[0] ??= state();
        return {
          args: ["publish", later, repo],
          env: { HF_HOME: tempFolder(), HF_ENDPOINT: hub.url, HF_TOKEN: TOKEN, TMPDIR: tempFolder() },
        };
      },
      checkKilled: async () => expect(whole).toContainEqual(state()),
      async outcome() {
        whole[1] ??= state();
        return state();
      },
    });
    expect(whole[1].commits).toBe(whole[0].commits + 1);
  },
);
