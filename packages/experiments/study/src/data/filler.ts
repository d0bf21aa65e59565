/** Rows that teach copying and nothing else. A small target gains from almost any data, and these show by how much. */
import { randomStream } from "@crosstrain/core";
import type { Example, Source } from "@crosstrain/sources";

export const FILLER = "filler";

const ROWS = 10_000;
const ALPHABETS = ["abcdefghijklmnopqrstuvwxyz", "0123456789"];
const ONE_NUMBER_IN = 5;

function* examples(): Generator<Example> {
  const stream = randomStream(0, FILLER);
  for (let index = 0; index < ROWS; index++) {
    const random = stream(index);
    const alphabet = ALPHABETS[Number(index % ONE_NUMBER_IN === 0)]!;
    const reply = Array.from(
      { length: random.int(4, 12) },
      () => alphabet[random.int(0, alphabet.length - 1)],
    ).join("");
    yield { source: FILLER, prompt: [{ role: "user", content: `copy: ${reply}` }], reply, answer: reply };
  }
}

export const fillerSource: Source = {
  name: FILLER,
  scorer: "answer/exact",
  splits: { train: { rows: ROWS, hash: `${FILLER}-1`, examples } },
};
