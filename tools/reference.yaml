# The sentences of docs/reference.md. reference.ts checks them against the schemas, and adds the schemas' defaults.
A study:
  about: The keys of [a study file](studies.md). The short form writes `bases`, `stages`, `conditions` and `evaluations` for you.
  keys:
    name, question: Name the output folder, by default after the file, and head the report.
    version: Of the file's format, which is 1.
    tasks: Data files and generated tasks, by name.
    data: A recipe, a dataset folder, or one of our recipes by name. Its configs are tasks too.
    plugins, requirements: "[Plug-ins](rewards.md#tasks-of-your-own), and the Python packages that they import."
    seeds: Seeds of every condition. The short form, `budget` and `smallestEffect` [add more](studies.md#seeds).
    budget: The most `seeds` and `hours`. Hours are the sum of all stages' time, and the first seeds always run.
    smallestEffect: The least difference that matters, such as 0.05 for five points. It allows the verdict `negligible`.
    rareCollapses: Ignored, since every verdict allows for collapses.
    outcome: "[What is compared](studies.md#outcomes): `accuracy`, `loss`, `pass@8`, `area` or `{ stepsTo, metric }`."
    checkpoint: "[Which weights](studies.md#the-short-form) a condition's last stage keeps: `best`, the default, or `last`."
    guards: Evaluations that must not fall, each a name or `{ evaluation, tolerance }`. The tolerance is 0.05 by default.
    defaults: Keys for every stage of a kind, under `evaluate` for every evaluation, and under `source` for every data file. Groups such as `optimizer` merge key by key.
    bases, stages: Stages that begin a condition, and stages that go on from the one before. Each has a `kind`.
    conditions: Each is a list of a base and then any stages, or `{ stages, description }`.
    evaluations: Held-out problems and a way to decode. Every condition is measured on each.
    comparisons: A list of `{ treatment, control }`, perhaps with a `name`, `evaluation`, `outcome` and `smallestEffect`. By default each condition stands against the first, on the first evaluation.
    paper: "Published accuracies to show: `{ condition: { evaluation: 0.913 } }`."
    figures: "Bar charts: `[{ title, bars: [{ group, series, condition, evaluation }] }]`."
    device, jobs, wandb: Defaults for [the flags](#study) of those names.
    slurm: The [resources](#slurm) of a cluster's jobs.

The short form:
  about: These keys join those above. `data` is by default the `paper` recipe.
  extends: A study
  keys:
    model: "`small-gpt`, a Hugging Face id or folder, or the keys of any base."
    target: "A task, or a list such as `[a, { name: b, weight: 2 }]`. Weights set the training mix and the mean that decides. All must have one metric."
    auxiliaries: A list of tasks.
    shares: The auxiliary's shares of the training rows. Without them it is mixed in equal shares, trained first, and trained last.
    guards: "Tasks that must not fall below the control: `[a, { name: b, tolerance: 0.02 }]`. A tight tolerance needs many problems."
    method: "The kind of stage: by default `sft` for `small-gpt`, and `reinforce` after `pretrain`. For a language model it is `grpo`, or `sft` where the target is a file with no `reward` and there is no `defaults.grpo`."
    filler: Adds conditions with random strings to copy in the auxiliary's place. It is on for `sft` of `small-gpt`.

A search for a mix:
  about: These keys join the short form's, in a file for [`crosstrain mix`](mixing.md).
  keys:
    budget: "`searchRuns` is by default 3 a source and at least 10, or with `hours` 10 a source. `seeds` is the most that the confirmation takes. Its verdict needs eight, or more with guards."
    maxEpochs: Caps each share by its source's size. The target alone is exempt. A small GPT's rows are estimated from equal shares, since its step counts tokens.
    proxy: A cheaper model for the search, or `{ model, method, defaults, command }`. One of another kind inherits only `defaults.source`.
    filler: Only `false`. To measure filler, list it as a candidate.

A data file:
  about: The keys of [your own rows](data.md), in a study or a recipe. In the short form they also take a `name`.
  keys:
    file: A path or an address, or a list of them. A folder is read as a dataset's repository.
    train, validation, test: The same, for each split. `{source}` in a path is the source's name.
    url: The address that paths start from. Each file is downloaded once, so name a commit in it.
    sha256: Maps paths to hashes, which are then checked.
    folder: Takes the place of any download. Files may lie there under their bare names.
    hub, config: A dataset on the Hub. `HF_TOKEN` and `HF_ENDPOINT` are honoured.
    split: "One of its splits, or a map such as `{ train: train_sft, test: test_sft }`. By default those named train, validation and test."
    revision: A commit. A branch, by default `main`, is looked up once and remembered in the cache.
    columns: Your names for `messages`, `system`, `prompt`, `choices`, `reply`, `answer` or `text`. `prompt` and `choices` take a list.
    prompt: A template for the user's turn. `{column}` is a cell, `{source}` the source's name and `{{` a brace. It may not hold the answer.
    ignore: Columns to leave out.
    header: The column names of a table that has none.
    delimiter: One character or `tab`. By default the one that fits.
    encoding: Of text that is not UTF-8 or UTF-16, by its WHATWG name. Excel's plain CSV is mostly `windows-1252`.
    scorer: Overrules [the choice](data.md#scorers) of `exact`, `number`, `choice`, `math` or `none`.
    reward: "[A Python function](data.md#your-own-reward), as `module:function`. Not in a recipe."
    horizon: "[Cuts](recipes.md#horizons) its train rows after so many `steps` or `tokens`, or `through` a text."

A generated task:
  about: The keys of a task whose rows a study generates.
  keys:
    task, name: Its id, and a name that tells two uses of it apart.
    level, difficulty: "`easy` or `hard`, or [a difficulty level](recipes.md#difficulty)."
    settings: Changes to the level's [settings](tasks.md). A range is `[lowest, highest]` or one number.
    rows: By default 2,000 for `train`, and 200 each for `validation` and `test`.
    horizon: "[Cuts](recipes.md#horizons) its train rows after so many `steps` or `tokens`, or `through` a text."

An evaluation:
  about: From `maxNewTokens` on, these are a language model's keys. The small GPT takes those of [its spec](models.md#the-spec).
  keys:
    config, description: One task, and a sentence for the report.
    metric: "`accuracy`, or `loss`, which is the default where there is no scorer."
    split: Or `test`. Checkpoints are chosen on validation problems, so those flatter every condition a little.
    level, difficulty: "`easy` or `hard`; or a difficulty level, or `[lowest, highest]` for one evaluation of each."
    problems: The first so many of each level. By default all.
    temperature, samples: Temperature 0 is greedy.
    maxNewTokens: Where a rollout is cut off.
    lenient, strict, terminationBonus: "[Scoring options](rewards.md#scoring)."
    precision, batch: As in training, and the rollouts that are sampled at once.
    solutionLosses: Also writes each token's loss on the solutions.

The small GPT's stages:
  about: The keys of the bases `small-gpt` and `pretrain`, and of `sft` and `reinforce` after them. Any other key goes to [the spec](models.md#the-spec), whose defaults hold after `pretrain`.
  keys:
    train: A task, a list in equal shares, or tasks with weights.
    corpus: "`pretrain`: the dataset's config of search traces."
    validate, validationProblems: The tasks of the learning curve, by default those of `train`, and their rows of each level.
    steps: The second is that of `reinforce`.
    batchTokens: Tokens in a supervised step.
    samples, validateEvery: "`reinforce`: rollouts for each prompt, and steps between validations."
    model: "`small-gpt`: `layers` (3), `width` (64), `heads` (4) and `context` (512)."
    wording: "`small-gpt`: more sources to fit the vocabulary to. The short form names all."
    adaptive: "`reinforce`: tasks whose [difficulty adapts](rewards.md#difficulty-that-adapts), or `true`."

A model or an endpoint:
  about: The keys of the bases `model` and `endpoint`. From `url` on, they are an endpoint's.
  keys:
    model: A Hugging Face id or a folder, or the name that the endpoint serves. A gated model needs `HF_TOKEN`.
    revision: By default the newest, which is pinned at the first run.
    url, apiKeyVariable: An OpenAI-compatible server, and the variable that holds its key.
    request: More fields to send, where `null` leaves one out. A `seed`, or another `temperature` or `max_tokens` than the evaluation's, is refused.
    concurrency, retries, timeoutSeconds: Timeouts and passing errors, such as 503, are retried.
    rateLimitSeconds: How long a 429 is retried.

A language model's sft:
  about: Supervised fine-tuning of [a LoRA adapter](models.md#language-models).
  keys:
    train: A task, a list in equal shares, or tasks with weights.
    steps, prompts: Updates, and rows in each.
    learningRate: Constant, so that two half stages equal a whole one.
    loraRank, loraAlpha: On every linear layer.
    validate: Tasks whose validation rows give curves of loss and greedy accuracy.
    validationProblems, validateEvery: By default 200, and a tenth of `steps`.
    checkpoint: "[Which weights to keep](models.md#checkpoint-selection): `last`, `best` or `best-loss`."
    maxNewTokens: Of validation's replies. By default the longest solution, and 16.
    precision: Or `float32`, `bfloat16`.
    microBatch: Sequences in a pass; for `sft` on a CPU, 256 tokens for each. Lower it after a lack of memory, and the stage resumes.
    checkpointSteps: Steps between checkpoints.

A language model's grpo:
  about: It takes the keys of `sft` too. The rank, the samples and the KL weight are the paper's.
  extends: A language model's sft
  keys:
    samples, temperature, maxNewTokens: Of each prompt's rollouts.
    learningRate, kl: The second weighs the KL term.
    loss: Or `sequence-mean`.
    lenient, strict, terminationBonus: "[Scoring options](rewards.md#scoring)."
    adaptive: Tasks whose [difficulty adapts](rewards.md#difficulty-that-adapts), or `true`.
    vllm, vllmMemoryShare: Needs `trl[vllm]`, `peft` and `quickjs-ng` in your `--python`. TRL reweights vLLM's tokens, so it is part of the stage's id.

Your own trainer:
  about: The short form's keys for [your own programs](studies.md#your-own-trainer). From `run` on, they stand under `command`.
  keys:
    scores: The evaluations that decide. Each is a `name`, or `{ validation, test }`, perhaps with a `weight` and `minimize`.
    guards: Each is a `name` or `evaluation`, perhaps with a `tolerance` and `minimize`.
    run, evaluate: The commands that train and measure. Give a list where arguments need quoting.
    rows: In each run's training file, with repeats. At most 5,000,000.
    layout: "`messages` writes chats in place of `prompt` and `completion`."
    files, evaluateFiles: Whatever else each command reads, such as imported modules.

Your own trainer, in the long form:
  about: The keys of the base `own-trainer`, the stage `command`, and their evaluations.
  extends: Your own trainer
  keys:
    model: "The base: what `{model}` is at first."
    train: "The stage: a task, a list in equal shares, or tasks with weights."
    heldOut: The sources of `{validation}` and `{test}`.
    reported, minimize, description: "An evaluation: its name in your program's scores, whether lower is better, and a sentence for the report."
    split, config: A validation and a test evaluation are of one task where they share a `config`.

Slurm:
  about: The keys under a study's `slurm`. None is part of a stage's id.
  keys:
    partition, account, qos, constraint, memory: As in `sbatch`. Memory needs a unit.
    time: Minutes, or `[days-]hours:minutes:seconds`.
    gpus: On each node, with a training process on each, such as `2` or `h100:4`. With the device `cuda`, the default is one or `--ranks`. Evaluations and downloads take one, unless `kinds` says otherwise.
    cpus: Shared by a stage's processes. By default 2 a process, or `--threads`.
    nodes: For `--launcher`. By default 1.
    restarts: Of a job that is cut short. By default 20.
    options: More long options of `sbatch`, such as `--mail-type=FAIL`.
    kinds, stages: These keys for a kind of stage, or for a named one, which goes first.

A recipe:
  about: The keys of [a recipe](recipes.md).
  keys:
    configs: Each becomes a folder of splits.
    version: Of the file's format, which is 1.
    seed: It changes which problems are drawn, never a problem's split.
    formats: Also `jsonl` and `csv`.
    shardRows: The most rows in a file.
    exclude: A list of `{ task, files, options }`, which are benchmarks to keep out of train and validation. The options are an import's `columns`, `target`, `budget`, `unit` and `encoding`.
    inputs: The `folder`, `url` and `sha256` of all named files. Imports are downloaded only if they are pinned.
    plugins, requirements: "[Plug-ins](rewards.md#tasks-of-your-own), and the Python packages that they import."

A recipe's config:
  about: A config is [a data file](#a-data-file), or its leading key is one of the first five.
  keys:
    task: Generated problems. Two views of a family hold the same ones.
    corpus: Pretraining documents, interleaved. Each entry has a `source`, its `rows` of train, validation and test, and perhaps a `level`, `difficulty` and `settings`.
    mix: Other configs with weights. Their first rows are evenly interleaved, since TRL and verl cannot weight inputs.
    import: The task that [labels other people's problems](recipes.md#importing-problems).
    dataset, config: Another dataset's folder, and its config to copy.
    rows: The counts of `train`, `validation` and `test`.
    level, difficulty, settings: As for [a generated task](#a-generated-task). An import keeps only the rows of its `level`.
    repeat: A mix reads files in shuffled epochs.
    files: An import's files for `train`, `validation` and `test`.
    options: An import's `columns`, `target`, `budget`, `unit` and `encoding`, as [its flags](#import).
    credit: Whose data an import or a data file is, for the card.
    horizon: "[Cuts](recipes.md#horizons) train rows after so many `steps` or `tokens`, or `through` a text. A corpus takes it in each entry, and a mix from its members."
