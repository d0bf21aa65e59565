name: letter-count
question: Does counting in short words help a small model to count in longer ones?
model: small-gpt
plugins: [letter_count.py]
target: { name: long, task: mine/letter-count, level: hard }
auxiliaries: [{ name: short, task: mine/letter-count, level: easy }]
shares: [0.25]
seeds: 3
