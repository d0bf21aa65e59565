/** Chat completions from an OpenAI-compatible server. */
import { setTimeout } from "node:timers/promises";
import { FailureError, InputError, messageOf, type ProblemRow, quote } from "@crosstrain/core";
import ky, { HTTPError, type RetryOptions } from "ky";
import { z } from "zod";

export const endpointSchema = z.strictObject({
  url: z
    .url({ protocol: /^https?$/, error: "must be an address such as http://localhost:8000/v1." })
    .refine((url) => !/^\w+:\/\/[^/]*@/.test(url), "holds a password. Use apiKeyVariable."),
  model: z.string().min(1),
  /** The environment variable that holds the key. None is sent unless the file names one. */
  apiKeyVariable: z.string().min(1).optional(),
  /** More fields for each request's body. One that is null is left out, even one of ours. */
  request: z.record(z.string(), z.unknown()).default({}),
  concurrency: z.int().min(1).default(8),
  retries: z.int().min(0).default(6),
  /** How long one request may be told to slow down. Those answers use up no retries. */
  rateLimitSeconds: z.number().min(0).max(86_400).default(900),
  timeoutSeconds: z.number().positive().max(86_400).default(600),
});

export type Endpoint = z.infer<typeof endpointSchema>;

export interface ChatRequest {
  messages: ProblemRow["prompt"];
  temperature: number;
  max_tokens: number;
  seed: number;
}

const TRANSIENT_STATUSES = [408, 429, 500, 502, 503, 504, 520, 522, 524, 529];
const LONGEST_BACKOFF_MS = 60_000;

/** Fields that a server may refuse without changing what is measured, with the field that then stands in. */
const DISPENSABLE: Record<string, string | undefined> = {
  max_tokens: "max_completion_tokens",
  seed: undefined,
  top_p: undefined,
};

/** How servers say that they do not take a field, as opposed to its value. */
const REFUSAL =
  /unsupported|not supported|n[o']t support|unknown|unrecogni[sz]ed|unexpected|extra.(forbidden|inputs)|not (permitted|allowed)|cannot both/i;

/** Some servers give a list of parts, of which reasoning is one, and no part of the reply. */
const contentSchema = z.union([
  z.string(),
  z
    .array(z.object({ type: z.string(), text: z.unknown().optional() }))
    .transform((parts) =>
      parts.map(({ type, text }) => (type === "text" && typeof text === "string" ? text : "")).join(""),
    ),
]);

const replySchema = z.object({
  choices: z
    .array(
      z.object({
        message: z.object({ content: contentSchema.nullish() }),
        finish_reason: z.string().nullish(),
      }),
    )
    .min(1),
  usage: z.object({ completion_tokens: z.int().optional() }).nullish(),
});

/** The fields that each request sets for itself, with what to set in their place. */
const OUR_FIELDS: Record<string, string> = {
  temperature: "the evaluation's temperature",
  max_tokens: "the evaluation's maxNewTokens",
  seed: "the run's seed, from which each sample gets its own",
  messages: "the rows' prompts",
};

/** Why `request` cannot be sent as it is written, if it cannot. */
export function requestFault({ request }: Endpoint, ours: Record<string, unknown>): string | undefined {
  const field = Object.keys(OUR_FIELDS).find((name) => (request[name] ?? ours[name]) !== ours[name]);
  return (
    field && `request sets ${field}, which comes from ${OUR_FIELDS[field]}. Set it there, and not in request.`
  );
}

interface Dispatcher {
  dispatch(options: object, handler: unknown): boolean;
}

/** Node's `fetch` gives up after 300 s of silence, whatever its caller's limit. This is its own dispatcher with ours. */
function patientDispatcher(milliseconds: number): Dispatcher {
  return {
    dispatch: (options, handler) =>
      (Reflect.get(globalThis, Symbol.for("undici.globalDispatcher.1")) as Dispatcher).dispatch(
        { ...options, headersTimeout: 0, bodyTimeout: milliseconds },
        handler,
      ),
  };
}

export function apiKeyOf({ apiKeyVariable }: Endpoint): string | undefined {
  return apiKeyVariable && process.env[apiKeyVariable]?.trim();
}

/** The body can be read again afterwards. */
const bodyOf = ({ response }: HTTPError): Promise<string> =>
  response
    .clone()
    .text()
    .catch(() => "");

async function explain(error: unknown, endpoint: Endpoint): Promise<Error> {
  const key = apiKeyOf(endpoint);
  const withoutKey = (text: string): string => (key ? text.replaceAll(key, "…") : text);
  const resume = "Finished rollouts are kept, so run again when it is back.";
  if (!(error instanceof HTTPError)) {
    const cause = withoutKey(messageOf((error as Error).cause ?? error));
    return new FailureError(`${endpoint.url} gave no usable reply (${cause}). ${resume}`);
  }
  const { status } = error.response;
  const body = withoutKey(await bodyOf(error));
  const answer = `${endpoint.url} answered ${status}: ${quote(body, 300)}.`;
  if (status === 429) {
    return new FailureError(
      `${answer} Check the account's quota, lower concurrency or raise rateLimitSeconds. ${resume}`,
    );
  }
  if (TRANSIENT_STATUSES.includes(status)) return new FailureError(`${answer} ${resume}`);
  const fix =
    status === 401 || status === 403
      ? "Name the variable that holds its key as apiKeyVariable."
      : "Check that url ends before /chat/completions, usually in /v1, and that it serves this model and length.";
  return new InputError(`${answer} ${fix}`);
}

/** For one request. ky waits as long as `Retry-After` says, and otherwise twice as long each time. */
function retrying({ retries, rateLimitSeconds }: Endpoint, signal: AbortSignal): RetryOptions {
  let failures = 0;
  let limitedAt: number | undefined;
  return {
    limit: Infinity,
    methods: ["post"],
    statusCodes: TRANSIENT_STATUSES,
    retryOnTimeout: true,
    maxRetryAfter: Math.max(rateLimitSeconds * 1000, LONGEST_BACKOFF_MS),
    backoffLimit: LONGEST_BACKOFF_MS,
    // Requests that were refused together must not all come back together.
    jitter: (delay) => delay * (0.75 + Math.random() / 2),
    async shouldRetry({ error, retryCount }) {
      if (!(error instanceof HTTPError) || error.response.status !== 429)
        return ++failures > retries ? false : undefined;
      limitedAt ??= performance.now();
      if (performance.now() - limitedAt >= rateLimitSeconds * 1000) return false;
      if ((await bodyOf(error)).includes("insufficient_quota")) return false;
      // A server that keeps asking for no wait at all still gets one.
      await setTimeout(Math.min(10 * retryCount, 1000), undefined, { signal });
      return undefined;
    },
  };
}

export interface ChatReply {
  completion: string;
  tokens: number;
  /** The server's own word, such as `stop` or `length`. */
  finish_reason?: string;
}

/** It learns which fields the server refuses, and sends them no more. */
export class EndpointClient {
  private readonly refused = new Set<string>();

  constructor(readonly endpoint: Endpoint) {}

  warnings(): string[] {
    return this.refused.has("seed")
      ? ["The server takes no seed, so these rollouts cannot be drawn again."]
      : [];
  }

  private fields(request: ChatRequest): Record<string, unknown> {
    const { model, request: more } = this.endpoint;
    const fields: Record<string, unknown> = { model, top_p: 1, ...more, ...request };
    for (const field of this.refused) {
      if (DISPENSABLE[field]) fields[DISPENSABLE[field]] = fields[field];
      delete fields[field];
    }
    for (const [field, value] of Object.entries(more)) if (value === null) delete fields[field];
    return fields;
  }

  /** Whether the error names a field that was sent and can be done without. */
  private async learnRefusal(error: unknown, sent: Record<string, unknown>): Promise<boolean> {
    if (!(error instanceof HTTPError) || ![400, 422].includes(error.response.status)) return false;
    const body = await bodyOf(error);
    const named = Object.keys(DISPENSABLE).filter(
      // A top_p other than 1 is the user's choice, and changes what is measured.
      (field) =>
        field in sent && (field !== "top_p" || sent[field] === 1) && new RegExp(`\\b${field}\\b`).test(body),
    );
    if (!REFUSAL.test(body)) return false;
    for (const field of named) this.refused.add(field);
    return named.length > 0;
  }

  async chat(request: ChatRequest, signal: AbortSignal): Promise<ChatReply> {
    const { endpoint } = this;
    const key = apiKeyOf(endpoint);
    const json = this.fields(request);
    let reply: unknown;
    try {
      reply = await ky
        .post(`${endpoint.url.replace(/\/+$/, "")}/chat/completions`, {
          json,
          headers: key ? { authorization: `Bearer ${key}` } : {},
          // Prompts go to the address that the user named, and to no other.
          redirect: "manual",
          timeout: endpoint.timeoutSeconds * 1000,
          ...({ dispatcher: patientDispatcher(endpoint.timeoutSeconds * 1000) } as object),
          retry: retrying(endpoint, signal),
          signal,
        })
        .json();
    } catch (error) {
      signal.throwIfAborted();
      if (await this.learnRefusal(error, json)) return this.chat(request, signal);
      throw await explain(error, endpoint);
    }
    const { data } = replySchema.safeParse(reply);
    if (!data) throw new InputError(`${endpoint.url} answered, but not with a chat completion. Check url.`);
    const { message, finish_reason } = data.choices[0]!;
    return {
      completion: message.content ?? "",
      tokens: data.usage?.completion_tokens ?? 0,
      finish_reason: finish_reason ?? undefined,
    };
  }
}
