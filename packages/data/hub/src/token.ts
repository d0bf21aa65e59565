import { existsSync } from "node:fs";
import { InputError } from "@crosstrain/core";
import { huggingFaceTokenFile, readText } from "@crosstrain/files";

export const TOKEN_PAGE = "https://huggingface.co/settings/tokens";
const MAX_TOKEN_FILE = 4096;

function checked(text: string, source: string): string {
  const token = text.trim();
  if (/^hf_[!-~]+$/.test(token)) return token;
  throw new InputError(
    `${source} is not a Hugging Face token, which is one word beginning with hf_. Get one at ${TOKEN_PAGE}.`,
  );
}

export async function findToken(given?: string): Promise<string> {
  if (given !== undefined) return checked(given, "The token option");
  if (process.env.HF_TOKEN) return checked(process.env.HF_TOKEN, "HF_TOKEN");
  const file = huggingFaceTokenFile();
  if (existsSync(file)) return checked(await readText(file, MAX_TOKEN_FILE), `The text of ${file}`);
  throw new InputError(
    `No Hugging Face token was found. Make one with write access at ${TOKEN_PAGE}, then set HF_TOKEN or run \`hf auth login\`.`,
  );
}

/** A server may echo the token, and an upload's address carries a signature. */
export function withoutSecrets(text: string, token: string): string {
  return text.replaceAll(token, "hf_…").replace(/(https?:\/\/[^\s?]+)\?\S+/g, "$1");
}
