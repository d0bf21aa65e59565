export { HeldOutIndex, type Leak } from "./held-out-index.ts";
export { type Conversation, conversationOf } from "./conversation.ts";
