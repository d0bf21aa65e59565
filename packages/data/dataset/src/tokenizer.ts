import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError, messageOf } from "@crosstrain/core";
import { TOKENIZER_FILE } from "./manifest.ts";

/** The trace markers are not among these, because trainers strip special tokens before scoring. */
const SPECIAL_TOKENS = ["<|pad|>", "<|bos|>", "<|unk|>"];
const MAX_TOKENS = 2 ** 16;

/** Special tokens, then words, then numbers upward: the order does not depend on a recipe's. */
export function vocabularyOf(tokens: Iterable<string>): string[] {
  const ordinary = [...new Set(tokens)].filter((token) => !SPECIAL_TOKENS.includes(token));
  const isNumber = (token: string): boolean => /^\d+$/.test(token);
  const vocabulary = [
    ...SPECIAL_TOKENS,
    ...ordinary.filter((token) => !isNumber(token)).sort(),
    ...ordinary.filter(isNumber).sort((a, b) => Number(a) - Number(b)),
  ];
  if (vocabulary.length > MAX_TOKENS) {
    throw new InputError(
      `The traces need ${vocabulary.length} tokens, and uint16 holds ${MAX_TOKENS}. Narrow the ranges.`,
    );
  }
  return vocabulary;
}

/** A word-level tokenizer in the format of Hugging Face `tokenizers`. */
export function tokenizerJson(vocabulary: readonly string[]): string {
  const flags = { single_word: false, lstrip: false, rstrip: false, normalized: false, special: true };
  const tokenizer = {
    version: "1.0",
    truncation: null,
    padding: null,
    added_tokens: SPECIAL_TOKENS.map((content, id) => ({ id, content, ...flags })),
    normalizer: null,
    pre_tokenizer: { type: "WhitespaceSplit" },
    post_processor: null,
    decoder: null,
    model: {
      type: "WordLevel",
      vocab: Object.fromEntries(vocabulary.map((token, id) => [token, id])),
      unk_token: "<|unk|>",
    },
  };
  return `${JSON.stringify(tokenizer, null, 2)}\n`;
}

/** A dataset's tokens, in the order of their ids. */
export async function readVocabulary(folder: string): Promise<string[]> {
  const file = join(folder, TOKENIZER_FILE);
  try {
    const { model } = JSON.parse(await readFile(file, "utf8")) as {
      model: { vocab: Record<string, number> };
    };
    return Object.keys(model.vocab).sort((a, b) => model.vocab[a]! - model.vocab[b]!);
  } catch (error) {
    throw new InputError(`${file}: not a readable tokenizer (${messageOf(error)}).`);
  }
}
