function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** Items per CPU-second: the median of five rounds after a warm-up. `round` returns how many items it did. */
export function perCpuSecond(round: () => number): number {
  round();
  const rates = Array.from({ length: 5 }, () => {
    const start = cpuSeconds();
    const items = round();
    return items / (cpuSeconds() - start);
  });
  return rates.sort((a, b) => a - b)[2]!;
}

export function showFigure(name: string, value: number, unit: string, target?: string): void {
  const figure = value.toLocaleString("en-US", { maximumSignificantDigits: 3 });
  console.log(`  ${name.padEnd(52)}${figure.padStart(11)} ${unit}${target ? `  (target: ${target})` : ""}`);
}
