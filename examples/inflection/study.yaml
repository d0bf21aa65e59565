name: occitan
model: small-gpt
target:
  name: occitan
  train: french--occitan/occitan-train-low
  validation: french--occitan/occitan-dev
  test: french--occitan/occitan-test
auxiliaries:
  - { name: french, file: french--occitan/french-train-high }
  - { name: spanish, file: spanish--occitan/spanish-train-high }
  - { name: turkish, file: turkish--crimean-tatar/turkish-train-high }
shares: [0.8]
defaults:
  sft: { steps: 1000 }
  source:
    url: https://raw.githubusercontent.com/sigmorphon/2019/8e6abdb405492cf2f92ad93adbe37e9a2d3afc2d/task1
    header: [lemma, form, tags]
    prompt: "{source} {tags}: {lemma}"
    columns: { answer: form }
