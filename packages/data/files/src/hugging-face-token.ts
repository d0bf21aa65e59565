import { homedir } from "node:os";
import { join } from "node:path";

/** Where Hugging Face's own tools keep it. */
export function huggingFaceTokenFile(): string {
  const { HF_TOKEN_PATH, HF_HOME, XDG_CACHE_HOME } = process.env;
  return (
    HF_TOKEN_PATH ||
    join(HF_HOME || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "huggingface"), "token")
  );
}
