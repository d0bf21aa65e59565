import { execFile } from "node:child_process";
import { availableParallelism } from "node:os";
import { promisify } from "node:util";
import { type EnvironmentName, pythonEnvironment, type PythonEnvironment } from "@crosstrain/environments";

export const STUDY_DEVICES = ["auto", "cpu", "cuda"] as const;
export type StudyDevice = (typeof STUDY_DEVICES)[number];

/** How a study runs. None of it is part of a stage's id, so a study can resume with other values. */
export interface MachineOptions {
  /** Default: the study file's, or else `auto`. */
  device?: StudyDevice;
  /** Stages to run side by side. Default: the study file's, or else 1. */
  jobs?: number;
  /** CPU threads of each process. Default: `OMP_NUM_THREADS`, or else an even share of the cores. */
  threads?: number;
  /** Processes of each training stage on this machine, one a GPU, through torchrun. Default 1. */
  ranks?: number;
  /** A shell command that stands for `python` in training stages, such as torchrun across machines. */
  launcher?: string;
  /** An interpreter to use as it is. Default: `CROSSTRAIN_PYTHON`, or else our locked environment. */
  python?: string;
}

export interface Machine {
  device: StudyDevice;
  jobs: number;
  threads: number;
  ranks: number;
  launcher?: string;
  /** The first call for a name may install it. */
  python(name: EnvironmentName): Promise<PythonEnvironment>;
  /** Variables that give one of the side-by-side stages its threads and its GPUs. */
  variables(slot: number): Record<string, string>;
}

async function visibleGpus(): Promise<string[]> {
  const named = process.env.CUDA_VISIBLE_DEVICES;
  if (named !== undefined) return named.split(",").filter((name) => name.trim() !== "");
  const listing = await promisify(execFile)("nvidia-smi", ["--list-gpus"]).catch(() => ({ stdout: "" }));
  return [...listing.stdout.matchAll(/^GPU \d+/gm)].map((_, index) => String(index));
}

/** Stages get GPUs of their own while there are enough, and share them in turn after that. */
function gpusOfSlot(gpus: string[], slot: number, ranks: number): string[] {
  const first = (slot % Math.max(1, Math.floor(gpus.length / ranks))) * ranks;
  return gpus.slice(first, first + ranks);
}

export async function openMachine(
  { device = "auto", jobs = 1, ranks = 1, launcher, ...options }: MachineOptions,
  onNotice: (message: string) => void,
): Promise<Machine> {
  const threads =
    options.threads ??
    (Number.parseInt(process.env.OMP_NUM_THREADS ?? "", 10) ||
      Math.max(1, Math.floor(availableParallelism() / (jobs * ranks))));
  const gpus = device !== "cpu" && jobs > 1 && !launcher ? await visibleGpus() : [];
  const environments = new Map<EnvironmentName, Promise<PythonEnvironment>>();
  return {
    device,
    jobs,
    threads,
    ranks,
    launcher,
    python(name) {
      if (!environments.has(name)) {
        environments.set(name, pythonEnvironment(name, { python: options.python, onNotice }));
      }
      return environments.get(name)!;
    },
    variables: (slot) => ({
      OMP_NUM_THREADS: String(threads),
      ...(gpus.length > 0 && { CUDA_VISIBLE_DEVICES: gpusOfSlot(gpus, slot, ranks).join(",") }),
    }),
  };
}
