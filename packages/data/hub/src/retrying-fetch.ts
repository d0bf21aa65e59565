import { FailureError, messageOf } from "@crosstrain/core";
import ky, { HTTPError } from "ky";

export interface RetryOptions {
  /** The first wait after a fault for which the Hub names none. It doubles each time. */
  backoffMs: number;
  onNotice(message: string): void;
}

export const MAX_ATTEMPTS = 6;
const MAX_WAIT_MS = 15 * 60_000;

/** The request got no reply, so it may or may not have been carried out. */
export class ConnectionError extends Error {}

export const isTransient = (status: number): boolean => status === 408 || status === 429 || status >= 500;

/** ky does not read the Hub's `RateLimit`. It comes with every reply, so it is a wait only on a 429. */
function askedWaitMs({ headers, status }: Response): number | undefined {
  const after =
    headers.get("Retry-After") ??
    (status === 429 ? /\bt=(\d+)/.exec(headers.get("RateLimit") ?? "")?.[1] : undefined);
  if (after === undefined) return undefined;
  const wait = /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

/** Tells the user of a wait before the next try, and gives its length. */
export function announceWait(
  cause: string,
  attempt: number,
  options: RetryOptions,
  askedMs?: number,
): number {
  const wait = askedMs ?? options.backoffMs * 2 ** (attempt - 1);
  const seconds = Math.ceil(wait / 1000);
  if (wait > MAX_WAIT_MS)
    throw new FailureError(`The Hub asks for a wait of ${seconds} s. Run the command again then.`);
  options.onNotice(`${cause}; trying again in ${seconds} s.`);
  return wait;
}

/** ky's own request keeps a copy of its body for the next try, and so does a fetch that is ready for a redirect. */
function sendUncopied(url: string, init: RequestInit): Promise<Response> {
  return fetch(url, init.method === "PUT" ? { ...init, redirect: "error", window: null } : init).catch(
    (error: Error) => {
      throw init.signal?.aborted ? error : new ConnectionError(messageOf(error.cause ?? error));
    },
  );
}

/** A commit is repeated only when the Hub refused it outright: after other faults it may have landed. */
function mayRepeat(error: Error, isCommit: boolean): boolean {
  if (!(error instanceof HTTPError)) return error instanceof ConnectionError && !isCommit;
  const { response } = error;
  return (
    !isCommit || response.status === 429 || (response.status === 503 && askedWaitMs(response) !== undefined)
  );
}

/** The Hub's client never retries, and its errors lose the reply's headers, so waiting is done beneath it. */
export function retryingFetch(options: RetryOptions): typeof fetch {
  return (input, init = {}) => {
    const url = String(input);
    const isCommit = init.method === "POST" && /\/commit\/[^/]+$/.test(url);
    let wait = 0;
    return ky(url, {
      signal: init.signal,
      timeout: false,
      fetch: () => sendUncopied(url, init),
      throwHttpErrors: isTransient,
      retry: {
        limit: MAX_ATTEMPTS - 1,
        delay: () => wait,
        async shouldRetry({ error, retryCount }) {
          if (!mayRepeat(error, isCommit)) return false;
          const response = error instanceof HTTPError ? error.response : undefined;
          await response?.body?.cancel();
          const cause = response ? `The Hub answered ${response.status}` : `No reply (${error.message})`;
          wait = announceWait(cause, retryCount, options, response && askedWaitMs(response));
          return true;
        },
      },
    }).catch((error: unknown) => (error instanceof HTTPError ? error.response : Promise.reject(error)));
  };
}
