/** For the probes that decide the rating. They normally take a few milliseconds, and a timeout costs a prompt. */
const RATING_TIMEOUT_MS = 1000;
/** For the probes that only measure. */
const COUNTING_TIMEOUT_MS = 150;
/** The part of the timeout that only required checks may use. */
const RESERVED_FRACTION = 0.75;
/** A longer gap between two readings of the clock was spent on other work, such as another thread's analysis. */
const MAX_CHARGED_GAP_MS = 20;

/** Monotonic like `performance.now`, whose first use costs start-up time. */
function getMonotonicMs(): number {
  return process.uptime() * 1000;
}

/** The time that all probes of one action share. Time in which the event loop is blocked is not charged. */
export class ProbeBudget {
  readonly ended: Promise<undefined>;
  private remainingMs: number;
  private readonly reservedMs: number;
  private lastReadingMs = getMonotonicMs();
  private readonly countingTimeoutMs: number;
  private readonly timer: NodeJS.Timeout;
  private resolveEnded: (value: undefined) => void = () => {};

  /** `timeoutMs` replaces the timeouts of both phases. */
  constructor(timeoutMs?: number) {
    this.remainingMs = timeoutMs ?? RATING_TIMEOUT_MS;
    this.reservedMs = this.remainingMs * RESERVED_FRACTION;
    this.countingTimeoutMs = timeoutMs ?? COUNTING_TIMEOUT_MS;
    this.timer = setInterval(() => this.chargeTime() && this.end(), MAX_CHARGED_GAP_MS / 2);
    this.ended = new Promise((resolve) => {
      this.resolveEnded = resolve;
    });
  }

  get isExhausted(): boolean {
    return this.chargeTime();
  }

  /** Whether a check that may be left incomplete can continue. */
  get hasSpareTime(): boolean {
    return !this.isExhausted && this.remainingMs > this.reservedMs;
  }

  /** Ends the rating phase and applies the counting timeout. */
  startCounting(): void {
    this.chargeTime();
    this.remainingMs = Math.min(this.remainingMs, this.countingTimeoutMs);
  }

  /** The result of `work`, or `undefined` on timeout. */
  async runWithTimeout<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    return this.isExhausted ? undefined : Promise.race([work(), this.ended]);
  }

  end(): void {
    this.remainingMs = 0;
    clearInterval(this.timer);
    this.resolveEnded(undefined);
  }

  /** Returns whether the budget is exhausted. */
  private chargeTime(): boolean {
    const readingMs = getMonotonicMs();
    this.remainingMs -= Math.min(readingMs - this.lastReadingMs, MAX_CHARGED_GAP_MS);
    this.lastReadingMs = readingMs;
    return this.remainingMs <= 0;
  }
}
