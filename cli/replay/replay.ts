import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { failure, finding, LaserDataError, type Code, type Finding } from "../../provider/findings";
import { recordsText, timeText } from "../../provider/flows/wording";
import { cancelled, failedWith, ifForbidden, partitionCount, partitionPages } from "../../provider/iggy";
import { rewritten, topicName, type Iggy, type Message } from "../../provider/iggy";
import type { Deployment } from "../../provider/registry";
import { REPLAYS_STREAM } from "../../provider/registry/replays";
import { sourceKey, type Source } from "../../provider/wire";
import { backlogOf, type Backlog } from "./backlog";
import { checkNoneReturns, checkNoOtherWay } from "./circle";
import { CopyIds, originOf } from "./copy-ids";
import { Ledger, ledgerTopic } from "./ledger";
import { addSpan, lengthOf, type Progress } from "./progress";
import { Stamper, type Copying } from "./stamps";
import { lastRecord, Target, type Sent } from "./target";
import { TIMING, Turn, TurnLost, type Timing } from "./turn";

export interface ReplayRequest extends Copying {
  readonly sinceMicros?: number;
  /** Follow until the source has been quiet for this long, which may be for ever. */
  readonly quietMs?: number;
  readonly progressStream?: string;
  /** Cancels a copy that has not caught up. One that follows copies what has come, and ends. */
  readonly stop?: AbortSignal;
  readonly timing?: Timing;
}

export interface Tally {
  copied: number;
  /** Records that the source held when this run began, and that needed no copy. */
  skipped: number;
  /** Records that retention removed before any run copied them. */
  expired: number;
  /** Known to be waiting. */
  left: number;
}

export interface Listener {
  warn(warning: Finding): void;
  state(state: "waiting" | "copying" | "following"): void;
}

const PARTITIONS_AT_ONCE = 4;
const ACCOUNT_EVERY_MS = 1000;
const FOLLOW_INTERVAL_MS = 250;
/** Failed passes in a row that a replay which does not follow gets over. */
const MOST_SETBACKS = 5;
const OUTAGES: readonly Code[] = ["deployment/unreachable", "deployment/unavailable", "deployment/outcome-unknown"];

const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);
const sum = (counts: readonly number[]): number => counts.reduce((a, b) => a + b, 0);
const endsKey = (ends: readonly (Message | undefined)[]): string =>
  ends.map((end) => `${end?.offset}@${end?.timestampMicros}`).join();

/** Lets every task end before it fails, since a send that is still under way belongs to this turn. */
async function each<T, R>(items: Iterable<T>, task: (item: T, failed: () => boolean) => Promise<R>): Promise<R[]> {
  const limit = pLimit(PARTITIONS_AT_ONCE);
  const errors: unknown[] = [];
  const guarded = async (item: T): Promise<R[]> => {
    try {
      return errors.length > 0 ? [] : [await task(item, () => errors.length > 0)];
    } catch (error) {
      errors.push(error);
      return [];
    }
  };
  const results = await Promise.all(Array.from(items, (item) => limit(guarded, item)));
  if (errors.length > 0) throw errors[0];
  return results.flat();
}

/** What one pass works with. */
interface Pass {
  readonly turn: Turn;
  readonly target: Target;
  readonly ids: CopyIds;
  /** Those that a replay in the other direction gives. */
  readonly reverse: CopyIds;
}

/** Copies a topic into another in passes. Each takes the turn, learns what the target holds, and sends the rest. */
export class Replay {
  readonly tally: Tally = { copied: 0, skipped: 0, expired: 0, left: 0 };
  private iggy!: Iggy;
  private ledger!: Ledger;
  private stamper!: Stamper;
  private timing = TIMING;
  private planned = false;
  /** The bytes that the target's size cap leaves for the source's backlog. */
  private room = Infinity;
  /** Where the source ended in the last pass that left nothing to copy. */
  private caughtUp: string | undefined;

  constructor(
    private readonly deployment: Deployment,
    private readonly request: ReplayRequest,
    private readonly listener: Listener,
  ) {}

  async run(): Promise<void> {
    await this.prepare();
    const { quietMs, stop } = this.request;
    let [setbacks, lastNews] = [0, performance.now()];
    for (;;) {
      const [last, began] = [stop?.aborted, performance.now()];
      try {
        if (this.caughtUp === undefined || last || this.caughtUp !== (await this.ends())) {
          await this.pass();
          lastNews = performance.now();
        }
        setbacks = 0;
        if (quietMs === undefined || last || began - lastNews >= quietMs) return;
        this.listener.state("following");
      } catch (error) {
        const outage = OUTAGES.some((code) => failedWith(error, code));
        const again = error instanceof TurnLost || failedWith(error, "dump/rewritten");
        const patient = quietMs !== undefined && !stop?.aborted;
        if (!(patient ? outage || again : again && setbacks < MOST_SETBACKS)) throw this.worded(error);
        if (setbacks++ === 0 && error instanceof LaserDataError && outage) {
          const message = `${error.findings[0]?.message} Still following.`;
          this.listener.warn(finding("replay/interrupted", "", message, "It goes on when the server answers."));
        }
      }
      await sleep(FOLLOW_INTERVAL_MS);
    }
  }

  private worded(error: unknown): unknown {
    if (!(error instanceof TurnLost)) return error;
    const message = `The progress could not be written to the ${topicName(this.ledger.topic)} in time.`;
    return failure("deployment/unavailable", "", message, "Run it again when the server answers promptly.");
  }

  private async prepare(): Promise<void> {
    const { deployment, request } = this;
    const { from, to, progressStream = REPLAYS_STREAM } = request;
    const refuse = (message: string): LaserDataError =>
      failure("replay/invalid", "", message, "Declare a new topic, and name it as the target.");
    if (sourceKey(from) === sourceKey(to)) {
      throw refuse(`The ${topicName(from)} cannot be copied into itself: every record would be there twice.`);
    }
    if (sourceKey(to) === sourceKey((await deployment.describe()).control)) {
      throw refuse(`The ${topicName(to)} is the control topic, where a record is a command.`);
    }
    const iggy = await deployment.iggy();
    // In a cluster, a node that trails the leader would hide the latest copies.
    const poll: Iggy["poll"] = (source, what, options) => iggy.poll(source, what, { ...options, linearizable: true });
    this.iggy = { ...iggy, poll };
    const clustered = (await iggy.cluster().catch(ifForbidden([]))).length > 1;
    this.timing = request.timing ?? { ...TIMING, clustered };
    await Promise.all([this.partitionsOf(from), this.partitionsOf(to)]);
    const warn: typeof this.listener.warn = (one) => this.listener.warn(one);
    if (request.sinceMicros === undefined) await checkNoOtherWay(this.iggy, progressStream, request, warn);
    this.room = (await this.iggy.topic(to).catch(ifForbidden(undefined)))?.maxBytes ?? Infinity;
    this.stamper = await Stamper.open(deployment, request, warn);
    this.ledger = new Ledger(this.iggy, ledgerTopic(progressStream, from, to), [sourceKey(from), sourceKey(to)]);
    await this.ledger.create();
  }

  private async partitionsOf(topic: Source): Promise<number> {
    const count = await partitionCount(this.iggy, topic);
    if (count > 0) return count;
    const message = `There is no ${topicName(topic)}, or it has no partition.`;
    throw failure("dump/not-found", "", message, "Check the names. A replay makes no topic: declare it first.");
  }

  private async ends(): Promise<string> {
    const { from } = this.request;
    const partitions = upTo(await this.partitionsOf(from));
    return endsKey(await each(partitions, (partition) => lastRecord(this.iggy, from, partition)));
  }

  /** Only a replay that has never caught up is cut short. */
  private get cancelling(): AbortSignal | undefined {
    return this.caughtUp === undefined ? this.request.stop : undefined;
  }

  private async pass(): Promise<void> {
    const { iggy, listener, timing } = this;
    const { from, to } = this.request;
    const onWait = (): void => listener.state("waiting");
    const turn = await Turn.take(iggy, this.ledger, timing, { signal: this.cancelling, onWait });
    const { progress } = turn;
    let settled = false;
    try {
      const [sources, targets] = await Promise.all([this.partitionsOf(from), this.partitionsOf(to)]);
      const [ids, reverse] = [new CopyIds(from, sources), new CopyIds(to, targets)];
      const target = new Target(iggy, to, targets, ids, progress);
      if (!(await target.recover(turn.settled))) this.warnRewritten(to, "The records that it lacks are copied again.");
      this.settleSince(progress);
      const origin = { source: from, createdAt: (await iggy.topic(from).catch(ifForbidden(undefined)))?.createdAt };
      const backlogs = await each(upTo(sources), (partition) => backlogOf(iggy, origin, partition, progress));
      this.announce(backlogs, progress, targets);
      const lanes = new Map<number, Backlog[]>();
      for (const backlog of backlogs.filter(({ missing }) => missing.length > 0)) {
        const known = (progress.sources[backlog.partition] ??= { to: backlog.partition % targets, copied: [] });
        known.start ??= backlog.start;
        lanes.set(known.to, [...(lanes.get(known.to) ?? []), backlog]);
      }
      await each(lanes, ([lane, own], failed) => this.copy({ turn, target, ids, reverse }, lane, own, failed));
      settled = true;
      if (this.cancelling?.aborted && this.tally.left > 0) throw cancelled();
      const covered = ({ partition, missing }: Backlog): boolean =>
        missing.every(([first, last]) => progress.sources[partition]?.copied.some(([a, b]) => a <= first && last <= b));
      if (!backlogs.every(covered)) throw rewritten(to);
      this.caughtUp = endsKey(backlogs.map(({ end }) => end));
    } finally {
      await turn.end(settled);
    }
  }

  /** A time such as "2h ago" is later in each run, and the records between two runs must not be left out. */
  private settleSince(progress: Progress): void {
    const given = this.request.sinceMicros;
    const begun = Object.values(progress.sources).some(({ copied }) => copied.length > 0);
    const kept = begun || progress.sinceMicros ? progress.sinceMicros : undefined;
    progress.sinceMicros = Math.min(kept ?? given ?? 0, given ?? Infinity);
    if (kept !== progress.sinceMicros) for (const known of Object.values(progress.sources)) delete known.start;
    if (this.planned || kept === undefined || kept !== progress.sinceMicros || kept === (given ?? 0)) return;
    const start = kept === 0 ? "at the oldest record" : `with --since ${timeText(kept)}`;
    const message = `This replay began ${start}, and goes on as it began.`;
    this.listener.warn(finding("replay/resumed", "--since", message, "Only an earlier --since changes that."));
  }

  private announce(backlogs: readonly Backlog[], progress: Progress, targets: number): void {
    const { tally, listener } = this;
    const { from, to } = this.request;
    if (backlogs.some((one) => one.rewritten)) this.warnRewritten(from, "What it has gained since is copied.");
    tally.left = sum(backlogs.map(({ missing }) => lengthOf(missing)));
    const late = backlogs.map(({ partition, missing }) => {
      const newest = progress.sources[partition]?.newest?.offset ?? -1;
      return lengthOf(missing.filter(([first]) => first < newest));
    });
    if (sum(late) > 0) {
      const message = `The ${topicName(to)} gets ${recordsText(sum(late))} after newer ones that it already has.`;
      listener.warn(finding("replay/order", "", message, "If the order matters, replay into a new topic."));
    }
    const expired = sum(backlogs.map((one) => one.expired));
    if (expired > tally.expired) {
      const starts = backlogs.flatMap((one) => (one.expired > 0 && one.oldestMicros ? [one.oldestMicros] : []));
      const whole = starts.length > 0 ? ` It is whole from ${timeText(Math.max(...starts))}.` : "";
      this.warnExpired(expired - tally.expired, whole);
    }
    if (!this.planned) {
      tally.skipped = sum(backlogs.map(({ skipped }) => skipped));
      if (targets !== backlogs.length && tally.left > 0) {
        const message = `The source has ${backlogs.length} partitions and the target ${targets}. Each keeps its order, but a key's copies may not share a partition with what producers write for that key.`;
        listener.warn(finding("replay/order", "", message, "If that matters, give both the same number."));
      }
    }
    this.planned = true;
    if (this.caughtUp === undefined) listener.state("copying");
  }

  private warnRewritten(topic: Source, then: string): void {
    const message = `The ${topicName(topic)} was purged or made again, or lost records in a crash, since the last copy.`;
    this.listener.warn(finding("replay/rewritten", "", message, then));
  }

  private useRoom(bytes: number): void {
    this.room -= bytes;
    if (this.room >= 0 || this.caughtUp !== undefined) return;
    this.room = Infinity;
    const message = `The copies are more than the ${topicName(this.request.to)} keeps, so the oldest leave it, and their rows can go with them.`;
    const remedy = "Keep the source, and replay it into a new topic with a larger maxSize.";
    this.listener.warn(finding("replay/target-small", "", message, remedy));
  }

  private warnExpired(count: number, more = ""): void {
    this.tally.expired += count;
    const message = `Retention has removed ${recordsText(count)} of the ${topicName(this.request.from)} that had no copy.${more}`;
    this.listener.warn(finding("replay/expired", "", message, "Only a table that already has their rows keeps them."));
  }

  /** Fills one partition of the target, one send at a time. */
  private async copy(pass: Pass, lane: number, backlogs: readonly Backlog[], failed: () => boolean): Promise<void> {
    const { turn, target, ids, reverse } = pass;
    const { from: source, to } = this.request;
    let [sent, accounted] = [[] as Sent[], performance.now()];
    const account = async (): Promise<void> => {
      await target.account(lane, sent);
      [sent, accounted] = [[], performance.now()];
    };
    for (const { partition, missing, end } of backlogs) {
      for (const [firstOffset, lastOffset] of missing) {
        for await (const page of partitionPages(this.iggy, { source, partition, firstOffset, lastOffset })) {
          if (failed() || this.cancelling?.aborted) return account();
          const { gap, messages } = page;
          const known = turn.progress.sources[partition];
          if (gap && known) {
            addSpan(known, [gap.firstOffset, gap.lastOffset]);
            this.tally.left -= gap.lastOffset - gap.firstOffset + 1;
            this.warnExpired(gap.lastOffset - gap.firstOffset + 1);
          }
          const [first, last] = [messages[0], messages.at(-1)];
          if (!first || !last) continue;
          if (last.timestampMicros > (end?.timestampMicros ?? 0)) throw rewritten(source);
          await checkNoneReturns(this.iggy, this.request, reverse, messages);
          const headers = await this.stamper.headersFor(messages);
          const copies = messages.map((message, index) => ({
            id: ids.idOf(partition, originOf(message)),
            payload: message.payload,
            headers: headers[index],
          }));
          await turn.sending((signal) => this.iggy.send(to, { kind: "partition", id: lane }, copies, { signal }));
          sent.push({ partition, first: originOf(first), last: originOf(last) });
          this.useRoom(sum(copies.map(({ payload }) => payload.length)));
          this.tally.copied += copies.length;
          this.tally.left -= copies.length;
          if (performance.now() - accounted > ACCOUNT_EVERY_MS) await account();
        }
      }
    }
    await account();
  }
}
