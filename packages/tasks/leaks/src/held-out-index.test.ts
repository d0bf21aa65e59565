import { expect, test } from "vitest";
import { HeldOutIndex } from "./held-out-index.ts";

const ROLES = { s: "system", u: "user", a: "assistant" };
const chat = (roles, ...texts) => ({
  turns: texts.map((content, at) => ({ role: ROLES[roles[at]], content })),
});
const asked = (question, reply = "zzz") => chat("ua", question, reply);
const text = (content) => chat("a", content);
const leaks = (heldOut, row) => new HeldOutIndex([["test", heldOut]]).find(row) !== undefined;

const STORY =
  "Mara’s well-known stall sells 1,200 pears at $0.50 each, and 3/4 of them by noon. How much is that?";

test.each([
  ["Shelf of box 18?", "Shelf of box 18?\n"],
  ["Shelf of box 18?", "SHELF  OF BOX18"],
  ["Shelf of box 18?", "shelf, of box 18 !"],
  ["Shelf of box 18?", "Please tell me the shelf of box 18? Thanks."],
  ["Shelf of box 18?", "<|im_start|>user\nShelf of box 18?<|im_end|>\n<|im_start|>assistant\n9"],
  ["Shelf of box 18?", "[INST] Shelf of box 18 [/INST] 9"],
  ["Cover these: a , b ; c", "cover these: a,b;c"],
  ["cantar", "Cantar."],
  ["Compute gcd(92, 414).", "compute GCD( 92,414 )"],
  ["12 + 3 =", "12+3="],
  ["12 + 3 + 4 + 1 =", "Recall:\n12+3+4+1=20, and so on."],
  ["日本の首都はどこですか？", "質問：日本 の 首都 は どこ です か?"],
  ["#.#\n..#", "# . #\n. . #"],
  [STORY, STORY.replace("’", "'").replace("-", " ").replace("1,200", "1200")],
  [STORY, STORY.replace(/[^\w\s]/g, "")],
  [STORY.replace(/[^\w\s]/g, ""), STORY],
  [STORY, `Homework for today ${STORY.slice(0, -1)} and then rest`],
])("%j is found in %j", (heldOut, trained) => {
  expect(leaks([asked(heldOut, "9")], asked(trained))).toBe(true);
  expect(leaks([asked(heldOut, "9")], text(trained))).toBe(true);
  expect(leaks([asked(heldOut, "9")], chat("sua", "Be brief.", trained, "zzz"))).toBe(true);
});

test.each([
  ["Shelf of box 18?", "Shelf of box 180?"],
  ["Shelf of box 18?", "Shelf of box 18.5?"],
  ["Shelf of box 18?", "Shelf of box 1 8?"],
  ["Work out this sum for me, please: 12 + 3", "Work out this sum for me, please: 12 - 3"],
  ["Work out this sum for me, please: 12 + 3", "Work out this sum for me, please: 1 + 23"],
  ["Work out this sum for me, please: 12 + 3", "Work out this sum for me, please: 12 + 3 + 4"],
  ["What is (1 + 2) * 3?", "What is 1 + (2 * 3)?"],
  ["3 plus 5 is what?", "-3 plus 5 is what?"],
  ["2 + 3 + 4 + 5 = ?", "1 + 2 + 3 + 4 + 5 = ?"],
  ["Sort these numbers: 3, 1, 2", "Sort these numbers: 3, 1, 2, 5"],
  ["Reverse these words: cat dog", "Reverse these words: cat dog bird"],
  ["oc cantar V;IND;PRS", "oc cantar V;IND;PRS;PL"],
  ["Escape the maze.\n#.#.\n..##", "Escape the maze.\n##..\n.#.#"],
  ["Satisfy (!a | b) & (a | b).", "Satisfy (a | !b) & (a | b)."],
  ["Cover these: a , b ; c", "Cover these: a ; b , c"],
  ["Hello", "Hello! Can you name a river?"],
  [STORY, STORY.replace("1,200", "1,300")],
])("%j is not found in %j", (heldOut, trained) => {
  expect(leaks([asked(heldOut, "9")], asked(trained))).toBe(false);
});

test("a problem is found without the instruction that all share, if its answer follows", () => {
  const instruction = " Show your work, and put the final answer in a box.";
  const heldOut = [asked(`Halve 84.${instruction}`, "So \\boxed{42}"), asked(`Halve 6.${instruction}`, "3")];
  expect(leaks(heldOut, asked("Halve 84.", "It is 42."))).toBe(true);
  expect(leaks(heldOut, asked("Halve 84. Then add 1.", "43"))).toBe(false);
  expect(leaks(heldOut, asked(`Halve 86.${instruction}`, "42"))).toBe(false);
});

test("a system turn is part of the problem where the user's turn is always the same", () => {
  const ask = (passage) => chat("sua", passage, "Who is this passage about, in one word?", "Mara");
  const heldOut = [ask("Mara sells pears."), ask("Ivo rows.")];
  expect(leaks(heldOut, ask("mara sells pears"))).toBe(true);
  expect(leaks(heldOut, ask("Mara keeps bees."))).toBe(false);
});

test("a round of a conversation is found with its reply, and a stock follow-up is not", () => {
  const heldOut = [chat("uaua", "Name a river.", "The Douro.", "Can you say more about it?", "It is long.")];
  expect(leaks(heldOut, heldOut[0])).toBe(true);
  expect(leaks(heldOut, asked("Name a river", "the Douro"))).toBe(true);
  expect(
    leaks(heldOut, chat("uaua", "Name a hill.", "Tor.", "Can you say more about it?", "It is low.")),
  ).toBe(false);
});

test("a document is found by one of its paragraphs, but not by its boilerplate", () => {
  const paragraph = (word) => `${Array.from({ length: 30 }, (_, at) => `${word}${at}`).join(" ")}.`;
  const page = (word) => text(`${paragraph("licence")}\n${paragraph(word)}\nThe end.`);
  expect(leaks([page("a"), page("b")], text(`Seen elsewhere:\n${paragraph("b")}`))).toBe(true);
  expect(leaks([page("a"), page("b")], page("c"))).toBe(false);
});

test("another wording is found by its id, and the match names its problem", () => {
  const index = new HeldOutIndex([["gcd", [asked("One?"), { ...asked("Two?"), id: "ab" }]]]);
  expect(index.find({ ...asked("Other words"), id: "ab" })).toEqual({ evaluation: "gcd", problem: 1 });
});
