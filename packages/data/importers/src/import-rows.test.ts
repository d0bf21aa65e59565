import { Catalog, DEFAULT_CATALOG } from "@crosstrain/catalog";
import { findTask } from "@crosstrain/rewards";
import { tableFromJSON, tableToIPC } from "apache-arrow";
import { Table, writeParquet } from "parquet-wasm";
import { describe, expect, test } from "vitest";
import { beginning, lines, run, save } from "./import.test-support.ts";
import { filesBySplit, readProblems } from "./index.ts";

describe("Countdown", () => {
  const RECORDS = [
    { nums: [19, 6, 13], target: 12 },
    { nums: [30, 1000, 1993], target: 1023 },
  ];
  const TRUTHS = ['{"numbers":[6,13,19],"target":12}', '{"numbers":[30,1000,1993],"target":1023}'];
  const CSV = 'nums,target\n"19,6,13",12\n"30,1000,1993",1023\n';
  const arrow = (format) => tableToIPC(tableFromJSON(RECORDS), format);

  test.each([
    ["a.csv", CSV],
    ["bom-crlf.csv", `\ufeff${CSV.replaceAll("\n", "\r\n")}`],
    ["cr.csv", CSV.replaceAll("\n", "\r")],
    ["utf-16.csv", Buffer.from(`\ufeff${CSV}`, "utf16le")],
    ["utf-16be.csv", Buffer.from(`\ufeff${CSV}`, "utf16le").swap16()],
    ["semicolons.csv", "sep=;\n NUMS ;Target;\n19,6,13;12,0;\n;;\n30,1000,1993;1\u00a0023;\n"],
    [
      "title.csv",
      'Puzzles\n"Made by, 5" disk\n\nid, Numbers, Target\n1, "19, 6, 13" , 1.2E+01\n\n2, "[30, 1000, 1993]", "1,023"',
    ],
    ["tabs.txt", "note\tinput\toutput\n\t19 6 13\t12\n\t[  30 1000 1993]\t１０２３\n"],
    ["spread.csv", "n1,n2,n3,n4,goal\n19,6,13,,12\n30,1000,1993,,1023.0\n"],
    ["markdown.md", "| nums | target |\n|---|---|\n| 19 6 13 | 12 |\n| 30 1000 1993 | 1023 |\n"],
    ["joined.csv", 'nums,target\n"19,6,13",12\n\ufeffnums,target\n"30,1000,1993",1023\n'],
    ["a.jsonl", lines(...RECORDS)],
    ["lines.json", `// saved by hand\n${lines(...RECORDS)}\n\n`],
    ["python.jsonl", lines(...RECORDS).replaceAll("}", ', "rating": NaN, }')],
    ["array.json", JSON.stringify(RECORDS, null, 2)],
    ["array.jsonl", JSON.stringify(RECORDS)],
    ["fenced.txt", `\`\`\`json\n${JSON.stringify(RECORDS)}\n\`\`\`\n`],
    ["jq.json", RECORDS.map((record) => JSON.stringify({ note: '"}]\\', ...record }, null, 1)).join("\n")],
    ["wrapped.json", JSON.stringify({ name: "two", data: RECORDS })],
    ["pandas.json", '{"nums":{"0":[19,6,13],"1":[30,1000,1993]},"target":{"0":12,"1":1023}}'],
    [
      "gym.jsonl",
      lines(...RECORDS.map(({ nums, target }) => ({ question: "…", metadata: { numbers: nums, target } }))),
    ],
    [
      "numpy.csv",
      'nums,Target number\n"[np.int64(19), np.int64(6), np.int64(13)]",12\n"array([30, 1000, 1993])",1023\n',
    ],
    ["stream.arrow", arrow("stream")],
    ["file.feather", arrow("file")],
    ["a.parquet", writeParquet(Table.fromIPCStream(arrow("stream")))],
  ])("%s gives the rows of a clean file", async (name, content) => {
    expect(await run("countdown/answer", name, content)).toMatchObject({ truths: TRUTHS, notes: [] });
  });

  test("options name the columns, the target and the budget", async () => {
    const options = { columns: { numbers: "a+B+c" }, target: 12, budget: 3 };
    const { truths } = await run("countdown/trace", "a.csv", "a,b,c\n19,6,13\n", options);
    expect(truths).toEqual(['{"numbers":[6,13,19],"target":12,"budget":3}']);
    const single = await run("countdown/answer", "a.csv", "Puzzles\n19,6,13\n", { target: 12 });
    expect(single.truths).toEqual([TRUTHS[0]]);
  });

  test("the file overrules --target, and the user hears of it", async () => {
    const { truths, notes } = await run("countdown/answer", "a.csv", "nums,Goal value\n19 6 13,12\n", {
      target: 24,
    });
    expect({ truths, notes }).toEqual({ truths: [TRUTHS[0]], notes: beginning("2 option_overruled") });
  });

  test("a total is no problem", async () => {
    const { truths, notes } = await run(
      "countdown/answer",
      "a.csv",
      "id,n1,n2,n3,target\n1,19,6,13,12\nTotal,19,6,13,12\n",
    );
    expect({ truths, notes }).toEqual({ truths: [TRUTHS[0]], notes: beginning("3 total_row") });
  });

  test("chat messages that pandas printed give their text, or a message", async () => {
    const question = "Make 12 from the numbers [6, 13, 19]. Answer in <answer></answer> tags.";
    const cell = `[{'role': 'user', 'content': '${question}'}]`;
    const csv = `prompt,extra_info\n"${cell}",{'split': 'test'}\n"${cell.slice(0, -3)}",\n`;
    expect(await run("countdown/answer", "a.csv", csv)).toMatchObject({
      rows: [{ prompt: [{ content: question }], extra_info: { split: "test" } }],
      notes: beginning("3 unreadable: The question begins as a list of chat messages"),
    });
  });

  test("each row that is lost is named by its line, and costs no other", async () => {
    const csv = [
      "nums,target,answer",
      '"1\n1",99,',
      "1 5 5 5,24,",
      "1 2 3,1.000,",
      '"1,000 2 3",6,',
      "1,2,3,6,",
      "1 2 x,6,",
      "1 2 3,,",
      `${"1 ".repeat(13)},13,`,
      "1 2 3,6,1+2*3",
      "1 2 3,6,1+2+3",
    ].join("\n");
    const { rows, notes } = await run("countdown/trace", "a.csv", csv);
    expect(rows.map(({ extra_info }) => extra_info.index)).toEqual([0, 1]);
    expect(notes).toEqual(
      beginning(
        "2 unsolvable",
        "4 needs_fractions",
        '5 unreadable: The target "1.000" is ambiguous',
        '6 unreadable: The numbers "1,000 2 3" are ambiguous',
        "7 unreadable: The row has 5 cells and the header 3",
        '8 unreadable: The number "x" is not a whole number',
        "9 unreadable: The target is missing",
        "10 too_large",
        "11 wrong_label",
      ),
    );
  });

  test("a bad JSON line costs no other, but stops a reader that takes no notes", async () => {
    const text = `${lines(RECORDS[0])}\n{"nums": [1,\n{"nums":${"[".repeat(99)}${"]".repeat(99)}}\n${lines(RECORDS[1])}`;
    const { truths, notes } = await run("countdown/answer", "a.jsonl", text);
    expect(truths).toEqual(TRUTHS);
    expect(notes).toEqual(beginning("2 unreadable: Not JSON", "3 unreadable: Nested deeper"));
    const problems = readProblems(findTask("countdown/answer"), save("a.jsonl", text));
    await problems.next();
    await expect(problems.next()).rejects.toThrow("a.jsonl:2: Not JSON");
  });

  test("files longer than one read keep their rows and line numbers", async () => {
    const many = Array.from({ length: 3000 }, (_, i) => ({
      note: 'é"\\'.repeat(i % 9),
      nums: [i, 1],
      target: i + 1,
    }));
    const csv = many.map(({ note, nums, target }) => `"${note.replaceAll('"', '""')}","${nums}",${target}`);
    for (const [name, text] of [
      ["a.csv", `note,nums,target\r\n${csv.join("\r\n")}`],
      ["a.json", `[\n${many.map((record) => JSON.stringify(record)).join(",\n")}]`],
    ]) {
      const found = [];
      for await (const { line, problem } of readProblems(findTask("countdown/answer"), save(name, text)))
        found.push([line, problem.target]);
      expect(found).toEqual(many.map(({ target }) => [target + 1, target]));
    }
  });

  test.each([
    ["a.csv", "", "a.csv: the file holds no problems"],
    ["a.csv", "nums,target\n", "a.csv: the file holds no problems"],
    [
      "a.csv",
      "Games\nhand,aim\n1 2,3",
      'a.csv:2: No numbers column (nums, numbers, input, puzzles, …). Found: "hand", "aim"',
    ],
    ["a.csv", "nums,aim\n1 2,3", "no target column"],
    ["a.csv", "nums,Target,target\n1 2,3,4", 'a.csv:1: two columns are named "target"'],
    ["a.csv", 'nums,target\n1 2,3\n"1 2,3\n1 2,3', "a.csv:3: a quote opens in this row and never closes"],
    ["a.json", '[{"nums":[1,2],"target":3},\n{"nums":', "a.json:2: the JSON is cut short"],
    ["a.json", "[".repeat(1e6), "Nested deeper than the limit of 64"],
    [
      "a.csv",
      `nums,target\n"1${"\n1".padEnd(2 ** 12).repeat(2 ** 12)}`,
      "a.csv:2: This row is longer than the limit",
    ],
    ["a.jsonl", '{"hand":[1,2]}\n'.repeat(11), "a.jsonl:1: No numbers column"],
    ["a.xlsx", "PK\x03\x04", "Save it as CSV"],
    ["a.parquet", "PAR1 and no more", "cut short"],
  ])("a file that cannot be read is refused with its cause (%#)", async (name, content, cause) => {
    await expect(run("countdown/answer", name, content)).rejects.toThrow(cause);
  });
});

describe("DIMACS", () => {
  const TRUTH = '{"clauses":[[-2,-3,-4],[1,-3,4]]}';

  test.each([
    "c a comment\np cnf 4 2\n-2 -3 -4 0\n1 -3 4 0\n",
    "p  cnf\t4  2 \r\n -4 -3 -2\r\n0\r\nc between\r\n1 -3\r\n4 0\r\n%\r\n0\r\n\r\n",
    "p cnf 9 2\n+1 -3 4 4 0 -2 -3 -4",
    "p cnf 4 2\n-2 -3 -4 0 c why\n1 -3 4 0\n0\n\x1a",
    "c no header\n-2 -3 -4 0\n1 -3 4 0",
    lines({
      clauses: [
        [1, -3, 4],
        [-2, -3, -4],
      ],
    }),
    'clauses\n"[[1, -3, 4], [-2, -3, -4]]"',
    'clauses\n"[array([ 1, -3,  4]) array([-2, -3, -4])]"',
    'id,dimacs\n1,"c a comment\np cnf 4 2\n1 -3 4 0\n-2 -3 -4 0"',
    '{"clauses": [[1, -3, 4, 0], [-2, -3, -4, 0]]}',
    "-2 -3 -4\n1 -3 4\n",
    "p cnf 4 2\n-2 -3 -4\n1 -3 4\n",
  ])("%j is read", async (text) => {
    expect(await run("sat/answer", "formula", text)).toMatchObject({ truths: [TRUTH], notes: [] });
  });

  test.each([
    ["p cnf 1 2\n1 0\n-1 0", "1 unsolvable"],
    ["p cnf 1 2\n1 0\n0", "1 unsolvable"],
    ["p cnf 3 3\n1 2 0\n3 0", "1 unreadable: The header declares 3 clauses, and the file has 2"],
    ["p cnf 3 1\n1 2 0\n3 0", "1 unreadable: The header declares 1 clauses, and the file has 2"],
    ["p cnf 2 1\n\n1 3 0", "3 unreadable: Variable 3 is past the 2"],
    ["p cnf 2 1\n1 x 0", '2 unreadable: "x" is not a literal'],
    ["p cnf 2 1\n1 0\n%\n2 0", '4 unreadable: "2" stands after the closing %'],
    ["1 2 0\n-1 2\n3 4 0", "2 unreadable: This line has no closing 0"],
    ["p cnf 4 2\n1 2\n-1 2\n3 4", "1 unreadable: The header declares 2 clauses, and the file has 3"],
    ["p wcnf 2 1 9\n9 1 0", "1 unreadable: The header"],
  ])("%j yields no row", async (text, note) => {
    expect(await run("sat/answer", "a.cnf", text)).toMatchObject({ rows: [], notes: beginning(note) });
  });

  test("joined files give a row each", async () => {
    const { truths } = await run("sat/answer", "a.cnf", "p cnf 1 1\n1 0\n%\n0\nc next\np cnf 2 1\n-2 0\n");
    expect(truths).toEqual(['{"clauses":[[1]]}', '{"clauses":[[-2]]}']);
  });

  test("a claim about satisfiability is checked either way", async () => {
    const text = lines(
      ...[true, false].flatMap((satisfiable) => [
        { clauses: [[1]], satisfiable },
        { clauses: [[1], [-1]], satisfiable },
      ]),
    );
    const { notes } = await run("sat/trace", "a.jsonl", text);
    expect(notes).toEqual(beginning("2 unsolvable", "2 wrong_label", "3 wrong_label", "4 unsolvable"));
  });
});

describe("GCD and Comp", () => {
  test("questions keep their words, gain a request for a marked answer, and have their labels checked", async () => {
    const question = "What is the greatest common factor of 249 and 166?";
    const text = [
      lines(
        { question, answer: 83 },
        {
          question: "Calculate the greatest common divisor of 28967 and 14276.",
          answer: "So it is \\boxed{83}.",
        },
        {
          prompt: [{ role: "user", content: "Compute gcd(12, 18). Put the answer in \\boxed{}." }],
          answer: 3,
        },
        { question: "Find the lcm of 4 and 6.", answer: 12 },
      ),
      '{"question": "Compute gcd(18014398509481986, 27021597764222979).", "answer": 9007199254740993}',
    ].join("\n");
    const { rows, truths, notes } = await run("omega/gcd", "a.jsonl", text);
    expect(truths).toEqual(["83", "83", "6", "9007199254740993"]);
    expect(notes).toEqual(
      beginning('3 wrong_label: The file says "3", but our solver gives 6.', "4 unreadable"),
    );
    expect(rows[0].prompt[0].content).toBe(
      `${question}\n\nGive the final answer inside <answer></answer> tags.`,
    );
    expect(rows[2].prompt[0].content).toBe("Compute gcd(12, 18). Put the answer in \\boxed{}.");
  });

  test("the paper's Comp examples", async () => {
    const csv = String.raw`question,answer
"For the polynomial $x^3 - 3x^2 - 9x + 27$, find the largest root in simplified form n/m (where n and m are coprime integers). Compute $\gcd(97 \cdot |n|, 970 \cdot |m|)$.",97
"Given the polynomial $5x^3 + 19x^2 - 109x + 21$, determine its largest root in the form n/m . What is the greatest common divisor of $14060 \cdot |n|$ and $69217 \cdot |m|$?",19`;
    const { rows, truths, notes } = await run("omega/comp", "a.csv", csv);
    expect({ truths, notes }).toEqual({ truths: ["97", "19"], notes: [] });
    expect(rows.map(({ extra_info }) => extra_info.level)).toEqual(["easy", "hard"]);
  });
});

describe("a table of steps", () => {
  const CLEAN =
    'step,text,duration,after\n1,Boil water,4 minutes,\n2,Find a mug,90 s,\n3,"Steep, and stir",3 minutes,"1,2"\n4,Drink,1 hour,3';
  const steps = [
    { id: 1, duration: "4 min", depends_on: [] },
    { id: 2, duration: "PT90S", depends_on: null },
    { id: 3, duration: "3 min", depends_on: [1, 2] },
    { id: 4, duration: "1 h", depends_on: [3] },
  ];

  test.each([
    [
      "a.csv",
      'Task;Duration (min);Depends on\nBoil water;4;none\nFind a mug;1,5;-\nSteep, and stir;3;"boil water, Find a mug"\nDrink;60;Steep, and stir',
    ],
    ["a.csv", "ID,Minutes,Predecessors\n4.0,60,Step 3\n1.0,4,\n3.0,3,1 2\n2.0,1.5"],
    ["a.csv", "name,durationSeconds,after\nA,240,\nB,90,\nC,180,1 and 2\nD,3600,C"],
    [
      "a.tsv",
      "step\ttime\tunit\tprerequisites\nA\t0:04:00\t\t\nB\t90\tsec\t[]\nC\t3\tmin\t['A', 'B']\nD\t1\th\tC",
    ],
    ["a.json", JSON.stringify(steps)],
    ["a.json", JSON.stringify({ goal: "make tea", steps }, null, 2)],
  ])("another spelling gives the same plan (%#)", async (name, text) => {
    const [clean, other] = [
      await run("asynchow/nl", "a.csv", CLEAN),
      await run("asynchow/graph", name, text),
    ];
    expect(other).toMatchObject({ truths: ['{"seconds":[4020,4020]}'], notes: [] });
    expect(other.rows[0].extra_info.id).toBe(clean.rows[0].extra_info.id);
  });

  test("a file may hold many plans, and a fault costs only its own", async () => {
    const csv = [
      "plan,step,duration,after",
      "tea,a,1,",
      "loop,mix,1,bake",
      ",bake,1,mix",
      "tea,b,2,a",
      "lost,a,1,",
      "lost,b,1,c",
      "twice,a,1,",
      "twice,A,1,",
      "vague,a,soon,",
      "point,a,1.500,",
      "end,a,1,",
      "end,Total,7,",
    ].join("\n");
    const { truths, notes } = await run("asynchow/nl", "a.csv", csv, { unit: "minutes" });
    expect(truths).toEqual(['{"seconds":[180,180]}']);
    expect(notes).toEqual(
      beginning(
        "3 cycle: The plan has a cycle: mix -> bake -> mix.",
        '7 unreadable: The prerequisite "c" is not a step',
        '9 unreadable: Step "A" is listed twice',
        '10 unreadable: "soon" is not a duration',
        '11 unreadable: The duration "1.500" is ambiguous',
        "13 unreadable: This row looks like a total",
      ),
    );
  });

  test.each([
    ["Total,,6,,7,", "5 total_row: This row is a total"],
    ["Insgesamt,,6,,7,", "5 total_row: This row is a total"],
    [",,Total,,7,", "5 total_row: This row adds up"],
    [",,4,,7,", "5 total_row: This row adds up"],
  ])("the closing row %j is neither a plan nor a step", async (total, note) => {
    const csv = `plan,goal,step,text,minutes,after\ntea,,1,Boil,4,\n,,2,Find,1,\n,,3,Steep,2,"1, 2"\n${total}`;
    expect(await run("asynchow/nl", "a.csv", csv)).toMatchObject({
      truths: ['{"seconds":[360,360]}'],
      notes: beginning(note),
    });
  });

  test("the file's unit overrules --unit, and the user hears of it", async () => {
    expect(await run("asynchow/nl", "a.csv", "step,minutes,after\n1,4,", { unit: "hours" })).toMatchObject({
      truths: ['{"seconds":[240,240]}'],
      notes: beginning("2 option_overruled"),
    });
  });

  test("a plan posed as the input of a Python function is worded anew", async () => {
    const graph =
      "{7: [(4, 3.0)], 9: [(4, 3.0)], 4: [(8, 60.0)], 8: [(2, 0.0)], 2: [], 5: [(7, 4.0), (9, 1.5)]}";
    const posed = (list, answer) => ({
      question: `Inputs:\nadj_list = ${list}\nsource = 5\ntarget = 2\nRun it.`,
      answer,
    });
    const text = lines(
      posed(graph, 67),
      posed(graph.replace("4.0", "4.33"), 67.33),
      posed(graph.replace("3.0", "2.0")),
    );
    const { rows, truths, notes } = await run("asynchow/graph", "a.jsonl", text);
    expect(truths).toEqual(['{"seconds":[4020,4020]}', '{"seconds":[4040,4040]}']);
    expect(rows[0].extra_info.id).toBe((await run("asynchow/nl", "a.csv", CLEAN)).rows[0].extra_info.id);
    expect(notes).toEqual(beginning("3 unreadable: The edges into node 4"));
  });

  test("what would give a wrong label is refused", async () => {
    const csv = (text) => run("asynchow/nl", "a.csv", text);
    await expect(csv("step,duration,waits\n1,1 min,")).rejects.toThrow("No after column");
    await expect(csv("step,duration,after\n1,1 min,\n2,1 min,\n3,1 min,1,2")).rejects.toThrow(
      "a.csv:4: The row has 4 cells",
    );
    await expect(csv("step,duration,after,notes\n1,1 min,,\n2,9 min,,\n3,1 min,1,2,")).rejects.toThrow(
      "a.csv:4: The row has 5 cells",
    );
    expect((await csv("step,duration,after\n1,5,")).notes).toEqual(
      beginning('2 unreadable: The duration "5" has no unit'),
    );
    await expect(csv(Buffer.from("step,duration,after\nCafé,5 s,", "latin1"))).rejects.toThrow(
      /a.csv:2: these bytes are not UTF-8 text.*--encoding/,
    );
  });
});

test("a row's split comes from the option, the row, or the file's name, in that order", async () => {
  const text = lines({ nums: [1, 2], target: 3, split: "dev" }, { nums: [1, 3], target: 4 });
  const splits = async (name, options) =>
    (await run("countdown/answer", name, text, options)).rows.map(({ extra_info }) => extra_info.split);
  expect(await splits("cd_test.jsonl")).toEqual(["validation", "test"]);
  expect(await splits("latest.jsonl")).toEqual(["validation", "train"]);
  expect(await splits("cd_test.jsonl", { split: "train" })).toEqual(["train", "train"]);
  await expect(filesBySplit(findTask("countdown/answer"), [save("a.jsonl", text)])).rejects.toThrow(
    "a.jsonl:2: this row is for train and earlier ones for validation",
  );
});

test("a row that is sent to another split than its own draws a warning", async () => {
  const { notes } = await run(
    "countdown/answer",
    "a.jsonl",
    lines({ nums: [1, 2], target: 3, split: "test" }),
    { split: "train" },
  );
  expect(notes).toEqual(beginning("1 split_overruled"));
});

test("a family of one's own brings its importer", async () => {
  const gcd = DEFAULT_CATALOG.task("omega/gcd");
  const family = {
    name: "mine",
    tasks: [{ ...gcd, id: "mine/gcd", problemKind: "mine" }],
    importer: {
      columns: { left: ["a"], right: ["b"] },
      layouts: [["left", "right"]],
      readRow: (row) => gcd.parse(`Compute gcd(${row.text("left")}, ${row.text("right")}).`),
    },
  };
  const options = { catalog: new Catalog({ entries: [{ family }] }), columns: { right: "other" } };
  expect(await run("mine/gcd", "a.csv", "A;other;answer\n12;18;5\n", options)).toMatchObject({
    truths: ["6"],
    notes: beginning("2 wrong_label"),
  });
});
