import { CHANNEL, findMarkers, type Marker } from "./chat-markers.ts";
import type { Excerpt } from "./markup.ts";

/** What the model says to the user. Tool calls and replies inside it are blanked, so offsets hold. */
export interface Reply extends Excerpt {
  /** Where reasoning that never closes begins. */
  openReasoning?: number;
}

/** Where the text stands: in the reply, in a block, in another's message, or between two messages. */
type Place = "reply" | "reasoning" | "toolCall" | "toolReply" | "other" | "between";

/** What stands between a pair of tags that is only spoken of. Qwen's empty reasoning is no different. */
const NOTHING = /^\s*(?:\.\.\.|…|and)?\s*$/;

/** Follows a completion from marker to marker, and keeps the stretches that are the reply. */
class ReplyReader {
  private readonly stretches: [start: number, end: number][] = [];
  private place: Place = "reply";
  /** The marker that led to this place. */
  private entry: Marker | undefined;
  private afterToolReply: Place = "reply";
  /** Only a tool's reply gives the model another turn. */
  private hasToolReplied = false;
  private isFinalChannel = false;
  isOver = false;

  constructor(private readonly text: string) {}

  private move(place: Place, marker: Marker): void {
    if (this.place === "reply") this.stretches.push([this.entry?.end ?? 0, marker.start]);
    if (place === "reply") this.hasToolReplied = false;
    this.place = place;
    this.entry = marker;
  }

  /** The prompt may have opened the reasoning, so all that came before its end is reasoning. */
  private endReasoning(marker: Marker): void {
    this.move("reply", marker);
    this.stretches.length = 0;
    this.isFinalChannel = marker.pair === CHANNEL;
  }

  private leaveTurn(marker: Marker): void {
    this.hasToolReplied ||= marker.kind === "tool";
    this.move(marker.kind === "turnEnd" ? "between" : "other", marker);
  }

  private openToolReply(marker: Marker): void {
    // DeepSeek and Mistral go on after a tool's reply with no new head.
    this.afterToolReply = this.place === "other" ? "other" : "reply";
    this.hasToolReplied = true;
    this.move("toolReply", marker);
  }

  take(marker: Marker): void {
    const { kind } = marker;
    const closes = (kind === "toolEnd" || kind === "reasoningEnd") && marker.pair === this.entry?.pair;
    const leaves = kind === "turnEnd" || kind === "tool" || kind === "other";
    switch (this.place) {
      case "reasoning":
        if (closes) this.endReasoning(marker);
        else if (leaves && !marker.isWords) this.leaveTurn(marker);
        break;
      case "toolReply":
        if (closes) this.move(this.afterToolReply, marker);
        else if (kind === "turnEnd") this.leaveTurn(marker);
        break;
      case "other":
      case "between":
        if (leaves) this.leaveTurn(marker);
        else if (kind === "toolReply") this.openToolReply(marker);
        else if (kind === "model" && this.hasToolReplied) this.move("reply", marker);
        else if (kind === "model" || kind === "reasoning") this.isOver = !this.hasToolReplied;
        // The words were part of reasoning that the prompt had opened.
        else if (kind === "reasoningEnd" && this.entry!.isWords) this.endReasoning(marker);
        break;
      default:
        if (leaves) this.leaveTurn(marker);
        else if (kind === "reasoningEnd") this.endReasoning(marker);
        else if (kind === "toolReply") this.openToolReply(marker);
        else if (kind === "model") this.takeOwnHead(marker);
        else if (this.place === "toolCall" && closes) this.move("reply", marker);
        else if (this.place === "reply" && kind !== "toolEnd") this.move(kind, marker);
    }
  }

  /** A head of the model's may open the text, or gpt-oss's next channel. Elsewhere it begins another turn. */
  private takeOwnHead(marker: Marker): void {
    if (marker.pair) this.isOver = this.isFinalChannel;
    else this.isOver = this.place === "reply" && /\S/.test(this.text.slice(this.entry?.end, marker.start));
    this.move(this.isOver ? "between" : "reply", marker);
  }

  finish(): Reply {
    const { stretches, text, entry, place } = this;
    if (place === "reply") stretches.push([entry?.end ?? 0, text.length]);
    const start = stretches[0]?.[0] ?? 0;
    let reply = "";
    for (const [from, to] of stretches)
      reply += "\n".repeat(Math.max(0, from - start - reply.length)) + text.slice(from, to);
    return { text: reply, start, openReasoning: place === "reasoning" ? entry!.start : undefined };
  }
}

function isEmptyBlock(text: string, opener: Marker, next: Marker | undefined): boolean {
  if (opener.kind !== "reasoning" && opener.kind !== "toolCall") return false;
  if (!next?.kind.endsWith("End") || next.pair !== opener.pair || !next.pair) return false;
  return next.start - opener.end < 20 && NOTHING.test(text.slice(opener.end, next.start));
}

/** Leaves out reasoning, tool calls, tools' replies, and all that follows the end of the model's turn. */
export function findReply(completion: string): Reply {
  const markers = findMarkers(completion);
  if (markers.length === 0) return { text: completion, start: 0, openReasoning: undefined };
  const reader = new ReplyReader(completion);
  let nextAngle = -1;
  let isInAnswer = false;
  for (let i = 0; i < markers.length && !reader.isOver; i++) {
    const marker = markers[i]!;
    if (isEmptyBlock(completion, marker, markers[i + 1])) {
      i++;
      continue;
    }
    if (marker.isWords && marker.start > nextAngle) {
      // An answer of several lines may hold any word.
      nextAngle = completion.indexOf("<", marker.start);
      if (nextAngle < 0) nextAngle = completion.length;
      isInAnswer = completion.startsWith("</answer>", nextAngle);
    }
    if (!marker.isWords || !isInAnswer) reader.take(marker);
  }
  return reader.finish();
}
