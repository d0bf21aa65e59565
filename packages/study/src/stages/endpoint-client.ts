/** One chat completion from an OpenAI-compatible server. */
import { FailureError, InputError, messageOf, type ProblemRow, quote } from "@crosstrain/core";
import ky, { HTTPError } from "ky";
import { z } from "zod";

export const endpointSchema = z.strictObject({
  url: z
    .url({ protocol: /^https?$/, error: "must be an address such as http://localhost:8000/v1." })
    .refine((url) => !/^\w+:\/\/[^/]*@/.test(url), "holds a password. Use apiKeyVariable."),
  model: z.string().min(1),
  /** The environment variable that holds the key. None is sent unless the file names one. */
  apiKeyVariable: z.string().min(1).optional(),
  /** More fields for each request's body. */
  request: z.record(z.string(), z.unknown()).default({}),
  concurrency: z.int().min(1).default(8),
  retries: z.int().min(0).default(6),
  timeoutSeconds: z.number().positive().max(300).default(300),
});

export type Endpoint = z.infer<typeof endpointSchema>;

export interface ChatRequest {
  messages: ProblemRow["prompt"];
  temperature: number;
  max_tokens: number;
  seed: number;
}

const TRANSIENT_STATUSES = [408, 429, 500, 502, 503, 504];
const LONGEST_WAIT_MS = 120_000;

const replySchema = z.object({
  choices: z.array(z.object({ message: z.object({ content: z.string().nullish() }) })).min(1),
  usage: z.object({ completion_tokens: z.int().optional() }).nullish(),
});

export function apiKeyOf({ apiKeyVariable }: Endpoint): string | undefined {
  return apiKeyVariable && process.env[apiKeyVariable]?.trim();
}

async function explain(error: unknown, endpoint: Endpoint): Promise<Error> {
  const key = apiKeyOf(endpoint);
  const withoutKey = (text: string): string => (key ? text.replaceAll(key, "…") : text);
  const resume = "Finished rollouts are kept, so run again when it is back.";
  if (!(error instanceof HTTPError)) {
    const cause = withoutKey(messageOf((error as Error).cause ?? error));
    return new FailureError(`${endpoint.url} gave no usable reply (${cause}). ${resume}`);
  }
  const { status } = error.response;
  const body = withoutKey(await error.response.text().catch(() => ""));
  const answer = `${endpoint.url} answered ${status}: ${quote(body, 300)}.`;
  if (TRANSIENT_STATUSES.includes(status)) return new FailureError(`${answer} ${resume}`);
  const fix =
    status === 401 || status === 403
      ? "Name the variable that holds its key as apiKeyVariable."
      : "Check that url ends before /chat/completions, usually in /v1, and that it serves this model and length.";
  return new InputError(`${answer} ${fix}`);
}

export async function chat(
  endpoint: Endpoint,
  request: ChatRequest,
  signal: AbortSignal,
): Promise<{ completion: string; tokens: number }> {
  const key = apiKeyOf(endpoint);
  let reply: unknown;
  try {
    reply = await ky
      .post(`${endpoint.url.replace(/\/+$/, "")}/chat/completions`, {
        json: { model: endpoint.model, top_p: 1, ...endpoint.request, ...request },
        headers: key ? { authorization: `Bearer ${key}` } : {},
        // Prompts go to the address that the user named, and to no other.
        redirect: "manual",
        timeout: endpoint.timeoutSeconds * 1000,
        retry: {
          limit: endpoint.retries,
          methods: ["post"],
          statusCodes: TRANSIENT_STATUSES,
          maxRetryAfter: LONGEST_WAIT_MS,
          backoffLimit: LONGEST_WAIT_MS,
          retryOnTimeout: true,
        },
        signal,
      })
      .json();
  } catch (error) {
    signal.throwIfAborted();
    throw await explain(error, endpoint);
  }
  const { data } = replySchema.safeParse(reply);
  if (!data) throw new InputError(`${endpoint.url} answered, but not with a chat completion. Check url.`);
  return { completion: data.choices[0]!.message.content ?? "", tokens: data.usage?.completion_tokens ?? 0 };
}
