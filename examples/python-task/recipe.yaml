plugins: [letter_count.py]
configs:
  letter-count: { task: mine/letter-count, rows: { train: 1000, test: 100 } }
