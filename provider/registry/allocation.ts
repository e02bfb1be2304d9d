import { finding } from "../findings";
import { cancelled, failedWith, ifForbidden } from "../iggy";
import { sameSource, type Command, type SchemaEntry } from "../wire";
import type { Api } from "./api";
import { PENDING } from "./effects";
import type { Declarations, Patience, Route } from "./route";
import { batching } from "./sharing";
import type { Allocation, SchemaDraft } from "./types";
import { Unconfirmed } from "./unconfirmed";
import type { Waiting } from "./waiting";

/** How long a request whose connection was cut may still be on its way to the log. */
const STRAGGLER_MS = 500;
/** With no sign that the plane is applying anything, this many unanswered requests end the call. */
const MOST_SILENCES = 3;

interface Ask {
  readonly draft: SchemaDraft;
  readonly signal?: AbortSignal;
}

interface Round {
  readonly began: number;
  /** The ids that were live before any request of the round. */
  readonly live: ReadonlySet<number>;
  readonly answers: ReadonlyMap<Ask, PromiseSettledResult<number> | undefined>;
}

/** Schema ids from `POST /schemas`, which cannot be repeated safely and may answer an id that is in use. */
export class Allocator {
  /** The ids that calls of this process hold. */
  private readonly given = new Map<number, SchemaDraft>();
  private scanned = 0;
  /** When the newest allocation that has shown was asked for. The log is in order, so all before it have shown too. */
  private shownUpTo = 0;

  private readonly discover = batching<void, readonly SchemaEntry[]>(() => this.scan());
  /** In rounds, so that "live before the call" is read while none of our own requests is under way. */
  private readonly ask = batching<Ask, Round>(async (asks) => {
    const live = new Set((await this.discover()).flatMap(({ schema, dropped }) => (dropped ? [] : schema.id)));
    const began = performance.now();
    const answers = await Promise.allSettled(asks.map(({ draft, signal }) => this.api.allocate(draft, signal)));
    return { began, live, answers: new Map(asks.map((ask, index) => [ask, answers[index]])) };
  });

  constructor(
    private readonly api: Api,
    private readonly readers: Pick<Route, "shared" | "fresh">,
    private readonly waiting: Waiting,
    private readonly confirm: (command: Command, patience: Patience) => Promise<void>,
  ) {}

  async allocate(draft: SchemaDraft, patience: Patience): Promise<Allocation> {
    for (let silences = 0; silences < MOST_SILENCES; ) {
      const ask = { draft, signal: patience.signal };
      const round = await this.ask(ask);
      const answer = round.answers.get(ask);
      if (answer?.status === "fulfilled") {
        const id = answer.value;
        const holder = this.given.get(id);
        if (holder === undefined || sameSource(holder.source, draft.source)) {
          return this.give(id, draft, round.live.has(id) || holder !== undefined, round, patience);
        }
        // A server that counts from what it has applied gave one id twice. The second to reach the log is rejected.
        await this.confirm(registration(id, holder), patience);
      } else {
        if (!failedWith(answer?.reason, "deployment/outcome-unknown")) throw answer?.reason;
        const found = await this.search(draft, round, patience);
        if (typeof found === "number") return this.give(found, draft, false, round, patience);
        if (found === "silence") silences++;
      }
    }
    throw unanswered();
  }

  private give(id: number, draft: SchemaDraft, existed: boolean, { began }: Round, patience: Patience): Allocation {
    this.given.set(id, draft);
    const applied = async (): Promise<void> => {
      await this.confirm(registration(id, draft), patience);
      if (!existed) this.shownUpTo = Math.max(this.shownUpTo, began);
    };
    return { id, existed, applied };
  }

  /** After a lost reply: the id that the request got, `lost` when it cannot have landed, else `silence`. */
  private async search(draft: SchemaDraft, round: Round, patience: Patience): Promise<number | "lost" | "silence"> {
    const cut = performance.now();
    let result: number | "lost" | "silence" = "silence";
    const isOurs = ({ schema, dropped }: SchemaEntry): boolean =>
      !dropped &&
      !round.live.has(schema.id) &&
      !this.given.has(schema.id) &&
      schema.name === draft.name &&
      sameSource(schema.source, draft.source);
    const { error } = await this.waiting.until(
      async () => {
        const passed = this.shownUpTo > cut && performance.now() > cut + STRAGGLER_MS;
        const entry = (await this.discover()).find(isOurs);
        if (result === "silence" && entry) this.given.set((result = entry.schema.id), draft);
        if (result === "silence" && passed) result = "lost";
        return result === "silence" ? PENDING : { status: "applied" };
      },
      { ...patience, timeoutMs: patience.timeoutMs / MOST_SILENCES },
    );
    if (result === "silence" && (error || patience.signal?.aborted)) throw unanswered(error ?? cancelled());
    return result;
  }

  /** Ids are allocated upwards, so what is new since the one list of the run is found by id, without another. */
  private async scan(): Promise<readonly SchemaEntry[]> {
    const { shared, fresh } = this.readers;
    const listed = await shared.schemas().catch(ifForbidden(undefined));
    if (this.scanned === 0) this.scanned = listed?.at(-1)?.schema.id ?? 0;
    const highestGiven = Math.max(0, ...this.given.keys());
    for (let id = this.scanned + 1, unbroken = true; ; id++) {
      const known = this.given.has(id) || (await fresh.schema(id));
      if (!known && id > highestGiven) break;
      unbroken &&= Boolean(known);
      if (unbroken) this.scanned = id;
    }
    return listed ? shared.schemas() : everyUpTo(shared, Math.max(this.scanned, highestGiven));
  }
}

async function everyUpTo(reader: Declarations, highest: number): Promise<SchemaEntry[]> {
  const entries = await Promise.all(Array.from({ length: highest }, (_, index) => reader.schema(index + 1)));
  return entries.filter((entry) => entry !== undefined);
}

const registration = (id: number, draft: SchemaDraft): Command => ({ type: "RegisterSchema", schema: { ...draft, id } });

function unanswered(cause?: { findings: readonly { message: string }[] }): Unconfirmed {
  const message = `A request for a schema id got no answer, and no such schema has shown. ${cause?.findings[0]?.message ?? ""}`;
  const remedy = "Run `pulumi up` again; if the schema has shown by then, take it over with LASERDATA_ADOPT=true.";
  return new Unconfirmed([finding("deployment/outcome-unknown", "", message.trim(), remedy)]);
}
