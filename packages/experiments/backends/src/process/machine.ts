import { availableParallelism, freemem } from "node:os";
import {
  type EnvironmentName,
  hostInterpreter,
  pythonEnvironment,
  type PythonEnvironment,
  refuseOldDriver,
} from "@crosstrain/environments";
import { type Gpus, NO_GPUS, visibleGpus } from "./machine-gpus.ts";

export const STUDY_DEVICES = ["auto", "cpu", "cuda"] as const;
export type StudyDevice = (typeof STUDY_DEVICES)[number];

/** How a study runs. None of it is part of a stage's id, so a study can resume with other values. */
export interface MachineOptions {
  /** Default: the study file's, or else `auto`. */
  device?: StudyDevice;
  /** Stages to run side by side. Default: the study file's, or else one a GPU, several for the small GPT, and on a CPU 1, or one a core for `small-gpt`. */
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

/** What the work asks of a machine. */
export interface Workload {
  /** Every model is the small GPT, so that several stages fit on one GPU. */
  smallModels?: boolean;
  /** Its steps are too small to share among threads, so a CPU does better with a stage on each core. */
  smallSteps?: boolean;
}

export interface Machine {
  /** `auto` becomes `cuda` where the driver shows a GPU, so that a stage which cannot use it stops. */
  device: StudyDevice;
  jobs: number;
  threads: number;
  ranks: number;
  /** How many the driver shows. Absent where it shows none, or was not asked. */
  gpus?: number;
  launcher?: string;
  /** The first call for a name may install it. */
  python(name: EnvironmentName): Promise<PythonEnvironment>;
  /** Variables that give one of the side-by-side stages its threads and its GPUs. */
  variables(slot: number): Record<string, string>;
}

/** A stage of the small GPT leaves a card mostly idle. `check-gpu.sh` measures the best number for yours. */
const SMALL_STAGES_A_GPU = 4;
/** What such a stage is allowed of a card's memory, and of the cores: one feeds the GPU while another scores. */
const SMALL_STAGE_GIBIBYTES = 8;
const SMALL_STAGE_CORES = 2;

const CPU_STAGE_BYTES = 2 ** 30;

function jobsOnCores(threads: number): number {
  // macOS counts its file cache as taken, so two are allowed whatever it says.
  const room = Math.max(2, freemem() / CPU_STAGE_BYTES);
  return Math.max(1, Math.floor(Math.min(availableParallelism() / threads, room)));
}

function defaultJobs({ names, confirmed, freeGibibytes = 0 }: Gpus, ranks: number, small: boolean): number {
  const places = confirmed ? Math.max(1, Math.floor(names.length / ranks)) : 1;
  // NCCL's ranks would wait on each other's turns of a shared card.
  if (!confirmed || !small || ranks > 1) return places;
  const sharing = Math.min(
    SMALL_STAGES_A_GPU,
    freeGibibytes / SMALL_STAGE_GIBIBYTES,
    availableParallelism() / (SMALL_STAGE_CORES * places),
  );
  return places * Math.max(1, Math.floor(sharing));
}

/** Stages get GPUs of their own while there are enough, and share them in turn after that. */
function gpusOfSlot(gpus: string[], slot: number, ranks: number): string[] {
  const first = (slot % Math.max(1, Math.floor(gpus.length / ranks))) * ranks;
  return gpus.slice(first, first + ranks);
}

export async function openMachine(
  { device = "auto", ranks = 1, launcher, ...options }: MachineOptions,
  onNotice: (message: string) => void,
  { smallModels = false, smallSteps = false }: Workload = {},
): Promise<Machine> {
  const gpus = device === "cpu" || launcher ? NO_GPUS : await visibleGpus();
  const askedThreads =
    options.threads ?? (Number.parseInt(process.env.OMP_NUM_THREADS ?? "", 10) || undefined);
  const fillsCores = smallSteps && !gpus.confirmed && !launcher && ranks === 1;
  const jobs =
    options.jobs ?? (fillsCores ? jobsOnCores(askedThreads ?? 1) : defaultJobs(gpus, ranks, smallModels));
  const threads = askedThreads ?? Math.max(1, Math.floor(availableParallelism() / (jobs * ranks)));
  const python = options.python ?? process.env.CROSSTRAIN_PYTHON;
  const open = async (name: EnvironmentName): Promise<PythonEnvironment> => {
    if (gpus.cuda && !python && !(await hostInterpreter(name)))
      await refuseOldDriver(name, gpus.cuda, gpus.capability);
    return pythonEnvironment(name, { python, onNotice });
  };
  const environments = new Map<EnvironmentName, Promise<PythonEnvironment>>();
  return {
    device: gpus.confirmed ? "cuda" : device,
    jobs,
    threads,
    ranks,
    ...(gpus.confirmed && { gpus: gpus.names.length }),
    launcher,
    python(name) {
      if (!environments.has(name)) environments.set(name, open(name));
      return environments.get(name)!;
    },
    variables: (slot) => ({
      OMP_NUM_THREADS: String(threads),
      // Even for a lone stage: TRL refuses a process that sees more GPUs than it was started for.
      ...(gpus.names.length > 0 && { CUDA_VISIBLE_DEVICES: gpusOfSlot(gpus.names, slot, ranks).join(",") }),
    }),
  };
}
