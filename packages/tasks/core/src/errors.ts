/** The caller's fault, such as a bad file, flag or ground truth. The command prints the message and exits 2. */
export class InputError extends Error {
  override name = "InputError";
}

/** Sound input, but the work failed for a reason that the message explains. The command exits 1. */
export class FailureError extends Error {
  override name = "FailureError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Someone else's text, made safe and short enough to stand in a message. */
export function quote(text: string, limit = 60): string {
  return JSON.stringify(text.length > limit ? `${text.slice(0, limit)}…` : text);
}
