name: occitan-mix
model: small-gpt
target:
  name: occitan
  train: french--occitan/occitan-train-low
  validation: french--occitan/occitan-dev
  test: french--occitan/occitan-test
candidates:
  - { name: asturian, file: asturian--occitan/asturian-train-high }
  - { name: french, file: french--occitan/french-train-high }
  - { name: spanish, file: spanish--occitan/spanish-train-high }
  - { name: italian, file: italian--friulian/italian-train-high }
  - { name: german, file: german--middle-high-german/german-train-high }
  - { name: hungarian, file: hungarian--livonian/hungarian-train-high }
  - { name: bashkir, file: bashkir--crimean-tatar/bashkir-train-high }
  - { name: turkish, file: turkish--crimean-tatar/turkish-train-high }
  - { name: uzbek, file: uzbek--crimean-tatar/uzbek-train-high }
budget: { searchRuns: 32, seeds: 8 }
defaults:
  sft: { steps: 1000 }
  source:
    url: https://raw.githubusercontent.com/sigmorphon/2019/8e6abdb405492cf2f92ad93adbe37e9a2d3afc2d/task1
    header: [lemma, form, tags]
    prompt: "{source} {tags}: {lemma}"
    columns: { answer: form }
