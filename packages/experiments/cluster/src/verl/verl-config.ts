/** One stage as a Hydra configuration on top of verl's own `ppo_trainer`. */
import type { Decoding, GrpoSettings, SamplingSettings } from "@crosstrain/study";

/** The launch scripts set it, so that an export works wherever it is copied. */
const EXPORT_FOLDER = "${oc.env:CROSSTRAIN_EXPORT}";

export const ROLLOUTS_FOLDER = "rollouts";
export const REWARDS_FOLDER = "rewards";

/** What the launch scripts have verl's merger write, within a training stage's folder. */
const MERGED_ADAPTER = "merged/lora_adapter";

/** As in our own runs. `check_stage.py` turns it on for a model that has no chat template, after its start token. */
const FALLBACK_CHAT_TEMPLATE = "{% for message in messages %}{{ message['content'] }}\n\n{% endfor %}";

/** Paths are within the export, and hold none of the user's text. */
export interface VerlRun {
  study: string;
  folder: string;
  model: string;
  seed: number;
  /** The folder of the training stage that it goes on from. */
  after?: string;
  /** For each source read from files, a `module:function` or a built-in scorer. */
  rewards: Record<string, string>;
  /** Where the study file's folder is, among the copies of the rewards' files. */
  rewardFolder: string;
  /** verl wants rows to train on and rows to validate on, though a stage does only one. */
  rowsFile: string;
  /** A bound, since verl refuses a longer prompt. */
  promptTokens: number;
  gpus: number;
  nodes: number;
}

const inExport = (path: string): string => `${EXPORT_FOLDER}/${path}`;

type Lora = Pick<GrpoSettings, "loraRank" | "loraAlpha">;
type Rollouts = Omit<SamplingSettings, "batch">;

function common(run: VerlRun, rollouts: Rollouts, lora: Lora | undefined) {
  const tokens = run.promptTokens + rollouts.maxNewTokens;
  return {
    hydra: { searchpath: ["pkg://verl.trainer.config"], run: { dir: inExport(`${run.folder}/hydra`) } },
    defaults: ["ppo_trainer", "_self_"],
    fallback_chat_template: FALLBACK_CHAT_TEMPLATE,
    algorithm: { adv_estimator: "grpo", use_kl_in_reward: false },
    data: {
      train_files: inExport(run.rowsFile),
      val_files: inExport(run.rowsFile),
      // The file is in training order, with the mix's weights built in.
      shuffle: false,
      seed: run.seed,
      max_prompt_length: run.promptTokens,
      max_response_length: rollouts.maxNewTokens,
    },
    reward: {
      custom_reward_function: {
        path: "pkg://crosstrain_rewards",
        name: "compute_mixed_score",
        reward_kwargs: {
          rewards: run.rewards,
          folder: inExport(run.rewardFolder),
          lenient: rollouts.lenient,
          strict: rollouts.strict,
          termination_bonus: rollouts.terminationBonus,
        },
      },
    },
    model: {
      path: run.model,
      ...(lora && { lora_rank: lora.loraRank, lora_alpha: lora.loraAlpha, target_modules: "all-linear" }),
      ...(run.after && { lora_adapter_path: inExport(`${run.after}/${MERGED_ADAPTER}`) }),
    },
    actor: { use_dynamic_bsz: true, ppo_max_token_len_per_gpu: Math.max(16_384, tokens) },
    rollout: { name: "vllm", load_format: "safetensors", tensor_model_parallel_size: 1, seed: run.seed },
    trainer: {
      project_name: run.study,
      experiment_name: run.folder.replace("/", "_"),
      logger: ["console"],
      n_gpus_per_node: run.gpus,
      nnodes: run.nodes,
      default_local_dir: inExport(`${run.folder}/checkpoints`),
      total_epochs: 1,
    },
  };
}

export function trainingConfig(run: VerlRun, settings: GrpoSettings): object {
  const { model, actor, rollout, ...config } = common(run, settings, settings);
  return {
    ...config,
    data: { ...config.data, train_batch_size: settings.prompts },
    actor_rollout_ref: {
      model,
      actor: {
        ...actor,
        // One update a step, as in our own runs.
        ppo_mini_batch_size: settings.prompts,
        use_kl_loss: settings.kl > 0,
        kl_loss_coef: settings.kl,
        kl_loss_type: "low_var_kl",
        loss_agg_mode: settings.loss === "token-mean" ? "token-mean" : "seq-mean-token-mean",
        optim: { lr: settings.learningRate, weight_decay: 0 },
      },
      rollout: { ...rollout, n: settings.samples, temperature: settings.temperature },
    },
    trainer: {
      ...config.trainer,
      total_training_steps: settings.steps,
      val_before_train: false,
      save_freq: settings.checkpointSteps,
      // With one, verl deletes the old checkpoint before it notes the new one, and a kill between loses both.
      max_actor_ckpt_to_keep: 2,
    },
  };
}

/** It trains nothing, but verl still checks that a batch of one prompt divides among the GPUs. */
export function evaluationConfig(
  run: VerlRun,
  { temperature, samples, ...rollouts }: Omit<Decoding, "options"> & Rollouts,
  lora: Lora | undefined,
): object {
  const { model, actor, rollout, ...config } = common(run, rollouts, lora);
  return {
    ...config,
    data: { ...config.data, train_batch_size: 1 },
    actor_rollout_ref: {
      model,
      actor: { ...actor, ppo_mini_batch_size: 1 },
      rollout: {
        ...rollout,
        n: run.gpus * run.nodes,
        val_kwargs: { n: samples, do_sample: temperature > 0, temperature },
      },
    },
    trainer: {
      ...config.trainer,
      val_only: true,
      validation_data_dir: inExport(`${run.folder}/${ROLLOUTS_FOLDER}`),
    },
  };
}
