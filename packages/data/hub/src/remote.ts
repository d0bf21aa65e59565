import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { InputError } from "@crosstrain/core";
import { MANIFEST_FILE } from "@crosstrain/dataset";
import { HubApiError, listFiles, type ListFileEntry } from "@huggingface/hub";
import { isOwnCard } from "./markdown.ts";
import {
  CARD_FILE,
  type Release,
  type ReleaseFile,
  type RemoteText,
  RESULTS_FILE,
  SECOND_CARD_FILE,
} from "./release.ts";

/** What every call of the Hub's client needs. Without `hubUrl`, a call would go to the public Hub. */
export interface Connection {
  repo: { type: "dataset"; name: string };
  hubUrl: string;
  accessToken: string;
  fetch: typeof fetch;
}

/** For what the client has no call for. Undefined means that it is not there. */
async function get({ hubUrl, accessToken, fetch }: Connection, path: string): Promise<Response | undefined> {
  const response = await fetch(`${hubUrl}/${path}`, { headers: { Authorization: `Bearer ${accessToken}` } });
  if (response.ok) return response;
  const message = (await response.text()).slice(0, 300);
  if (response.status === 404) return undefined;
  throw new HubApiError(response.url, response.status, undefined, message);
}

export interface Head {
  sha: string;
  private: boolean;
}

/** The newest commit of a branch, by default of the repository's own. */
export async function readHead(connection: Connection, branch?: string): Promise<Head | undefined> {
  const revision = branch === undefined ? "" : `/revision/${encodeURIComponent(branch)}`;
  return (await get(connection, `api/datasets/${connection.repo.name}${revision}`))?.json() as
    Promise<Head> | undefined;
}

/** The address of an open pull request with this title. */
export async function findPullRequest(connection: Connection, title: string): Promise<string | undefined> {
  const { hubUrl, repo } = connection;
  const response = await get(
    connection,
    `api/datasets/${repo.name}/discussions?type=pull_request&status=open`,
  );
  const { discussions = [] } = ((await response?.json()) ?? {}) as {
    discussions?: { num: number; title: string }[];
  };
  const found = discussions.find((discussion) => discussion.title === title);
  return found && `${hubUrl}/datasets/${repo.name}/discussions/${found.num}`;
}

/** Large files are listed by their SHA-256, and small ones by git's own hash. */
async function isSame(file: ReleaseFile, remote: ListFileEntry | undefined): Promise<boolean> {
  if (remote?.lfs) return remote.lfs.oid === file.sha256;
  if (remote?.size !== file.bytes) return false;
  const hash = createHash("sha1").update(`blob ${file.bytes}\0`);
  for await (const bytes of "content" in file ? [file.content] : createReadStream(file.source))
    hash.update(bytes as Buffer);
  return hash.digest("hex") === remote.oid;
}

/** One card cannot serve both a dataset and results. A repository that has a dataset goes on taking datasets. */
async function refuseOtherKind(repo: string, isResults: boolean, textOf: RemoteText): Promise<void> {
  const holds = async (path: string, sign: string): Promise<boolean> =>
    (await textOf(path))?.includes(sign) ?? false;
  const holdsDataset = await holds(MANIFEST_FILE, '"generator": "crosstrain');
  if (isResults ? holdsDataset : !holdsDataset && (await holds(RESULTS_FILE, "crosstrain-study-results"))) {
    throw new InputError(
      `${repo} holds ${isResults ? "a dataset" : "a study's results"}, whose card this would replace. Publish to another repository.`,
    );
  }
}

export interface Changes {
  title: string;
  upload: ReleaseFile[];
  remove: string[];
  /** The repository has a README of the user's, so the card goes beside it. */
  keepsReadme: boolean;
}

/** What a commit on top of `sha` must do for the repository to hold the release. */
export async function changesFor(
  connection: Connection,
  sha: string,
  release: Release,
  overwrite = false,
): Promise<Changes> {
  const { name: repo } = connection.repo;
  const remote = new Map<string, ListFileEntry>();
  for await (const entry of listFiles({ ...connection, revision: sha, recursive: true })) {
    if (entry.type === "file") remote.set(entry.path, entry);
  }
  const textOf: RemoteText = async (path) =>
    remote.has(path) ? (await get(connection, `datasets/${repo}/resolve/${sha}/${path}`))?.text() : undefined;
  await refuseOtherKind(
    repo,
    release.files.some(({ path }) => path === RESULTS_FILE),
    textOf,
  );
  const { title, files: given, earlier } = await release.over(textOf, overwrite);

  const readme = (await textOf(CARD_FILE)) ?? "";
  const keepsReadme = !overwrite && readme.trim() !== "" && !isOwnCard(readme);
  if (!keepsReadme) earlier.set(CARD_FILE, undefined);
  if (isOwnCard((await textOf(SECOND_CARD_FILE)) ?? "")) earlier.set(SECOND_CARD_FILE, undefined);
  const files = given.map((file) =>
    keepsReadme && file.path === CARD_FILE ? { ...file, path: SECOND_CARD_FILE } : file,
  );
  const isOurs = (path: string): boolean => {
    const [written, found] = [earlier.get(path), remote.get(path)?.lfs?.oid];
    return earlier.has(path) && (written === undefined || found === undefined || written === found);
  };

  const upload: ReleaseFile[] = [];
  for (const file of files) {
    if (await isSame(file, remote.get(file.path))) continue;
    if (remote.has(file.path) && !isOurs(file.path) && !overwrite) {
      throw new InputError(
        `${repo} has a ${file.path} that is not as crosstrain wrote it, and publishing would replace it. ` +
          "Add --overwrite, or publish to another repository or --revision.",
      );
    }
    upload.push(file);
  }
  const wanted = new Set(files.map(({ path }) => path));
  const remove = [...remote.keys()].filter((path) => isOurs(path) && !wanted.has(path));
  const needed = keepsReadme ? remove.find((path) => readme.includes(path)) : undefined;
  if (needed !== undefined) {
    throw new InputError(
      `${repo} has a ${CARD_FILE} that is not as crosstrain wrote it. It names ${needed}, which publishing would delete. ` +
        "Take that name out of it, or add --overwrite to replace it with the new card.",
    );
  }
  return { title, upload, remove, keepsReadme };
}
