import { InputError } from "@crosstrain/core";

type Message = Readonly<{ role?: unknown; content?: unknown; text?: unknown }>;

function isMessage(value: unknown): value is Message {
  return typeof value === "object" && value !== null && ("content" in value || "role" in value);
}

/**
 * Plain text, or what one side last says in a list of chat messages; nothing if it says nothing. A message with no
 * role is taken for that side's. `what` names the value in the message of an `InputError`.
 */
export function lastMessageText(value: unknown, role: string, what: string): string | undefined {
  if (typeof value === "string") return value;
  const messages: unknown[] = Array.isArray(value) ? value : [value];
  if (!messages.every(isMessage))
    throw new InputError(`The ${what} is neither text nor a list of chat messages.`);
  const content =
    messages.findLast(
      (message) =>
        String(message.role ?? role)
          .trim()
          .toLowerCase() === role,
    )?.content ?? undefined;
  if (content === undefined || typeof content === "string") return content;
  if (!Array.isArray(content)) throw new InputError(`The ${what} has a message whose content is not text.`);
  // Parts of other kinds, such as images and reasoning, are not what was said.
  return content.map((part) => ((part?.type ?? "text") === "text" ? (part?.text ?? "") : "")).join("");
}
