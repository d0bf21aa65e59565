/** JSON in which tokens are a list, though Arrow hands them over as a typed array. */
export function toJson(value: unknown): string {
  if (value instanceof Uint16Array) return `[${value.join(",")}]`;
  const { tokens } = value as { tokens?: Uint16Array };
  return JSON.stringify(tokens ? { ...(value as object), tokens: Array.from(tokens) } : value);
}
