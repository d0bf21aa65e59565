/** How often the search for leaks is wrong, on our own tasks and on GSM8K. `leaks-scale` times it. */
import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { DEFAULT_CATALOG, sampleRows } from "@crosstrain/catalog";
import { LEVELS, type Split } from "@crosstrain/core";
import { type Conversation, conversationOf, HeldOutIndex } from "@crosstrain/leaks";
import { showFigure } from "./measure.ts";

const asked = (question: string, reply: string): Conversation => ({
  turns: [
    { role: "user", content: question },
    { role: "assistant", content: reply },
  ],
});

const DISGUISES: ((question: string, reply: string) => Conversation)[] = [
  (question, reply) => asked(question.toUpperCase().replaceAll(" ", "  "), reply),
  (question, reply) => asked(question.replace(/(?<=\S)[,.?!:](?=\s|$)/g, ""), reply),
  (question, reply) => asked(`<|im_start|>user\n${question}<|im_end|>`, reply),
  (question, reply) => ({
    turns: [{ role: "assistant", content: `From my notes. ${question}\n${reply}\nMore soon.` }],
  }),
];

function measure(name: string, sets: { heldOut: Conversation[]; others: Conversation[] }[]): void {
  const counts = { others: 0, falseMatches: 0, copies: 0, missed: 0 };
  for (const { heldOut, others } of sets) {
    const index = new HeldOutIndex([[name, heldOut]]);
    const copies = heldOut.flatMap(({ turns }) =>
      DISGUISES.map((disguise) => disguise(turns[0]!.content, turns[1]!.content)),
    );
    counts.others += others.length;
    counts.falseMatches += others.filter((row) => index.find(row)).length;
    counts.copies += copies.length;
    counts.missed += copies.filter((row) => !index.find(row)).length;
  }
  showFigure(`${name}: other problems taken for leaks`, counts.falseMatches, `of ${counts.others}`, "0");
  showFigure(`${name}: disguised copies missed`, counts.missed, `of ${counts.copies}`, "0");
}

const generating = DEFAULT_CATALOG.tasks.filter(({ id }) => !id.startsWith("answer/"));
measure(
  "our tasks",
  generating.flatMap(({ id: task }) =>
    LEVELS.map((level) => {
      // Without their ids, so that only the text can match.
      const draw = (split: Split, count: number): Conversation[] =>
        Array.from(sampleRows({ task, level, split, count }), (row) => ({
          turns: conversationOf(row).turns,
        }));
      return { heldOut: draw("test", 100), others: draw("train", 1000) };
    }),
  ),
);

const gsm8k = resolve(process.env.CROSSTRAIN_SHARED ?? "../shared", "data/gsm8k/test.jsonl");
if (existsSync(gsm8k)) {
  const lines = readFileSync(gsm8k, "utf8").trim().split("\n");
  const rows = lines.map((line) => JSON.parse(line) as { question: string; answer: string });
  const instructed = rows.map(({ question, answer }) =>
    asked(`Solve this. Think step by step.\n${question}`, answer),
  );
  const renumbered = rows
    .filter(({ question }) => /\d/.test(question))
    .map(({ question, answer }) =>
      asked(
        question.replace(/\d+/, (number) => String(Number(number) + 1)),
        answer,
      ),
    );
  measure("GSM8K", [
    { heldOut: instructed.slice(0, 660), others: instructed.slice(660) },
    { heldOut: rows.map(({ question, answer }) => asked(question, answer)), others: renumbered },
  ]);
} else console.log(`  Skipping GSM8K, which needs ${gsm8k}.`);
