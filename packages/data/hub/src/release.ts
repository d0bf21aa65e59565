import { createHash } from "node:crypto";

export const CARD_FILE = "README.md";
/** Where the card goes when the repository has a README of the user's. */
export const SECOND_CARD_FILE = "CARD.md";
export const RESULTS_FILE = "results.json";

/** Shards stay on disk until they are sent. */
export type ReleaseFile = { path: string; bytes: number; sha256: string } & (
  { source: string } | { content: Buffer }
);

/** The text of a file in the repository, if it has one. */
export type RemoteText = (path: string) => Promise<string | undefined>;

/** What a repository is to hold. */
export interface Contents {
  title: string;
  files: ReleaseFile[];
}

export interface Update extends Contents {
  /** The files that an earlier run put in the repository, each with its SHA-256 where that was recorded. */
  earlier: Map<string, string | undefined>;
}

/** Everything that goes up to an empty repository. */
export interface Release extends Contents {
  /** What goes up to this one. Unless told to overwrite, it throws where something published before would be lost. */
  over(remote: RemoteText, overwrite: boolean): Promise<Update>;
  /** Throws if its files changed after they were verified. */
  checkUnchanged?(): Promise<void>;
}

export function inMemory(path: string, text: string | Buffer): ReleaseFile {
  const content = Buffer.from(text);
  return { path, content, bytes: content.length, sha256: createHash("sha256").update(content).digest("hex") };
}

/** The commit's title. It differs with the content, so that an open pull request can be told by it. */
export function releaseTitle(what: string, files: readonly ReleaseFile[]): string {
  const fingerprint = createHash("sha256")
    .update(files.map(({ sha256 }) => sha256).join())
    .digest("hex");
  return `Publish ${what} with crosstrain (${fingerprint.slice(0, 12)})`;
}
