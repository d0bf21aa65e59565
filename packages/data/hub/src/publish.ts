import { FailureError, InputError, messageOf, quote } from "@crosstrain/core";
import { createBranch, createRepo, deleteBranch, deleteRepo, HubApiError } from "@huggingface/hub";
import { type CommitOptions, commitRelease, type Publication } from "./commit-release.ts";
import { prepareRelease, type ReleaseOptions } from "./dataset-release.ts";
import type { Release } from "./release.ts";
import { type Connection, readHead } from "./remote.ts";
import { prepareResultsRelease, type ResultsReleaseOptions } from "./results-release.ts";
import { ConnectionError, retryingFetch } from "./retrying-fetch.ts";
import { findToken, TOKEN_PAGE, withoutSecrets } from "./token.ts";

interface UploadOptions extends Partial<CommitOptions> {
  repo: string;
  /** Makes a new repository private, and refuses a public one. */
  private?: boolean;
  /** Default: `HF_TOKEN`, or else Hugging Face's token file. */
  token?: string;
  /** Default: `HF_ENDPOINT`, or else the public Hub. */
  endpoint?: string;
}

export interface PublishOptions extends ReleaseOptions, UploadOptions {}

export interface PublishResultsOptions extends ResultsReleaseOptions, UploadOptions {}

const DEFAULT_BACKOFF_MS = 1000;
const ALREADY_THERE = 409;

function endpointOf(given = process.env.HF_ENDPOINT || "https://huggingface.co"): string {
  if (/^https?:\/\//.test(given) && URL.canParse(given)) return given.replace(/\/+$/, "");
  throw new InputError(
    `HF_ENDPOINT is ${quote(given)}. Give an address that begins with https://, or unset it.`,
  );
}

/** False if it was there already: someone else's doing, or that of a try whose reply was lost. */
async function create(request: Promise<unknown>): Promise<boolean> {
  try {
    await request;
    return true;
  } catch (error) {
    if (error instanceof HubApiError && error.statusCode === ALREADY_THERE) return false;
    throw error;
  }
}

/** Makes the repository and the branch where they are missing, and gives the way to take that back. */
async function prepareTarget(connection: Connection, options: UploadOptions): Promise<() => Promise<void>> {
  const { revision, repo } = options;
  const madeRepo =
    !(await readHead(connection)) &&
    (await create(createRepo({ ...connection, visibility: options.private ? "private" : undefined })));
  const start = await readHead(connection);
  if (!start) throw new InputError(`${repo} exists, but this token cannot see it. Ask its owner for access.`);
  if (options.private && !start.private) {
    throw new InputError(
      `${repo} exists and is public, so --private cannot hold. Make it private in its settings, or choose another name.`,
    );
  }
  const madeBranch =
    revision !== undefined &&
    !(await readHead(connection, revision)) &&
    (await create(createBranch({ ...connection, branch: revision })));
  return async () => {
    if (!madeRepo && !madeBranch) return;
    // Whatever has landed since, ours or anyone's, stays.
    const heads = [await readHead(connection), await readHead(connection, revision)];
    if (heads.some((head) => head?.sha !== start.sha)) return;
    await (madeRepo ? deleteRepo(connection) : deleteBranch({ ...connection, branch: revision! }));
  };
}

function explain(error: unknown, { repo, hubUrl, accessToken }: Connection): unknown {
  const cause = withoutSecrets(messageOf(error), accessToken);
  if (error instanceof ConnectionError)
    return new FailureError(`Could not reach ${hubUrl} (${cause}). Check the network and HF_ENDPOINT.`);
  if (!(error instanceof HubApiError)) {
    return error instanceof InputError || error instanceof FailureError
      ? error
      : new FailureError(`Publishing failed: ${cause}`);
  }
  const fromHub = error.url.startsWith(hubUrl);
  if (fromHub && error.statusCode === 401) {
    return new InputError(
      `The Hub does not accept the token. Make one with write access at ${TOKEN_PAGE}, and set HF_TOKEN. (${cause})`,
    );
  }
  if (fromHub && error.statusCode === 403) {
    return new InputError(
      `The token may not write to ${repo.name}. Check the owner's name, give the token write access at ${TOKEN_PAGE}, or use --create-pr. (${cause})`,
    );
  }
  return new FailureError(`The Hub answered ${error.statusCode}: ${cause}`);
}

/** The release is prepared only once there is a token, since that may take minutes. */
async function upload(
  options: UploadOptions,
  prepare: () => Release | Promise<Release>,
): Promise<Publication> {
  const hubUrl = endpointOf(options.endpoint);
  const accessToken = await findToken(options.token);
  const release = await prepare();
  const commitOptions: CommitOptions = {
    ...options,
    backoffMs: options.backoffMs ?? DEFAULT_BACKOFF_MS,
    onNotice: (message) => options.onNotice?.(withoutSecrets(message, accessToken)),
  };
  const connection: Connection = {
    repo: { type: "dataset", name: options.repo },
    hubUrl,
    accessToken,
    fetch: retryingFetch(commitOptions),
  };
  let undo: (() => Promise<void>) | undefined;
  try {
    undo = await prepareTarget(connection, options);
    return await commitRelease(connection, release, commitOptions);
  } catch (error) {
    await undo?.().catch(() =>
      commitOptions.onNotice(
        `What this run made for ${options.repo} could not be removed. It holds no partial data.`,
      ),
    );
    throw explain(error, connection);
  }
}

/** Verifies a dataset folder, then puts it on the Hub in one commit. Publishing it again uploads nothing. */
export function publishDataset(options: PublishOptions): Promise<Publication> {
  return upload(options, () => prepareRelease(options));
}

/** Puts a study's results and their report on the Hub in one commit. */
export function publishResults(options: PublishResultsOptions): Promise<Publication> {
  return upload(options, () => prepareResultsRelease(options));
}
