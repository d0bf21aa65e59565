/** Numbers in messages and pages, the same in every locale. */

export function whole(value: number): string {
  return Math.round(value).toLocaleString("en-US");
}

export function counted(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}
