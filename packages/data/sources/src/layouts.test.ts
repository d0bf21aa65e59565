import { describe, expect, test } from "vitest";
import { assistant, read, system, user } from "./sources.test-support.ts";

const CHAT = [system("Be brief."), user("Hello?"), assistant("Hi."), user("Who are you?")];
const REPLY = "I am a model, and glad to help.";
const ASKED = "Name the largest of these.";
const GIVEN = "ants, cats and whales";
const shareGpt = (messages) =>
  messages.map(({ role, content }) => ({
    from: { user: "human", assistant: "gpt" }[role] ?? role,
    value: content,
  }));

describe("a row is read as a prompt and a reply", () => {
  test.each([
    ["messages", { messages: [...CHAT, assistant(REPLY)], id: 7 }, CHAT],
    ["messages beside their first prompt", { prompt: "Hello?", messages: [...CHAT, assistant(REPLY)] }, CHAT],
    [
      "content in parts",
      {
        messages: [
          user([
            { type: "text", text: "a" },
            { type: "text", text: "b" },
          ]),
          assistant([{ type: "text", text: REPLY }]),
        ],
      },
      [user("a\nb")],
    ],
    ["ShareGPT", { conversations: shareGpt([...CHAT, assistant(REPLY)]) }, CHAT],
    [
      "a log whose last turn has no reply",
      { conversations: shareGpt([...CHAT, assistant(REPLY), user("Bye")]) },
      CHAT,
    ],
    [
      "a system column",
      { system: "Be brief.", conversations: shareGpt([...CHAT.slice(1), assistant(REPLY)]) },
      CHAT,
    ],
    ["Alpaca", { instruction: ASKED, input: GIVEN, output: REPLY }, [user(`${ASKED}\n\n${GIVEN}`)]],
    ["Alpaca with no input", { instruction: ASKED, input: "", output: REPLY }, [user(ASKED)]],
    [
      "Alpaca with its rendered text",
      { instruction: ASKED, output: REPLY, text: `### Instruction:\n${ASKED}\n### Response:\n${REPLY}` },
      [user(ASKED)],
    ],
    [
      "a prompt that is the rendered row",
      { instruction: ASKED, output: REPLY, prompt: `Task: ${ASKED} Out: ${REPLY}</s>` },
      [user(ASKED)],
    ],
    [
      "a prompt that ends in its reply",
      { prompt: `Q: Who?\nA: ${REPLY}`, completion: REPLY },
      [user("Q: Who?\nA:")],
    ],
    [
      "Dolly",
      { instruction: ASKED, context: GIVEN, response: REPLY, category: "qa" },
      [user(`${ASKED}\n\n${GIVEN}`)],
    ],
    ["prompt and completion", { prompt: "Who?", completion: REPLY }, [user("Who?")]],
    ["the same as messages", { prompt: CHAT, completion: [assistant(REPLY)] }, CHAT],
    [
      "a completion that carries on",
      { prompt: [...CHAT, assistant("I am a model,")], completion: " and glad to help." },
      CHAT,
    ],
    ["a prompt that holds the reply", { prompt: [...CHAT, assistant(REPLY)], solution: REPLY }, CHAT],
    [
      "a preference pair",
      { chosen: [...CHAT, assistant(REPLY)], rejected: [...CHAT, assistant("No.")] },
      CHAT,
    ],
    ["a free-form answer", { Question: "Who?", "Answer ": REPLY }, [user("Who?")]],
    ["plain text", { text: REPLY, url: "x", anything: 1 }, []],
  ])("%s", async (_, row, prompt) => {
    const { scorer, examples } = await read([row]);
    expect({ scorer, examples }).toEqual({ examples: [{ source: "mine", prompt, reply: REPLY }] });
  });

  test("a text file has a document in each filled line", async () => {
    const { examples } = await read("One text, two lines.\n\nThe second.\n", { name: "notes.txt" });
    expect(examples.map(({ reply }) => reply)).toEqual(["One text, two lines.", "The second."]);
  });

  test("half a surrogate pair is replaced before anything is hashed", async () => {
    expect((await read([{ prompt: "a\ud800😀", completion: "b" }])).first.prompt).toEqual([
      user("a\ufffd😀"),
    ]);
  });
});

describe("the scorer", () => {
  const rows = (column, values) => values.map((value, at) => ({ question: `q${at}`, [column]: value }));
  test.each([
    ["answer", ["2 + 2 = 4\n#### 4", "A lot.\n#### 1,200"], "answer/number", ["4", "1,200"]],
    [
      "solution",
      ["So $x = \\boxed{\\frac{1}{2}}$.", "It is $\\boxed{3}$."],
      "answer/math",
      ["\\frac{1}{2}", "3"],
    ],
    ["response", ["Add them. The answer is 12.", "<answer>5</answer>"], "answer/number", ["12", "5"]],
    ["completion", [7, -0.5], "answer/number", ["7", "-0.5"]],
    ["answer", ["−7", "１２", "$18"], "answer/number", ["-7", "12", "18"]],
    ["completion", ["007", "12"], "answer/exact", ["007", "12"]],
    ["label", ["very good", "bad"], "answer/exact", ["very good", "bad"]],
    ["completion", ["Sure!", "No."], undefined, [undefined, undefined]],
    ["completion", ["4", "It depends on what you mean."], undefined, [undefined, undefined]],
    ["completion", ["#### Steps\nFirst this.\nThen that."], undefined, [undefined]],
    ["answer", ["这是一个很长的没有空格的中文回答句子"], undefined, [undefined]],
    ["ground_truth", ['{"target":24}'], undefined, [undefined]],
  ])("of the %s %j is %s", async (column, values, scorer, answers) => {
    const found = await read(rows(column, values));
    expect([found.scorer, found.examples.map(({ answer }) => answer)]).toEqual([scorer, answers]);
    expect(found.examples.map(({ reply }) => reply)).toEqual(values.map(String));
  });

  test("passes over the odd solution that marks no answer", async () => {
    const { scorer, examples } = await read(
      rows("solution", [...Array(10).fill("So \\boxed{x^2}."), "This is proved by induction."]),
    );
    expect([scorer, examples[0].answer, examples[10].answer]).toEqual(["answer/math", "x^2", undefined]);
  });

  test("is exact text for numbers with a stray among them, and says so", async () => {
    const { scorer, notices } = await read(rows("answer", [1, 2, "2,5"]));
    expect([scorer, notices]).toEqual([
      "answer/exact",
      [expect.stringContaining(':3: the answer "2,5" is no number')],
    ]);
  });

  test("is multiple choice where the question lists its own choices", async () => {
    const { scorer, first } = await read([{ question: "Which?\n(A) one\n(B) two", answer: "(B)" }]);
    expect([scorer, first.answer]).toEqual(["answer/choice", "B"]);
  });

  test("is exact text for a column that is named as the answer, however that reads", async () => {
    const { scorer, first } = await read(rows("form", ["gelmiş olacak mıyım?"]), {
      columns: { answer: "form" },
    });
    expect([scorer, first.answer]).toEqual(["answer/exact", "gelmiş olacak mıyım?"]);
  });

  test("can be chosen", async () => {
    expect((await read(rows("answer", ["4"]), { scorer: "none" })).scorer).toBeUndefined();
    expect((await read(rows("completion", [REPLY]), { scorer: "exact" })).first.answer).toBe(REPLY);
    await expect(read(rows("answer", ["4", "many"]), { scorer: "number" })).rejects.toThrow(
      /:2: the answer "many" is no number/,
    );
  });

  test("of verl's rows reads their ground truth", async () => {
    const row = {
      data_source: "x",
      prompt: [user("1 + 1")],
      ability: "math",
      reward_model: { style: "rule", ground_truth: "2" },
      extra_info: { level: "easy", answer: "#### 2" },
    };
    expect((await read([row])).first).toEqual({
      source: "mine",
      prompt: row.prompt,
      reply: "2",
      answer: "2",
      level: "easy",
    });
  });
});

describe("multiple choice", () => {
  const choices = ["3", "1", "2"];
  test.each([
    ["an index from 0", [0, 2].map((answer) => ({ choices, answer }))],
    [
      "an index from 1",
      [1, 4].map((answer, at) => ({ choices: at ? ["x", "y", "z", "w"] : choices, answer })),
      ["A", "D"],
    ],
    ["a letter", ["A", "(c)"].map((answer) => ({ options: ["A)3", "B)1", "C)2"], answer }))],
    ["its text", ["3", "2"].map((answer) => ({ choices, answer }))],
    [
      "the file's own label",
      ["1", "3"].map((answerKey) => ({ choices: { text: choices, label: ["1", "2", "3"] }, answerKey })),
    ],
    ["a column for each", ["A", "C"].map((answer) => ({ A: 3, B: 1, C: 2, answer }))],
  ])("by %s", async (_, rows, letters = ["A", "C"]) => {
    const { scorer, first, examples } = await read(rows.map((row) => ({ question: "Which?", ...row })));
    expect([scorer, first.prompt]).toEqual(["answer/choice", [user("Which?\n\nA. 3\nB. 1\nC. 2")]]);
    expect(examples.map(({ reply, answer }) => reply + answer)).toEqual(
      letters.map((letter) => letter + letter),
    );
  });
});

describe("any other table", () => {
  const keys = {
    name: "words",
    header: ["lemma", "form", "tags"],
    prompt: "{source}: {lemma} {{{tags}}}",
    columns: { answer: "form" },
  };

  test.each(["go\twent\tV;PST;SG\nsum\tsums\tV;PRS;SG\n", "go, went, V;PST;SG\r\nsum, sums, V;PRS;SG\r\n"])(
    "is mapped, with no header: %j",
    async (text) => {
      const { scorer, examples } = await read(text, keys);
      expect([scorer, examples.map(({ prompt, reply }) => [prompt[0].content, reply])]).toEqual([
        "answer/exact",
        [
          ["mine: go {V;PST;SG}", "went"],
          ["mine: sum {V;PRS;SG}", "sums"],
        ],
      ]);
    },
  );

  test("may nest its columns", async () => {
    const { first } = await read([{ pair: { en: "cat", fr: "chat" } }], {
      columns: { prompt: "pair.en", reply: "pair.fr" },
    });
    expect(first).toMatchObject({ prompt: [user("cat")], reply: "chat" });
  });

  test("may not have its answer in the template, or a short row", async () => {
    await expect(read("a\tb\tc\n", { ...keys, prompt: "{form}" })).rejects.toThrow(
      'holds "form", which is the answer',
    );
    await expect(read("a\tb\tc\nd\te\n", keys)).rejects.toThrow(/:2: The row has 2 cell/);
  });
});

describe("a column that the model would not see", () => {
  const rows = (column, values, prompt = (at) => `Item ${"xyz"[at]}: copy it.`) =>
    values.map((value, at) => ({ prompt: prompt(at), [column]: value, answer: value }));

  test.each([
    ["digit", rows("digit", [6, 7])],
    ["target", rows("target", [6, 7])],
    ["source", rows("source", ["chat", "chien", "ours"], () => "Translate.")],
    ["title", rows("title", ["The fall of the house", "A tale of two towns"])],
    ["rule", rows("rule", ["Always answer in French.", "Always answer in French."])],
    ["label", [true, false].map((label) => ({ prompt: "Hi", completion: REPLY, label }))],
  ])("is refused: %s", async (column, content) => {
    await expect(read(content)).rejects.toThrow(
      new RegExp(`:1: the model would not see the column\\(s\\) "${column}"`),
    );
    expect((await read(content, { ignore: column })).examples).toHaveLength(content.length);
    expect((await read(content, { reward: "m:f" })).notices).toEqual([
      expect.stringContaining(`"${column}"`),
    ]);
  });

  test("is passed over where it is metadata", async () => {
    for (const column of ["id", "question_id", "subject", "source"])
      expect((await read(rows(column, ["law", "art"]))).notices).toEqual([]);
  });
});

test("a few rows with no reply are left out with a notice", async () => {
  const { examples, notices } = await read(["a", "", "b"].map((output) => ({ instruction: "Say", output })));
  expect([examples.length, notices]).toEqual([2, [expect.stringMatching(/:2: this row has no reply/)]]);
});

test.each([
  [[{ x: 1 }], /:1: No prompt column .* Found: "x"/],
  [
    [
      { prompt: "a", completion: "b" },
      { prompt: " ", completion: "b" },
    ],
    /:2: prompt is empty/,
  ],
  [
    [
      { prompt: "a", gold_text: "b" },
      { prompt: "c", gold_text: "d" },
    ],
    /:1: this row has no reply .* perhaps "gold_text"/,
  ],
  [[{ messages: [{ role: "narrator", content: "a" }] }], /:1: messages\[0\] has the role "narrator"/],
  [[{ messages: [user([{ type: "image_url" }])] }], /:1: messages\[0\] has a part that is not text/],
  [[{ messages: [user("a"), { role: "assistant", tool_calls: [{}] }] }], /:1: messages\[1\] calls a tool/],
  [[{ messages: ["a", "b"] }], /:1: messages must be a list of/],
  [[{ messages: [assistant("a")] }], /:1: messages has no user's turn/],
  [[{ question: "a", choices: ["x", "y"], answer: "z" }], /:1: the answer "z" names none of the 2 choices/],
  ['{"prompt": "a", "completion": "b"}\n{"prompt": \n', /:2: Not JSON/],
  ["", /holds no rows/],
])("%j is refused with its row and the cause", async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});
