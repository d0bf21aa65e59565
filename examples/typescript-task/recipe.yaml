plugins: [digit-sum.ts]
configs:
  digit-sum: { task: mine/digit-sum, rows: { train: 1000, test: 100 } }
