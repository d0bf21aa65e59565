import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { InputError } from "@crosstrain/core";
import { MANIFEST_FILE } from "@crosstrain/dataset";
import { HubApiError, listFiles, type ListFileEntry } from "@huggingface/hub";
import { CARD_FILE, type Release, type ReleaseFile, type RemoteText, RESULTS_FILE } from "./release.ts";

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
  upload: ReleaseFile[];
  remove: string[];
}

/** What a commit on top of `sha` must do for the repository to hold the release. */
export async function changesFor(connection: Connection, sha: string, release: Release): Promise<Changes> {
  const { files } = release;
  const remote = new Map<string, ListFileEntry>();
  for await (const entry of listFiles({ ...connection, revision: sha, recursive: true })) {
    if (entry.type === "file") remote.set(entry.path, entry);
  }
  const textOf: RemoteText = async (path) =>
    remote.has(path)
      ? (await get(connection, `datasets/${connection.repo.name}/resolve/${sha}/${path}`))?.text()
      : undefined;
  const wanted = new Set(files.map(({ path }) => path));
  await refuseOtherKind(connection.repo.name, wanted.has(RESULTS_FILE), textOf);
  const ours = new Set(await release.earlierPaths(textOf));
  const upload: ReleaseFile[] = [];
  for (const file of files) {
    if (await isSame(file, remote.get(file.path))) continue;
    if (remote.has(file.path) && !ours.has(file.path) && file.path !== CARD_FILE) {
      throw new InputError(
        `${connection.repo.name} has a ${file.path} that this release of crosstrain cannot tell as its own, and publishing would replace it. ` +
          "Remove it there, or publish to another repository or --revision.",
      );
    }
    upload.push(file);
  }
  return { upload, remove: [...ours].filter((path) => remote.has(path) && !wanted.has(path)) };
}
