/** An export's launch scripts. Names reach them only as quoted words. */

export interface Launch {
  /** Within the export. */
  folder: string;
  /** 0 for an evaluation. */
  steps: number;
}

function shellWord(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/** `top` leads from the script's folder to the export's. A finished stage returns at once, so scripts can share them. */
export function launchScript(title: string, launches: Launch[], top: string): string {
  return [
    "#!/usr/bin/env bash",
    "# Arguments go to verl as Hydra overrides. Run it again to resume.",
    "set -euo pipefail",
    `cd "$(dirname "$0")/${top}"`,
    `printf '%s\\n' ${shellWord(title)}`,
    ...launches.map(({ folder, steps }) => `bash stage.sh ${shellWord(folder)} ${steps} "$@"`),
    "",
  ].join("\n");
}
