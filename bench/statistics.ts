export interface BenchmarkRow {
  label: string;
  durationMs: number;
  /** The name and duration of what it is compared with. */
  baseline?: [name: string, ms: number];
  goal?: { text: string; met: boolean };
}

export function getPercentile(samples: readonly number[], fraction: number): number {
  return samples.toSorted((a, b) => a - b)[Math.floor((samples.length - 1) * fraction)] ?? Number.NaN;
}

export function getMedian(samples: readonly number[]): number {
  return getPercentile(samples, 0.5);
}

export function measureDuration(operation: () => unknown): number {
  const start = performance.now();
  operation();
  return performance.now() - start;
}

/** Interleaves the `measurements`, so that a load spike affects them equally. The first round is a warm-up. */
export async function measureMedians<Name extends string>(
  rounds: number,
  measurements: Record<Name, (round: number) => number | Promise<number>>,
): Promise<Record<Name, number>> {
  const names = Object.keys(measurements) as Name[];
  const samples = new Map(names.map((name) => [name, [] as number[]]));
  for (let round = 0; round <= rounds; round++) {
    for (const name of round % 2 ? names : names.toReversed()) {
      const ms = await measurements[name](round);
      if (round > 0) samples.get(name)?.push(ms);
    }
  }
  return Object.fromEntries([...samples].map(([name, times]) => [name, getMedian(times)])) as Record<Name, number>;
}

export function createRatioRow(
  label: string,
  durationMs: number,
  baseline: [string, number],
  limit: number,
): BenchmarkRow {
  return {
    label,
    durationMs,
    baseline,
    goal: { text: `ratio at most ${limit}`, met: durationMs <= baseline[1] * limit },
  };
}

export function formatRow({ label, durationMs, baseline, goal }: BenchmarkRow): string {
  const ms = (value: number): string => `${value.toFixed(Math.abs(value) < 10 ? 2 : 0)} ms`;
  const cells = [
    label,
    ms(durationMs),
    baseline ? `${baseline[0]} ${ms(baseline[1])}` : "",
    baseline ? (durationMs / baseline[1]).toFixed(2) : "",
    goal ? `${goal.text}: ${goal.met ? "met" : "MISSED"}` : "",
  ];
  return `| ${cells.join(" | ")} |`;
}
