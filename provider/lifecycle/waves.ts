/** Until this many steps have overlapped, the run is too small or too serial for a wait to pay. */
const OVERLAPS_BEFORE_WAVES = 24;
/** A wave leaves when no step has joined it for this long, */
const QUIET_MS = 25;
/** or when its first step has waited this long, */
const LONGEST_MS = 500;
/** or when it is full, which it is at this size at the latest. */
const LARGEST = 40;
/** The engine sends no more steps at once than its `--parallel`. A wave of this share leaves it room to fill the next. */
const SHARE = 0.5;
/** A lull can be taken for that limit. So each full wave lets the next be a little larger, until the engine shows more. */
const GROWTH = 1.01;

/**
 * The engine hands a large stack over one step at a time, each a few milliseconds after the last, so that no two would
 * share a request. Steps that start together share their lists, their append and their confirming read. A step waits
 * before its first read, so what it reads is as fresh at its write as it would have been alone.
 */
export class Waves {
  private underWay = 0;
  private mostUnderWay = 0;
  private overlaps = 0;
  private size = LARGEST;
  private gathering: { readonly starts: (() => void)[]; readonly quiet: NodeJS.Timeout; leave(): void } | undefined;

  async join<T>(step: () => Promise<T>): Promise<T> {
    if (this.underWay++ > 0) this.overlaps++;
    // Whatever was taken for the engine's limit was not.
    if (this.underWay > this.mostUnderWay) [this.mostUnderWay, this.size] = [this.underWay, LARGEST];
    try {
      if (this.overlaps > OVERLAPS_BEFORE_WAVES) await this.nextWave();
      return await step();
    } finally {
      this.underWay--;
    }
  }

  private nextWave(): Promise<void> {
    const wave = (this.gathering ??= this.gather());
    return new Promise((start) => {
      if (wave.starts.push(start) < Math.round(this.size)) return void wave.quiet.refresh();
      this.size = Math.min(this.size * GROWTH, LARGEST);
      wave.leave();
    });
  }

  private gather(): NonNullable<Waves["gathering"]> {
    const starts: (() => void)[] = [];
    const leave = (): void => {
      clearTimeout(quiet);
      clearTimeout(longest);
      this.gathering = undefined;
      for (const start of starts) start();
    };
    const stalled = (): void => {
      // Most likely the engine waits for these very steps.
      if (this.underWay === this.mostUnderWay) this.size = Math.min(this.underWay * SHARE, LARGEST);
      leave();
    };
    const [quiet, longest] = [setTimeout(stalled, QUIET_MS), setTimeout(leave, LONGEST_MS)];
    return { starts, quiet, leave };
  }
}
