/** The NVIDIA GPUs of this machine, as the driver's own tool reports them. */
import { execFile } from "node:child_process";
import { promisify } from "node:util";

export interface Gpus {
  /** As `CUDA_VISIBLE_DEVICES` names them. */
  names: string[];
  /** Whether the driver answered. Without it, `names` is only what the variable claims. */
  confirmed: boolean;
  /** The newest CUDA that the driver runs, such as `12.4`. */
  cuda?: string;
  /** The compute capability of the oldest, such as 7.5. Drivers before 510 do not say. */
  capability?: number;
  /** The free memory of the fullest. */
  freeGibibytes?: number;
}

export const NO_GPUS: Gpus = { names: [], confirmed: false };

async function askDriver(...flags: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)("nvidia-smi", flags).catch(() => ({ stdout: "" }));
  return stdout;
}

/** CUDA reads the list up to its first entry that is no GPU, such as -1 or Slurm's NoDevFiles. */
function namesIn(list: string): string[] {
  const entries = list.split(",").map((entry) => entry.trim());
  const end = entries.findIndex((entry) => !/^(\d+$|GPU-|MIG-)/.test(entry));
  return end < 0 ? entries : entries.slice(0, end);
}

export async function visibleGpus(): Promise<Gpus> {
  const listing = await askDriver("--query-gpu=index,uuid,memory.free", "--format=csv,noheader,nounits");
  const cards = [...listing.matchAll(/^(\d+), (\S+), (.*)$/gm)].map(([, index, uuid, mebibytes]) => ({
    index: index!,
    uuid: uuid!,
    free: Number(mebibytes) / 1024,
  }));
  const named = process.env.CUDA_VISIBLE_DEVICES;
  const names = named === undefined ? cards.map(({ index }) => index) : namesIn(named);
  if (cards.length === 0 || names.length === 0) return { names, confirmed: false };
  const visible = cards.filter(({ index, uuid }) => names.includes(index) || names.includes(uuid));
  const free = visible.map((card) => card.free).filter(Number.isFinite);
  const capabilities = (await askDriver("--query-gpu=compute_cap", "--format=csv,noheader")).split("\n");
  const known = visible.map(({ index }) => Number(capabilities[Number(index)])).filter((each) => each > 0);
  return {
    names,
    confirmed: true,
    cuda: /CUDA (?:UMD )?Version\s*: (\d+\.\d+)/.exec(await askDriver())?.[1],
    capability: known.length > 0 ? Math.min(...known) : undefined,
    freeGibibytes: free.length > 0 ? Math.min(...free) : undefined,
  };
}
