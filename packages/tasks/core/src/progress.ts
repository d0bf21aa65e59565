/** How far a long job has come. Libraries report it; the command draws it. */
export interface Progress {
  label: string;
  done: number;
  total: number;
}

export type OnProgress = (progress: Progress) => void;
