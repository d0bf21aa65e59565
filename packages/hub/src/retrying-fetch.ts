import { setTimeout } from "node:timers/promises";
import { FailureError, messageOf } from "@crosstrain/core";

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

/** `RateLimit` comes with every reply, so it is a wait only on a 429. */
function askedWaitMs({ headers, status }: Response): number | undefined {
  const after =
    headers.get("Retry-After") ??
    (status === 429 ? /\bt=(\d+)/.exec(headers.get("RateLimit") ?? "")?.[1] : undefined);
  if (after === undefined) return undefined;
  const wait = /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

export async function waitToRetry(
  cause: string,
  attempt: number,
  options: RetryOptions,
  askedMs?: number,
): Promise<void> {
  const wait = askedMs ?? options.backoffMs * 2 ** (attempt - 1);
  const seconds = Math.ceil(wait / 1000);
  if (wait > MAX_WAIT_MS)
    throw new FailureError(`The Hub asks for a wait of ${seconds} s. Run the command again then.`);
  options.onNotice(`${cause}; trying again in ${seconds} s.`);
  await setTimeout(wait);
}

/**
 * The Hub's client never retries, and its errors lose the reply's headers, so waiting is done beneath it.
 * A commit is repeated here only when the Hub says when to: after other faults it may have landed.
 */
export function retryingFetch(options: RetryOptions): typeof fetch {
  return async (url, init) => {
    const isCommit = init?.method === "POST" && /\/commit\/[^/]+$/.test(String(url));
    // Ready for a redirect, fetch would keep a copy of the whole upload in memory.
    const request: RequestInit | undefined =
      init?.method === "PUT" ? { ...init, redirect: "error", window: null } : init;
    for (let attempt = 1; ; attempt++) {
      const isLast = attempt === MAX_ATTEMPTS;
      const response = await fetch(url, request).catch((error: Error) => {
        if (init?.signal?.aborted) throw error;
        return new ConnectionError(messageOf(error.cause ?? error));
      });
      if (response instanceof ConnectionError) {
        if (isCommit || isLast) throw response;
        await waitToRetry(`No reply (${response.message})`, attempt, options);
        continue;
      }
      const asked = askedWaitMs(response);
      const wasRefused = response.status === 429 || (response.status === 503 && asked !== undefined);
      if (!isTransient(response.status) || isLast || (isCommit && !wasRefused)) return response;
      await response.body?.cancel();
      await waitToRetry(`The Hub answered ${response.status}`, attempt, options, asked);
    }
  };
}
