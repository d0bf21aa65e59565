configs:
  chain-sum: { task: reasoning-gym/chain_sum, rows: { train: 1000, test: 100 } }
