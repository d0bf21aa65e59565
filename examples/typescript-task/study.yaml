name: digit-sum
question: Do greatest common divisors help a small model to add digits?
model: small-gpt
plugins: [digit-sum.ts]
target: { task: mine/digit-sum, level: hard }
auxiliaries: [{ task: omega/gcd, level: easy }]
shares: [0.25]
seeds: 3
