import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { FailureError, type OnProgress } from "@crosstrain/core";
import { commitIter, type CommitOperation, type CommitOutput, HubApiError } from "@huggingface/hub";
import { CARD_FILE, type Release, SECOND_CARD_FILE } from "./release.ts";
import { type Changes, changesFor, type Connection, findPullRequest, readHead } from "./remote.ts";
import {
  announceWait,
  ConnectionError,
  isTransient,
  MAX_ATTEMPTS,
  type RetryOptions,
} from "./retrying-fetch.ts";

export interface CommitOptions extends RetryOptions {
  revision?: string;
  createPr?: boolean;
  /** Replaces the README and any other file in the way, and deletes the configs that are not sent. */
  overwrite?: boolean;
  onProgress?: OnProgress;
}

export interface Publication {
  /** The commit, the pull request, or where nothing changed the repository. */
  url: string;
  uploaded: string[];
  deleted: string[];
}

/** The commit request itself failed, in a way that a fresh look at the repository may settle. */
class UnsettledCommit extends Error {}

const STALE_PARENT = [409, 412];

async function send(
  connection: Connection,
  release: Release,
  parent: string,
  { title, upload, remove }: Changes,
  options: CommitOptions,
): Promise<CommitOutput> {
  const operations: CommitOperation[] = [
    ...upload.map((file) => ({
      operation: "addOrUpdate" as const,
      path: file.path,
      content: "content" in file ? new Blob([new Uint8Array(file.content)]) : pathToFileURL(file.source),
    })),
    ...remove.map((path) => ({ operation: "delete" as const, path })),
  ];
  const { revision: branch, createPr: isPullRequest, onProgress } = options;
  // Plain LFS is the path that the tests' stand-in can check byte for byte.
  const events = commitIter({
    ...connection,
    title,
    operations,
    branch,
    isPullRequest,
    parentCommit: parent,
    useXet: false,
  });
  const shares = new Map<string, number>();
  const total = upload.reduce((sum, { bytes }) => sum + bytes, 0);
  let committing = false;
  try {
    for (;;) {
      const { done, value } = await events.next();
      if (done) return value!;
      if (value.event === "phase" && value.phase === "committing") {
        await release.checkUnchanged?.();
        committing = true;
      } else if (value.event === "fileProgress" && value.state === "uploading") {
        shares.set(value.path, value.progress);
        const sent = upload.reduce((sum, { path, bytes }) => sum + bytes * (shares.get(path) ?? 0), 0);
        onProgress?.({ label: `uploading ${value.path}`, done: sent, total });
      }
    }
  } catch (error) {
    const refused =
      error instanceof HubApiError &&
      !isTransient(error.statusCode) &&
      !STALE_PARENT.includes(error.statusCode);
    if (!committing || refused || error instanceof FailureError) throw error;
    throw new UnsettledCommit(
      error instanceof HubApiError
        ? `status ${error.statusCode}`
        : error instanceof ConnectionError
          ? error.message
          : "a broken reply",
    );
  }
}

/**
 * Makes the one commit. A commit that timed out may have landed, so each try begins by looking at what is there,
 * and names its parent, so that no two tries can both land.
 */
export async function commitRelease(
  connection: Connection,
  release: Release,
  options: CommitOptions,
): Promise<Publication> {
  const { hubUrl, repo } = connection;
  let sent = { uploaded: [] as string[], deleted: [] as string[] };
  let cause = "";
  for (let attempt = 1; ; attempt++) {
    const head = await readHead(connection, options.revision);
    if (!head) throw new FailureError(`${repo.name} has no branch ${options.revision ?? "main"}.`);
    const changes = await changesFor(connection, head.sha, release, options.overwrite);
    if (changes.keepsReadme && attempt === 1) {
      options.onNotice?.(
        `The repository's ${CARD_FILE} is not as crosstrain wrote it, so it stays, and the card is ${SECOND_CARD_FILE}. ` +
          `load_dataset reads the configs from ${CARD_FILE}: copy them there, or add --overwrite.`,
      );
    }
    if (changes.upload.length + changes.remove.length === 0)
      return { url: `${hubUrl}/datasets/${repo.name}`, ...sent };
    const pullRequest = options.createPr ? await findPullRequest(connection, changes.title) : undefined;
    if (pullRequest) return { url: pullRequest, ...sent };
    if (attempt > MAX_ATTEMPTS)
      throw new FailureError(
        `The Hub did not take the commit in ${MAX_ATTEMPTS} tries (${cause}). Run the command again later.`,
      );

    sent = { uploaded: changes.upload.map(({ path }) => path), deleted: changes.remove };
    try {
      const output = await send(connection, release, head.sha, changes, options);
      return { url: output.pullRequestUrl ?? output.commit.url, ...sent };
    } catch (error) {
      if (!(error instanceof UnsettledCommit)) throw error;
      cause = error.message;
      await setTimeout(announceWait(`The commit may or may not have landed (${cause})`, attempt, options));
    }
  }
}
