import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { InputError } from "@crosstrain/core";
import { readText } from "@crosstrain/files";

export const TOKEN_PAGE = "https://huggingface.co/settings/tokens";
const MAX_TOKEN_FILE = 4096;

/** Where Hugging Face's own tools keep it. */
function tokenFile(): string {
  const { HF_TOKEN_PATH, HF_HOME, XDG_CACHE_HOME } = process.env;
  return (
    HF_TOKEN_PATH ||
    join(HF_HOME || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "huggingface"), "token")
  );
}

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
  const file = tokenFile();
  if (existsSync(file)) return checked(await readText(file, MAX_TOKEN_FILE), `The text of ${file}`);
  throw new InputError(
    `No Hugging Face token was found. Make one with write access at ${TOKEN_PAGE}, then set HF_TOKEN or run \`hf auth login\`.`,
  );
}

/** A server may echo the token, and an upload's address carries a signature. */
export function withoutSecrets(text: string, token: string): string {
  return text.replaceAll(token, "hf_…").replace(/(https?:\/\/[^\s?]+)\?\S+/g, "$1");
}
