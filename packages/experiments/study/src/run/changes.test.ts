/** What a study does when something that it stands on has changed. */
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { ROOT, tempFolder } from "@crosstrain/testing";
import { expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { prepareStudy } from "../plan/prepare-study.ts";
import { finishSeed, graded } from "../studies.test-support.ts";
import { folderWithId, stageFolder } from "./run-folder.ts";
import { jobsOfSeeds } from "./run-seeds.ts";
import { runStudy } from "./run-study.ts";

const NO_PYTHON = "/no/python/is/needed";

function project(study: object) {
  const home = tempFolder();
  const write = (name, content) => {
    mkdirSync(join(home, name, ".."), { recursive: true });
    writeFileSync(join(home, name), typeof content === "string" ? content : stringify(content));
  };
  write("study.yaml", study);
  return {
    home,
    write,
    options: { study: join(home, "study.yaml"), out: join(home, "out"), python: NO_PYTHON },
  };
}

const measuring = (base, config) => ({
  bases: { base },
  conditions: { base: ["base"] },
  evaluations: { held: { config } },
});

const echoPlugin = (accepted: string) => `export default [{
  id: "mine/echo", problemKind: "echo", ability: "copying", settings: {}, levels: { easy: {}, hard: {} },
  generate: (random) => String(random.within([0, 1e6])), canonical: String, size: () => 1,
  prompt: (number) => number, parse: (prompt) => prompt, groundTruth: (number) => number, solve: (text) => ({ text }),
  score: (truth, text) => [truth, ${accepted}].includes(text)
    ? { score: 1, acc: 1, reason: "correct", at: 0 } : { score: 0, acc: 0, reason: "wrong_answer", at: 0 },
}];`;

test("a changed verifier scores the stored rollouts again, and asks the model nothing", async () => {
  let requests = 0;
  const server = createServer((_, response) => {
    requests++;
    response.end(JSON.stringify({ choices: [{ message: { content: "pass" }, finish_reason: "length" }] }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  const endpoint = { kind: "endpoint", model: "served", url: `http://127.0.0.1:${server.address().port}/v1` };
  const tasks = { echo: { task: "mine/echo", rows: { validation: 3 } } };
  const { write, options } = project({ plugins: "echo.mjs", tasks, ...measuring(endpoint, "echo") });
  const runWith = async (accepted) => {
    write("echo.mjs", echoPlugin(accepted));
    const { results } = await runStudy(options);
    expect(results.plugins).toMatchObject([{ name: "echo.mjs", provides: ["mine/echo"] }]);
    return [results.conditions[0].scores[0].accuracy.mean, requests];
  };
  expect(await runWith("")).toEqual([0, 4]);
  expect(await runWith('"pass"')).toEqual([1, 4]);
  expect(await runWith("")).toEqual([0, 4]);
});

test("a changed plug-in changes the id of a stage that it rewards", async () => {
  const { write, options } = project({
    plugins: ["echo.mjs"],
    tasks: { "mine/echo": { rows: { train: 4, validation: 2 } } },
    ...measuring({ kind: "model", model: "owner/model" }, "mine/echo"),
    stages: { rl: { kind: "grpo", train: "mine/echo" } },
    conditions: { trained: ["base", "rl"] },
  });
  const idsWith = async (accepted) => {
    write("echo.mjs", echoPlugin(accepted));
    return (await prepareStudy(options)).graph.stages.map(({ id }) => id);
  };
  const before = await idsWith("");
  expect((await idsWith('"pass"')).map((id, place) => id !== before[place])).toEqual([false, true, true]);
});

test("a task's wrong setting is refused at its line of the study", async () => {
  const tasks = { gcd: { task: "omega/gcd", settings: { nothing: 1 } } };
  const { options } = project({ tasks, ...measuring({ kind: "model", model: "owner/model" }, "gcd") });
  await expect(prepareStudy(options)).rejects.toThrow(/study.yaml:5: tasks.gcd.settings.nothing /);
});

test("an imported file is read again when it changes, in whatever folder the recipe keeps it", async () => {
  const { write, options } = project({
    data: "recipe.yaml",
    ...measuring({ kind: "model", model: "o/m" }, "sat"),
  });
  const configs = { sat: { import: "sat/answer", files: { validation: ["mine.cnf"] } } };
  write("recipe.yaml", { formats: ["arrow"], inputs: { folder: "in" }, configs });
  const truthWith = async (clause) => {
    write("in/mine.cnf", `p cnf 3 1\n${clause} 0\n`);
    return (await prepareStudy(options)).sets.get("held").problems[0].groundTruth;
  };
  expect(await truthWith("1 2 3")).toContain("[1,2,3]");
  expect(await truthWith("1 -2 3")).toContain("[1,-2,3]");
});

test("work of release 0.1 on a local model is kept, until the model's weights change", async () => {
  const tasks = { gcd: { task: "omega/gcd", rows: { validation: 2 } } };
  const { write, options } = project({ tasks, ...measuring({ kind: "model", model: "weights" }, "gcd") });
  write("weights/config.json", "{}");
  write("weights/model.safetensors", "first");
  const prepared = await prepareStudy(options);
  const rows = await prepared.data.rows("gcd", "validation");
  const stages = prepared.graph.stages.map((stage) => ({ ...stage, id: stage.formerId, samplingId: "none" }));
  await finishSeed({ ...prepared, graph: { stages } }, 0, () => rows.map((row) => graded(row, row.solution)));
  rmSync(join(options.out, ".crosstrain-best-checkpoints"));
  const { results } = await runStudy(options);
  expect(results.stages[1].runs[0].warnings).toEqual([expect.stringContaining("An earlier verifier")]);
  const leftWith = async (weights) => {
    write("weights/model.safetensors", weights);
    return (await jobsOfSeeds(await prepareStudy(options), [0])).length;
  };
  expect([await leftWith("second"), await leftWith("first")]).toEqual([2, 0]);
});

test("a stored run's rollouts are scored by today's verifier, into a folder of their own", async () => {
  const home = tempFolder();
  cpSync(join(ROOT, "fixtures/v1"), home, { recursive: true });
  const options = { study: join(home, "study.yaml"), out: join(home, "finished"), python: NO_PYTHON };
  const prepared = await prepareStudy(options);
  const stored = join(folderWithId(options.out, 0, "560643e132f9"), "rollouts.jsonl");
  const [problem] = [...prepared.sets.values()][0].problems;
  const lines = readFileSync(stored, "utf8").trim().split("\n").map(JSON.parse);
  // As if the old verifier had refused a right answer.
  const edited = lines.map((line) =>
    line.id === problem.id ? { ...line, completion: problem.solution, acc: 0 } : line,
  );
  const text = edited.map((line) => `${JSON.stringify(line)}\n`).join("");
  writeFileSync(stored, text);
  expect(await jobsOfSeeds(prepared, [0])).toEqual([]);
  await runStudy({ ...options, seeds: [] });
  const record = JSON.parse(
    readFileSync(join(stageFolder(options.out, 0, prepared.graph.stages[1]), "record.json")),
  );
  expect([record.measurements[0].solved[0], record.warnings]).toEqual([1, []]);
  expect(readFileSync(stored, "utf8")).toBe(text);
});

test("a report.html of the user's is kept, with or without our results beside it", async () => {
  const home = tempFolder();
  cpSync(join(ROOT, "fixtures/v1"), home, { recursive: true });
  const options = { study: join(home, "study.yaml"), out: join(home, "finished"), python: NO_PYTHON };
  writeFileSync(join(options.out, "report.html"), "<p>Mine</p>");
  await expect(runStudy(options)).rejects.toThrow(/report.html is not this study's report/);
  rmSync(join(options.out, "results.json"));
  await expect(runStudy(options)).rejects.toThrow(/report.html is not this study's report/);
  expect(readdirSync(options.out)).toEqual(["report.html", "seed-0"]);
});
