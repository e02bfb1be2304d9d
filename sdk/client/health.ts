import { setTimeout as sleep } from "node:timers/promises";
import type { Code, LaserDataError } from "../../provider/findings";
import { failedWith, type Iggy } from "../../provider/iggy";
import { topicPath } from "../../provider/iggy/paths";
import type { Source } from "../../provider/wire";

const PROBE_EVERY_MS = 500;
const BROKEN: readonly Code[] = ["deployment/unreachable", "deployment/untrusted", "deployment/login-failed"];

/** Tells a broken connection, on which `write` throws, from a failure to store, which never reaches the caller. */
export class Health {
  /** Why the connection is known to be broken. It clears by itself once the server answers. */
  broken: LaserDataError | undefined;
  private watching = false;
  private stopped = false;

  constructor(private readonly iggy: Iggy) {}

  /** To be called after a send has failed. */
  async examine(source: Source): Promise<void> {
    await this.probe(source);
    if (this.broken && !this.watching) void this.watch(source);
  }

  stop(): void {
    this.stopped = true;
  }

  private async probe(source: Source): Promise<void> {
    this.broken = await this.iggy.request({ method: "GET", path: topicPath(source), retry: false }).then(
      () => undefined,
      (error: unknown) => (BROKEN.some((code) => failedWith(error, code)) ? (error as LaserDataError) : undefined),
    );
  }

  private async watch(source: Source): Promise<void> {
    this.watching = true;
    while (this.broken && !this.stopped) {
      await sleep(PROBE_EVERY_MS, undefined, { ref: false });
      await this.probe(source);
    }
    this.watching = false;
  }
}
