// Which answer counts, for every task that asks for one. In a case, RIGHT and WRONG stand for the task's values.

import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { score } from "./score.ts";

const r = String.raw;

const TASKS = [
  { id: "omega/gcd", truth: "46", right: "46", again: "46.0", wrong: "23" },
  { id: "omega/comp", truth: "14060", right: "14060", again: "14,060", wrong: "703" },
  {
    id: "countdown/answer",
    truth: '{"numbers":[3,7,20],"target":41}',
    right: "3*7+20",
    again: r`20 + 7 \times 3`,
    wrong: "3+7+20",
  },
  {
    id: "sat/answer",
    truth: '{"clauses":[[1],[-1,-2],[2,-3]]}',
    right: "v1=T v2=F v3=F",
    again: "v1=1, v2=0, v3=0",
    wrong: "v1=T v2=T v3=F",
  },
  {
    id: "asynchow/nl",
    truth: '{"seconds":[5400,5400]}',
    right: "90 minutes",
    again: "1.5 hours",
    wrong: "80 minutes",
  },
];
type Example = (typeof TASKS)[number];

/** «…» is a mark: each case runs with boxes and with tags. */
const MARKS = [(value: string) => `\\boxed{${value}}`, (value: string) => `<answer>${value}</answer>`];

function verdictsOf(pattern: string, task: Example, options = {}) {
  const text = pattern
    .replaceAll("RIGHT", task.right)
    .replaceAll("AGAIN", task.again)
    .replaceAll("WRONG", task.wrong);
  return MARKS.map((mark) => text.replace(/«(.*?)»/g, (_, value) => mark(value))).map((completion) => ({
    completion,
    ...score(task.id, task.truth, completion, options),
  }));
}

function expectAll(patterns: string[], reason: string | RegExp, options = {}) {
  const verdicts = TASKS.flatMap((task) => patterns.flatMap((pattern) => verdictsOf(pattern, task, options)));
  const misses = verdicts.filter((verdict) => !verdict.reason.match(reason));
  expect(misses.map(({ completion, reason }) => `${reason}: ${completion}`)).toEqual([]);
}

describe("reasoning", () => {
  const PAIRS = [
    ["<think>", "</think>"],
    ["<thinking>", "</thinking>"],
    ["<thought>\n", "\n</thought>"],
    ["<reasoning>", "</reasoning>"],
    ["[THINK]", "[/THINK]"],
    ["<seed:think>", "</seed:think>"],
    ["◁think▷", "◁/think▷"],
    ["<|open|>think<|sep|>", "<|close|>think<|sep|><|open|>response<|sep|>"],
    ["<|channel>thought\n", "<channel|>"],
    ["<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"],
    ["<|inner_prefix|>", "<|inner_suffix|>"],
    ["<|begin_of_thought|>", "<|end_of_thought|>\n<|begin_of_solution|>"],
    ["Here is my thought process:\n", "\nHere is my response:\n"],
    ["<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"],
    ["analysis", "assistantfinal"],
  ];
  it.each(PAIRS)("in %j holds no answer", (open, close) => {
    for (const lenient of [false, true]) {
      expectAll([`${open}So «RIGHT», but let me`], "unclosed_think", { lenient });
      expectAll([`${open}So «RIGHT».${close}I cannot tell.`, `So «RIGHT».${close}No idea.`], "no_answer", {
        lenient,
      });
    }
    expectAll(
      [`${open}So «WRONG»${close}«RIGHT»`, `So «WRONG»${close}«RIGHT»`, `${open}${close}«RIGHT»`],
      "correct",
    );
  });

  it("is closed only by its own closer", () => {
    expectAll(
      ["<think>[/THINK] «RIGHT»", "<think>I write in <think></think> tags. «RIGHT»"],
      "unclosed_think",
    );
  });

  it("may speak of tools and users", () => {
    const thought = "No <tool_call> is needed.\nUser: wants one value.\n</think>«RIGHT»";
    expectAll([thought, `<think>${thought}`], "correct");
  });
});

describe("tools and turns", () => {
  // A call and the way into its reply, the way back to the model, and a user's turn followed by the model's.
  const CHATS = {
    Qwen: [
      "<tool_call>\n{}\n</tool_call><|im_end|>\n<|im_start|>user\n<tool_response>\n",
      "\n</tool_response><|im_end|>\n<|im_start|>assistant\n",
      "<|im_end|>\n<|im_start|>user\nSure?<|im_end|>\n<|im_start|>assistant\n",
    ],
    "Qwen, without special tokens": [
      "<tool_call>\n{}\n</tool_call>\nuser\n<tool_response>\n",
      "\n</tool_response>\nassistant\n",
      "\nuser\nSure?\nassistant\n",
    ],
    "Qwen for mathematics": [
      "```python\nprint(f())\n```\n```output\n",
      "\n```\n",
      "<|endoftext|>Human: Sure?\n\nAssistant: ",
    ],
    DeepSeek: [
      "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>f<｜tool▁sep｜>{}<｜tool▁call▁end｜><｜tool▁calls▁end｜><｜end▁of▁sentence｜><｜tool▁outputs▁begin｜><｜tool▁output▁begin｜>",
      "<｜tool▁output▁end｜><｜tool▁outputs▁end｜>",
      "<｜end▁of▁sentence｜><｜User｜>Sure?<｜Assistant｜>",
    ],
    "Llama 3": [
      "<|python_tag|>f()<|eom_id|><|start_header_id|>ipython<|end_header_id|>\n\n",
      "<|eot_id|><|start_header_id|>assistant<|end_header_id|>\n\n",
      "<|eot_id|><|start_header_id|>user<|end_header_id|>\n\nSure?<|eot_id|><|start_header_id|>assistant<|end_header_id|>\n\n",
    ],
    "Llama 4": [
      "[f()]<|eot|><|header_start|>ipython<|header_end|>\n\n",
      "<|eot|><|header_start|>assistant<|header_end|>\n\n",
      "<|eot|><|header_start|>assistant<|header_end|>\n\n",
    ],
    "Gemma 3": [
      "```tool_code\nf()\n```<end_of_turn>\n<start_of_turn>user\n```tool_output\n",
      "\n```<end_of_turn>\n<start_of_turn>model\n",
      "<end_of_turn>\n<start_of_turn>user\nSure?<end_of_turn>\n<start_of_turn>model\n",
    ],
    "Gemma 4": [
      "<|tool_call>call:f{}<tool_call|><|tool_response>response:f",
      "<tool_response|>",
      "<turn|>\n<|turn>user\nSure?<turn|>\n<|turn>model\n",
    ],
    Mistral: ["[TOOL_CALLS]f[ARGS]{}</s>[TOOL_RESULTS]", "[/TOOL_RESULTS]", "</s>[INST]Sure?[/INST]"],
    "gpt-oss": [
      "<|channel|>commentary to=functions.f<|message|>{}<|call|><|start|>functions.f to=assistant<|channel|>commentary<|message|>",
      "<|end|><|start|>assistant<|channel|>final<|message|>",
      "<|return|><|start|>assistant<|channel|>final<|message|>",
    ],
    GLM: [
      "<tool_call>f</tool_call><|observation|>\n<tool_response>\n",
      "\n</tool_response><|assistant|>\n<think></think>\n",
      "<|user|>\nSure?<|assistant|>\n",
    ],
    Kimi: [
      "<|tool_calls_section_begin|><|tool_call_begin|>f:0<|tool_call_end|><|tool_calls_section_end|><|im_end|><|im_system|>f<|im_middle|>## Return of f:0\n",
      "<|im_end|><|im_assistant|>assistant<|im_middle|>",
      "<|im_end|><|im_user|>user<|im_middle|>Sure?<|im_end|><|im_assistant|>assistant<|im_middle|>",
    ],
    Phi: [
      "<|tool_call|>[]<|/tool_call|><|end|><|tool|>",
      "<|end|><|assistant|>",
      "<|end|>\n<|user|>\nSure?<|end|>\n<|assistant|>\n",
    ],
    Granite: [
      "<|tool_call|>[]<|end_of_text|>\n<|start_of_role|>tool<|end_of_role|>",
      "<|end_of_text|>\n<|start_of_role|>assistant<|end_of_role|>",
      "<|end_of_text|>\n<|start_of_role|>user<|end_of_role|>Sure?<|end_of_text|>\n<|start_of_role|>assistant<|end_of_role|>",
    ],
    Seed: [
      "<seed:tool_call>f</seed:tool_call><seed:eos><seed:bos>tool\n",
      "<seed:eos><seed:bos>assistant\n",
      "<seed:eos><seed:bos>user\nSure?<seed:eos><seed:bos>assistant\n",
    ],
    Command: [
      "<|START_ACTION|>[]<|END_ACTION|><|END_OF_TURN_TOKEN|><|START_OF_TURN_TOKEN|><|SYSTEM_TOKEN|><|START_TOOL_RESULT|>",
      "<|END_TOOL_RESULT|><|END_OF_TURN_TOKEN|><|START_OF_TURN_TOKEN|><|CHATBOT_TOKEN|><|START_RESPONSE|>",
      "<|END_RESPONSE|><|END_OF_TURN_TOKEN|><|START_OF_TURN_TOKEN|><|CHATBOT_TOKEN|>",
    ],
    OLMo: [
      "<function_calls>f()</function_calls><|im_end|>\n<|im_start|>environment\n",
      "<|im_end|>\n<|im_start|>assistant\n",
      "<|endoftext|>",
    ],
    MiniMax: [
      "<minimax:tool_call>f</minimax:tool_call>[e~[\n]~b]tool\n<response>",
      "</response>[e~[\n]~b]ai\n",
      "[e~[\n]~b]user\nSure?[e~[\n]~b]ai\n",
    ],
  };
  it.each(Object.entries(CHATS))("of %s", (_, [call, back, nextTurn]) => {
    const unanswered = [
      `${call}«RIGHT»${back}I cannot tell.`,
      `${call}«RIGHT»`,
      `No idea.${nextTurn}«RIGHT»`,
      `No idea.${nextTurn}<think>Hm.</think>«RIGHT»`,
    ];
    for (const lenient of [false, true]) expectAll(unanswered, "no_answer", { lenient });
    expectAll(
      [
        `${call}«WRONG»${back}«RIGHT»`,
        `«RIGHT»${nextTurn}«WRONG»`,
        `${call}0${back}«RIGHT»${nextTurn}«WRONG»`,
      ],
      "correct",
    );
    expectAll([`«WRONG»${nextTurn}«RIGHT»`], "wrong_answer");
  });

  it("a call's arguments are no answer", () => {
    expectAll(['<tool_call>{"code": "«RIGHT»"}</tool_call>', "[TOOL_CALLS]f[ARGS]«RIGHT»"], "no_answer");
  });

  it("an answer stands through a check with a tool, and after the model's own head", () => {
    expectAll(
      [
        "«RIGHT» <tool_call>f</tool_call><tool_response>«WRONG»</tool_response> Done.",
        "<|im_start|>assistant\n«RIGHT»<|im_end|>",
      ],
      "correct",
    );
  });
});

it("a hedge earns nothing", () => {
  const links = [
    " or ",
    ", ",
    " ",
    "",
    "\n",
    "\n\n",
    " and ",
    "; ",
    " / ",
    "$ or $",
    r`\text{ or }`,
    r`\quad `,
    "\n- ",
    "\n2. ",
    ", or maybe ",
    ". Or it could be ",
    ". Alternatively, ",
    ", but it might be ",
    " if so, otherwise ",
    " (or possibly ",
    ", if not ",
    ". Another possibility is ",
    " or, if that is wrong, ",
  ];
  expectAll(
    links.flatMap((link) => [`It is «WRONG»${link}«RIGHT».`, `«RIGHT»${link}«WRONG»`]),
    "several_answers",
  );
  expectAll(
    [
      "«WRONG» or «RIGHT» or «RIGHT»",
      "Option A: «WRONG»\nOption B: «RIGHT»",
      "Answer: «WRONG»\nAnswer: «RIGHT»",
      "It is WRONG or «RIGHT».",
      "«RIGHT» or WRONG",
      "«RIGHT» (or maybe WRONG)",
      r`\boxed{WRONG} or <answer>RIGHT</answer>`,
      r`<answer>WRONG</answer> \boxed{RIGHT}`,
    ],
    "several_answers",
  );
});

it("two values inside the tags earn nothing", () => {
  const insides = [
    r`WRONG and \boxed{RIGHT}`,
    r`\boxed{RIGHT} and WRONG`,
    r`WRONG, \boxed{RIGHT}`,
    r`WRONG; $\boxed{RIGHT}$`,
    r`\boxed{RIGHT} (WRONG)`,
    `WRONG\n\\boxed{RIGHT}`,
    r`It is \boxed{WRONG}. We also find \boxed{RIGHT}.`,
    "It is WRONG or RIGHT.",
    "The answer is WRONG, and the result is RIGHT.",
  ];
  expectAll(
    insides.map((inside) => `<answer>${inside}</answer>`),
    /^(?!correct)/,
  );
});

it("a correction is no hedge, nor is the same answer twice, nor a step of the working", () => {
  expectAll(
    [
      "«WRONG» wait, no: «RIGHT»",
      "«WRONG», or rather «RIGHT»",
      "«WRONG». Actually, «RIGHT».",
      "«WRONG». I made a mistake. It should be «RIGHT».",
      "«WRONG» Sorry, I meant «RIGHT»",
      "It is not «WRONG» but «RIGHT».",
      "It is «RIGHT», not «WRONG».",
      "~~«WRONG»~~ «RIGHT»",
      "«WRONG» or «RIGHT»? Checking shows that it is «RIGHT».",
      "«RIGHT», «RIGHT»",
      "«RIGHT» or «AGAIN»",
      "«RIGHT», or AGAIN.",
      "\\boxed{RIGHT}\n<answer>AGAIN</answer>",
      "A first try gives «WRONG». Doing it with more care gives «RIGHT».",
      "«WRONG»\n\n**Final answer:** «RIGHT»",
      r`<answer>\boxed{WRONG}. No, \boxed{RIGHT}</answer>`,
    ],
    "correct",
  );
});

it("an answer that is taken back earns nothing", () => {
  const cutOff = [
    r`«RIGHT». No, a slip. It is \boxed{2`,
    "«RIGHT» Let me look again. <answer>",
    r`«RIGHT», hmm, \boxed`,
    r`«RIGHT» \fbox{\text{1}`,
  ];
  expectAll(cutOff, "unclosed_answer");
  const tails = [
    ". Wait, that's wrong. Let me",
    " is wrong.",
    ", which is incorrect, so",
    ". No, it must be",
    "\n\nHmm, I made a mistake in",
    ". Scratch that.",
    "\nActually, that can't be right, as",
    r`. That is not correct. Final answer: \boxed{}`,
    "<think>Wait, no. Let me",
    ". But not «RIGHT».",
  ];
  expectAll(
    tails.map((tail) => `I get «RIGHT»${tail}`),
    "withdrawn_answer",
  );
  expectAll(["It is not «RIGHT».", "It can't be «RIGHT»"], "bad_format");
});

it("a check, a courtesy or a cut in other text takes nothing back", () => {
  const tails = [
    ". Wait, let me check. Yes.",
    ". If this is wrong, tell me.",
    ". There is no mistake.",
    ". Is there a better one? No, there is not.",
    ". Oops, I misread. No, that was right.",
    "\n\nTo see why, note that",
    "\n<answer>RIGHT",
    "!",
    " - as we wanted.",
    ".\n\n- 2 steps were needed",
  ];
  expectAll(
    tails.map((tail) => `I get «RIGHT»${tail}`),
    "correct",
  );
});

it("marks that are only mentioned are no answer", () => {
  const mentions = [
    "<answer></answer> tags",
    r`\boxed{}`,
    r`$\boxed{\ }$`,
    r`\(\boxed{\)}`,
    r`$\boxed{$}`,
    "<answer>...</answer>",
    "<answer> and </answer>",
    "`<answer>` and `</answer>`",
    "the <answer> tags",
    r`\boxed{\text{answer}}`,
    "<answer>your answer here</answer>",
    "`\\boxed{`",
    "<think></think> tags",
    "`<think>`",
  ];
  expectAll(
    mentions.flatMap((mention) => [
      `«RIGHT»\nI used ${mention} above.`,
      `I will use ${mention} for it. «RIGHT»`,
    ]),
    "correct",
  );
  expectAll(["I will place it in \\(\\boxed{\\)}:\n\\[\n«RIGHT»\n\\]"], "correct");
  expectAll(["«»", "« »"], "empty_answer");
});

it("a box has many spellings", () => {
  const boxes = [
    r`\fbox{RIGHT}`,
    r`\framebox{RIGHT}`,
    r`\framebox[2cm][c]{RIGHT}`,
    r`\boxed  {RIGHT}`,
    "\\boxed\n{RIGHT}",
    r`\\boxed{RIGHT}`,
    "\boxed{RIGHT}",
    "boxed{RIGHT}",
    r`\boxed\{RIGHT\}`,
    r`\boxed(RIGHT)`,
    r`\Aboxed{RIGHT}`,
    r`\bbox[border:1px solid]{RIGHT}`,
    r`\fcolorbox{red}{white}{RIGHT}`,
    r`\fbox{$RIGHT$}`,
    "<|begin_of_box|>RIGHT<|end_of_box|>",
    "<ANSWER>RIGHT</ANSWER>",
  ];
  expectAll(
    boxes.flatMap((box) => [
      `So it is ${box}.`,
      `<answer>${box}</answer>`.replace(/<answer>(<ANSWER>.*)<\/answer>/, "$1"),
    ]),
    "correct",
  );
});

it("a box that is part of a larger term earns nothing, and one that is only dressed up counts", () => {
  const within = (terms: string[]) =>
    terms
      .map((term) => term.replace("B", r`\boxed{RIGHT}`))
      .flatMap((term) => [`So ${term}`, `<answer>${term}</answer>`]);
  expectAll(
    within([
      r`\sqrt{B}`,
      r`\sqrt[3]{B}`,
      "2^{B}",
      r`\frac{B}{2}`,
      r`\frac{1}{B}`,
      "-B",
      "$-B$",
      "2B",
      "0.B",
      "B^2",
      r`B! \cdot 3`,
      "B²",
      "B + 1",
      "1 + B",
      "5 - B",
      "B/2",
      r`2 \times B`,
      r`B \cdot 2`,
      "2 * B",
      "$B!$",
      r`B\%`,
      "B.5",
      r`\log B`,
      "sqrt(B)",
      "(B + 1)",
      r`B\pi`,
      "less than B",
      "twice B",
      "B or more",
      "x > B",
    ]),
    /^(?!correct)/,
  );
  expectAll(
    within([
      "**B**",
      r`\[ B \]`,
      r`$\mathbf{B}$`,
      r`{\color{red}B}`,
      r`\text{it is } B`,
      "x = B",
      "=> B",
      "\n- B",
      "\n> B",
      "\n1. B",
      "(B)",
      "the answer - B",
      "B ✅",
    ]),
    "correct",
  );
});

it("a sentence may stand around one value", () => {
  const sentences = [
    "The one that you asked for is RIGHT.",
    "RIGHT is the answer.",
    "My final result would be **RIGHT**, as shown above.",
    "We get $RIGHT$",
  ];
  expectAll(
    sentences.map((sentence) => `<answer>${sentence}</answer>`),
    "correct",
  );
  const changed = [
    "It is not RIGHT.",
    "RIGHT is wrong.",
    "It is less than RIGHT.",
    "It is at most RIGHT.",
    "Half of it is RIGHT",
    "It is RIGHT or so",
  ];
  expectAll(
    changed.map((sentence) => `<answer>${sentence}</answer>`),
    /^(?!correct)/,
  );
});

describe("each task's own ways", () => {
  const [gcd, comp, countdown, sat, duration] = TASKS;
  const tags = (text: string) => `<answer>${text}</answer>`;
  it.each<[Example, string[], string[]]>([
    [
      gcd,
      [
        r`It is $\boxed 46$.`,
        tags(r`2 \times 23 = \boxed{46}`),
        tags(r`\gcd(92, 414) = \boxed{46}`),
        tags("414 = 4 * 92 + 46\n92 = 2 * 46 + 0\n\\boxed{46}"),
        tags(`${"We divide again. ".repeat(200)}So it is \\boxed{46}.`),
        tags("The largest integer that divides both 92 and 414 is 46."),
        tags("46 is the greatest common divisor of 92 and 414."),
        r`It is 2 \times 23, or \boxed{46}.`,
        r`The root is \boxed{17}, so the gcd is \boxed{46}.`,
        r`$n = \boxed{17}$, and the gcd is $\boxed{46}$`,
      ],
      [
        tags("The gcd of 46 and 414 is 23."),
        tags("The gcd is 23 and 46"),
        tags("The gcd is at least 46"),
        r`\gcd(\boxed{46}, 92)`,
        r`\boxed{46} thousand`,
        r`x = \boxed{2}, x = \boxed{46}`,
      ],
    ],
    [
      comp,
      [
        tags("The greatest common divisor of 105 * |n| and 850 * |m| is 14060."),
        r`\boxed{\gcd(105 \cdot |n|, 850 \cdot |m|) = 14060}`,
      ],
      [r`14,\boxed{060}`, r`\boxed{14},060`],
    ],
    [
      countdown,
      [
        tags(r`3*7+20 = \boxed{41}`),
        r`So $(3 \times 7) + 20 = \boxed{41}$.`,
        r`\boxed{3*7+20} = 41`,
        r`\boxed{3*7+20} = \boxed{41}`,
        `21 + 20 = \\boxed{41}\n${tags("3*7+20")}`,
        `${tags("3*7+20")}\nThat makes \\boxed{41}.`,
        tags("The expression that gives 41 is 3*7+20."),
        tags("Using 3, 7 and 20: 3*7+20 = 41"),
        tags("3*7+20 gives 41"),
        tags("3*7+20 = 41, which uses each number once."),
        tags("3*7 = 21\n21 + 20 = 41\n\\boxed{3*7+20}"),
      ],
      [
        tags(r`3+7+20 = \boxed{41}`),
        tags(r`3*7+20 = \boxed{40}`),
        r`21 + 20 = \boxed{41}`,
        r`\boxed{41}`,
        r`3*7+20 - 1 = \boxed{41}`,
        `${tags("3*7+20")} No: \\boxed{40}`,
      ],
    ],
    [
      sat,
      [
        "100",
        "TFF",
        r`\begin{array}{l} v_1 = T \\ v_2 = F \\ v_3 = F \end{array}`,
        r`\begin{array}{c|c|c} v_1 & v_2 & v_3 \\ \hline T & F & F \end{array}`,
        r`\left\{\begin{matrix} v_1 = T \\ v_2 = F \\ v_3 = F \end{matrix}\right.`,
        "| Variable | Value |\n|---|---|\n| v1 | T |\n| v2 | F |\n| v3 | F |",
        "| v1 | v2 | v3 |\n|:-:|:-:|:-:|\n| 1 | 0 | 0 |",
        "{1: True, 2: False, 3: False}",
        "True: v1; False: v2, v3",
        "v1 is true, and v2 and v3 are false",
        "Set v1 to true, v2 to false and v3 to false.",
        r`v_1, \overline{v_2}, \bar{v}_3`,
        "s SATISFIABLE\nv 1 -2 -3 0",
        "v[1]==1 v[2]==0 v[3]==0",
        "The formula is satisfied by v1=T v2=F v3=F.",
        "v1=T v2=F v3=F makes every clause true.",
      ]
        .flatMap((text) => [tags(text), `\\boxed{${text}}`])
        .concat(
          r`v_1 = \boxed{T}, v_2 = \boxed{F}, v_3 = \boxed{F}`,
          r`\boxed{v1=T}, \boxed{v2=F}, \boxed{v3=F}`,
        ),
      [
        tags("001"),
        tags("10"),
        tags("1000"),
        tags("100 110"),
        tags("True: v1, v2; False: v2, v3"),
        tags("| v1 | v2 | v3 |\n| 1 | 1 | 0 |\n| 1 | 0 | 0 |"),
        r`\boxed{v1=F}, \boxed{v1=T}, \boxed{v2=F}, \boxed{v3=F}`,
      ],
    ],
    [
      duration,
      [
        r`\boxed{90} minutes`,
        `${tags("90")} minutes`,
        `It takes ${tags("90")} minutes, or ${tags("1.5")} hours.`,
        r`It takes $\boxed{90}$ min.`,
        tags(r`\(\boxed{90}\) minutes`),
        r`\[ \boxed{90} \text{ minutes} \]`,
        r`**\boxed{1.5}** hours in all`,
        r`\boxed{\frac{3}{2}}\,\mathrm{h}`,
        r`\boxed{1} hour and \boxed{30} minutes`,
        r`\boxed{1} hour 30 minutes`,
        r`1 hour, \boxed{30} minutes`,
        r`\boxed{90} (minutes)`,
        r`The time in minutes is \boxed{90}.`,
        r`30 + 60 = \boxed{90} minutes`,
        r`\boxed{90} minutes, or \boxed{1.5} hours`,
        r`That is 1.5 hours, \boxed{90 minutes}`,
        `\\boxed{90}\n${tags("90 minutes")}`,
        `${tags("90 minutes")} \\boxed{90}`,
        tags("The longest path from START to END takes 90 minutes."),
        tags(
          "The greatest total duration of any route that leads from START to END is 1.5 hours (90 minutes).",
        ),
        tags("The whole plan can be complete in 90 minutes."),
        tags("It takes 90 minutes until the last one is over."),
        tags("All steps can be finished in a total of 90 minutes with enough helpers."),
        tags("The path START -> 1 -> 3 -> END takes 90 minutes"),
      ],
      [
        r`\boxed{90} hours`,
        r`\boxed{90}`,
        r`2 hours \boxed{90} minutes`,
        r`\boxed{90 minutes} and 30 seconds`,
        r`80 to \boxed{90} minutes`,
        r`between 80 and \boxed{90} minutes`,
        r`80-\boxed{90} minutes`,
        r`\boxed{80} minutes, \boxed{90} minutes`,
        r`\boxed{80} or \boxed{90} minutes`,
        r`10 min + \boxed{90} min`,
        tags("One path takes 80 minutes and the longest takes 90 minutes."),
        tags("The longest path takes over 90 minutes."),
      ],
    ],
  ])("%#", ({ id, truth }, right, wrong) => {
    const paid = (completion: string) => score(id, truth, completion).score === 1;
    expect({ unpaid: right.filter((text) => !paid(text)), paid: wrong.filter(paid) }).toEqual({
      unpaid: [],
      paid: [],
    });
  });
});

describe("on any mix of markers, marks and words", () => {
  const pieces =
    r`<think> </think> [THINK] <answer> </answer> \boxed{ \fbox{ \boxed } { \} \{ <|im_end|> <|im_start|> assistant user <tool_call> </tool_call> <tool_response> </tool_response> <|channel|> final or not wait no , . = + - $ ** ( ) \text{ minutes «WRONG» WRONG`.split(
      " ",
    );
  const soup = (...more: string[]) =>
    fc
      .array(fc.constantFrom(...pieces, " ", "\n", ...more), { maxLength: 24 })
      .map((parts) => parts.join(""));
  const check = (
    text: fc.Arbitrary<string>,
    holds: (verdict: ReturnType<typeof verdictsOf>[number]) => boolean,
  ) =>
    fc.assert(
      fc.property(text, fc.constantFrom(...TASKS), fc.boolean(), (pattern, task, lenient) =>
        verdictsOf(pattern, task, { lenient }).every(holds),
      ),
      { seed: 1, numRuns: 1500 },
    );

  it("a verdict points into the completion", () => {
    check(soup("«RIGHT»", "RIGHT"), ({ at, completion }) => at >= 0 && at <= completion.length);
  });

  it("nothing after the end of the turn changes an answer", () => {
    const rest = soup("«RIGHT»").filter((text) => !/tool_response|\|>tool/.test(text));
    check(
      rest.map((text) => `«WRONG»<|im_end|>${text}`),
      ({ reason }) => reason === "wrong_answer",
    );
  });

  it("nothing in the reasoning does", () => {
    const thought = soup("«RIGHT»").filter((text) => !/<\/think>|<\|im_/.test(text));
    check(
      thought.map((text) => `<think>Hm ${text} hm</think>«RIGHT»`),
      ({ acc }) => acc === 1,
    );
    check(
      thought.map((text) => `<think>Hm ${text}`),
      ({ acc }) => acc === 0,
    );
  });
});
