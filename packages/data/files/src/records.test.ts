import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { tempFolder } from "@crosstrain/testing";
import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { decodeCell, exactJson, NamedColumns, parseLiteral, readJsonLines, readRecords } from "./index.ts";

const shape = new NamedColumns([["text"]], ["note"]);

function save(content, name = "rows") {
  const file = join(tempFolder(), name);
  writeFileSync(file, content);
  return file;
}

async function read(content, options = {}) {
  const found = [];
  for await (const { line, value, fault } of readRecords(save(content), { shape, ...options }))
    found.push([line, value ?? fault]);
  return found;
}

const values = async (...args) => (await read(...args)).map(([, value]) => value);

describe("text", () => {
  test.each([
    ["windows-1252", "80e9", "€é"],
    ["cp1252", "80e9", "€é"],
    ["latin_1", "e9", "é"],
    ["cp932", "93fa967b", "日本"],
    ["utf-8-sig", "c3a9", "é"],
  ])("in %s is read where it is named", async (encoding, hex, text) => {
    const bytes = Buffer.concat([Buffer.from("text\n"), Buffer.from(hex, "hex")]);
    expect(await values(bytes, { encoding })).toEqual([{ text }]);
  });

  test("with a byte-order mark is read by the mark", async () => {
    expect(await values("\ufefftext\né", { encoding: "windows-1252" })).toEqual([{ text: "é" }]);
  });

  test("with bad bytes is refused at their line, however far in", async () => {
    const bytes = Buffer.concat([
      Buffer.from(`text\n${"éa\n".repeat(30_000)}`),
      Buffer.from("café\n", "latin1"),
    ]);
    await expect(read(bytes)).rejects.toThrow(/rows:30002: these bytes are not UTF-8 text.*--encoding/);
    await expect(read(Buffer.from("text\ncafé", "latin1"))).rejects.toThrow("rows:2: these bytes");
    await expect(read("text\na", { encoding: "excel" })).rejects.toThrow('"excel" is not an encoding');
  });

  test("of ours that a kill cut within a character loses only its last line", async () => {
    const found = [];
    for await (const entry of readJsonLines(save(Buffer.from('1\n"é').subarray(0, -1)))) found.push(entry);
    expect(found).toEqual([
      { line: 1, value: 1 },
      { line: 2, fault: "cut short within a character" },
    ]);
  });
});

describe("a row", () => {
  const ROWS = [{ text: "a" }, { text: "b" }];

  test.each([
    ["gzip", gzipSync('{"text": "a"}\n{"text": "b"}\n')],
    ["joined gzip", Buffer.concat([gzipSync("text\na\n"), gzipSync("b\n")])],
    ["Python's print", "{'text': 'a'}\n{'text': 'b'}\n"],
    ["pandas' split layout", '{"columns": ["text"], "index": [0, 1], "data": [["a"], ["b"]]}'],
    ["pandas' index layout", '{"0": {"text": "a"}, "1": {"text": "b"}}'],
    ["an array with comments", '[\n// first\n{"text": "a",}, /* ] */\n{"text": "b"},\n]'],
  ])("is read from %s", async (_, content) => {
    expect(await values(content)).toEqual(ROWS);
  });

  test("keeps NaN and long integers, in lines and in an array", async () => {
    const row = '{"text": 12345678901234567890, "note": [NaN, -Infinity, 1e-05, "NaN"]}';
    const value = { text: 12345678901234567890n, note: [NaN, -Infinity, 1e-5, "NaN"] };
    expect(await values(`${row}\n`)).toEqual([value]);
    expect(await values(`[${row}]`)).toEqual([value]);
  });

  test("of JSON Lines survives a log's first lines, and a line past the limit", async () => {
    expect(
      await read(`[INFO] starting\n{"text": "a"}\n{"text": "${"x".repeat(2 ** 24)}"}\n{"text": "b"}`),
    ).toEqual([
      [1, expect.stringContaining("Not JSON")],
      [2, ROWS[0]],
      [3, expect.stringContaining("longer than the limit")],
      [4, ROWS[1]],
    ]);
  });

  test("of a table may be typed with stray quotes", async () => {
    expect(await read('text,note\n"Big" one, "a,\nb" \n5" disk,c\n')).toEqual([
      [2, { text: '"Big" one', note: "a,\nb" }],
      [4, { text: '5" disk', note: "c" }],
    ]);
  });

  test("with a cell too many is a fault, even an empty one, unless every row has it", async () => {
    expect(await values("text,note\na,\nb,c,\n")).toEqual([
      { text: "a", note: "" },
      expect.stringContaining("3 cells and the header 2"),
    ]);
    expect(await values("text,note\na,,\nb,c,\n")).toMatchObject(ROWS);
  });

  test("reads back from CSV and from a JSON array, wherever the chunks end", async () => {
    const text = fc.string({ unit: fc.constantFrom(...'a ,;"\\\n[]{}/é') }).map((inner) => `x${inner}`);
    const property = fc.asyncProperty(
      fc.array(fc.record({ text, note: text })),
      fc.nat(60),
      async (some, slack) => {
        const rows = [{ text: "x".repeat(2 ** 16 - 30 - slack), note: "x" }, ...some].map((row) => ({
          ...row,
        }));
        expect(await values(Papa.unparse(rows))).toEqual(rows);
        expect(await values(JSON.stringify(rows))).toEqual(rows);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test.each([
    [gzipSync('{"text": "a"}\n'.repeat(9)).subarray(0, 30), "the gzip data is cut short"],
    [Buffer.from("80049517", "hex"), "a Python pickle"],
    ["version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "a Git LFS pointer"],
    [Buffer.from("89504e470d0a1a0a", "hex"), "not UTF-8 text"],
    ["Some notes.\nMore notes.\n", "rows:1: No text column"],
  ])("of another format gets one message (%#)", async (content, message) => {
    await expect(read(content)).rejects.toThrow(message);
  });
});

describe("Python's notation", () => {
  test.each([
    [
      "[array([ 1, -2,  3]) array([-1,  2], dtype=int32)]",
      [
        [1, -2, 3],
        [-1, 2],
      ],
    ],
    [
      "[[ 1 -2]\n [-1  2]]",
      [
        [1, -2],
        [-1, 2],
      ],
    ],
    ["[list([1]) list([2, 3])]", [[1], [2, 3]]],
    ["((1, 2), (3,))", [[1, 2], [3]]],
    ["[np.int64(3), np.float64(2.), np.str_('a'), np.True_]", [3, 2, "a", true]],
    [
      String.raw`[{'a': "it's", 'b': None}` + "\n" + String.raw` {'a': '\\boxed\n\xa0\U0001f600'}]`,
      [{ a: "it's", b: null }, { a: "\\boxed\n\xa0😀" }],
    ],
  ])("%j is decoded", (cell, value) => {
    expect(decodeCell(cell)).toEqual(value);
  });

  test.each([
    "[1 2 ... 8 9]",
    "[19-13]",
    "[1,000]",
    "(1 + 2), 3",
    "[open('x')]",
    "[1] and more",
    "['\\gcd']",
  ])("%j stays text", (cell) => expect(decodeCell(cell)).toBe(cell));

  test("agrees with JSON on any JSON", () => {
    fc.assert(
      fc.property(fc.jsonValue({ maxDepth: 4 }), (value) => {
        // The NaN sends it down the slower path.
        const [read] = parseLiteral(`[${JSON.stringify(value)}, NaN]`);
        expect(JSON.parse(exactJson(read))).toEqual(JSON.parse(JSON.stringify(value)));
      }),
      { seed: 1 },
    );
  });
});
