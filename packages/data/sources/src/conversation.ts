import { InputError, quote } from "@crosstrain/core";
import { decodeCell, isObject } from "@crosstrain/files";
import { wellFormed } from "./cells.ts";
import type { Message } from "./source.ts";

/** ShareGPT's speakers, and those of other APIs. */
const ROLES = new Map(
  Object.entries({
    user: "user human prompter",
    assistant: "assistant gpt chatgpt model bot ai bard bing",
    system: "system developer",
    tool: "tool function observation ipython",
  }).flatMap(([role, names]) => names.split(" ").map((name) => [name, role] as const)),
);

const TURN_KEYS = ["role", "content", "from", "value"];
const WRITTEN_MESSAGES = /^\s*(?:array\()?\[\s*\{\s*(["'])(?:role|content|from|value)\1\s*:/;

function contentOf(content: unknown, place: string): string {
  if (typeof content === "string" || typeof content === "number") return wellFormed(String(content));
  if (!Array.isArray(content)) throw new InputError(`${place} has no text as its \`content\`.`);
  const parts = content.map((part: unknown) => {
    const text = isObject(part) ? part.text : part;
    if (typeof text === "string") return wellFormed(text);
    const kind = isObject(part) && typeof part.type === "string" ? ` (${quote(part.type)})` : "";
    throw new InputError(`${place} has a part that is not text${kind}. Only text can be trained on.`);
  });
  return parts.join("\n");
}

function messageOf(turn: unknown, place: string): Message {
  const speaker = isObject(turn) ? (turn.role ?? turn.from) : undefined;
  if (!isObject(turn) || typeof speaker !== "string")
    throw new InputError(`${place} must be {role, content} or {from, value}.`);
  const role = ROLES.get(speaker.trim().toLowerCase());
  if (role === undefined)
    throw new InputError(`${place} has the role ${quote(speaker)}. Use system, user, assistant or tool.`);
  if ((Array.isArray(turn.tool_calls) && turn.tool_calls.length > 0) || turn.function_call)
    throw new InputError(
      `${place} calls a tool. Write the call into its \`content\`, as the model should say it.`,
    );
  const content = contentOf(turn.content ?? turn.value, place);
  const thought = turn.reasoning_content ?? turn.thinking;
  const thinks = typeof thought === "string" && thought !== "";
  return { role, content: thinks ? `<think>\n${wellFormed(thought)}\n</think>\n\n${content}` : content };
}

/** The messages that a cell holds, also in writing as a table has them. Undefined for a cell that holds anything else. */
export function messagesIn(cell: unknown, column: string): Message[] | undefined {
  const isWritten = typeof cell === "string" && WRITTEN_MESSAGES.test(cell);
  const turns = isWritten ? decodeCell(cell) : cell;
  if (isWritten && turns === cell)
    throw new InputError(`${column} begins as a list of chat messages, but is cut short or damaged.`);
  const isTurn = (turn: unknown): boolean => isObject(turn) && TURN_KEYS.some((key) => key in turn);
  if (!Array.isArray(turns) || !turns.some(isTurn)) return undefined;
  return turns.map((turn, index) => messageOf(turn, `${column}[${index}]`));
}

/** Parts a conversation into the assistant's closing turns, as one text, and all that comes before. */
export function splitAtReply(messages: readonly Message[]): { prompt: Message[]; reply: string } {
  const end = messages.findLastIndex(({ role }) => role !== "assistant") + 1;
  const closing = messages.slice(end).map(({ content }) => content);
  return { prompt: messages.slice(0, end), reply: closing.join("\n\n") };
}
