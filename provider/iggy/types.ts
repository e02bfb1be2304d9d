import type { Header, Source } from "../wire";
import type { ConsumerGroups } from "./consumer-groups";
import type { Credentials } from "./session";
import type { Tokens } from "./tokens";
import type { Users } from "./users";
import type { Write } from "./writes";

export type Fetch = (request: Request) => Promise<Response>;

export interface StreamDetails {
  readonly id: number;
  readonly name: string;
  /** Microseconds. Ids are reused, so only this tells a recreated stream from the old one. */
  readonly createdAt: number;
  /** On Iggy 0.7 and 0.8, whose next restart moves `createdAt` forward: the latest that it can become. */
  readonly createdBy?: number;
}

export interface Server {
  /** `0.8` stands for 0.7 too: topics take no options, and a message is on disk only after a flush. */
  readonly generation: "0.8" | "0.9";
}

export interface ClusterNode {
  readonly name: string;
  /** `host:port` of its HTTP listener, as the cluster advertises it. */
  readonly address: string;
  readonly leader: boolean;
}

export interface TopicSettings {
  readonly compression: string;
  /** `undefined` is never. */
  readonly expiryMicros: number | undefined;
  /** `undefined` is unlimited. */
  readonly maxBytes: number | undefined;
  /** Iggy 0.7 and 0.8 have one, and reset it in an update that leaves it out. */
  readonly replicationFactor?: number;
}

export interface TopicDetails extends StreamDetails, TopicSettings {
  readonly partitions: number;
  readonly messages: number;
  readonly options: Readonly<Record<string, { readonly value: string; readonly explicit: boolean }>>;
}

export interface NewTopic extends TopicSettings {
  readonly partitions: number;
  readonly options: Readonly<Record<string, string>>;
}

export interface OutgoingMessage {
  /** Random when absent. */
  readonly id?: bigint;
  readonly payload: Uint8Array;
  readonly headers?: readonly Header[];
}

export interface Message {
  readonly id: bigint;
  readonly offset: number;
  readonly timestampMicros: number;
  readonly payload: Uint8Array;
  readonly headers: readonly Header[];
}

export type Partitioning =
  | { readonly kind: "balanced" }
  | { readonly kind: "partition"; readonly id: number }
  | { readonly kind: "key"; readonly key: string };

export interface Poll {
  readonly partition: number;
  readonly from: { readonly offset: number } | { readonly timestampMicros: number } | "first" | "last";
  readonly count: number;
}

export interface CallOptions {
  readonly signal?: AbortSignal;
  /** False: a transport failure is not retried. */
  readonly retry?: boolean;
  /** For a read: in a cluster only the leader may answer. Default: true where `url` lists several nodes. */
  readonly linearizable?: boolean;
}

export interface RawRequest extends CallOptions {
  readonly method: "GET" | "POST" | "PUT" | "DELETE";
  /** Percent-encoded, with its query. */
  readonly path: string;
  readonly body?: unknown;
  /** Instead of `body`: JSON that is already text. */
  readonly bodyText?: string;
  /** The server applies it once however often it arrives. Default: true for GET alone. Other writes go through `deliver`. */
  readonly repeatable?: boolean;
  /** For a write: whether a successful reply, which is empty or JSON, is the server's own. */
  readonly accepts?: (response: RawResponse) => boolean;
  /** Sent without a login, and every status below 408 is an answer. */
  readonly anonymous?: boolean;
  /** What the body holds that no message may quote. */
  readonly secrets?: readonly string[];
  /** The right to name when the answer is 403. */
  readonly right?: string;
}

export interface RawResponse {
  readonly status: number;
  readonly text: string;
  /** The body parsed losslessly (a bigint past 2^53), or `undefined` when it is not JSON. */
  readonly json: unknown;
}

/**
 * Iggy's HTTP API. Only a definite "not found" gives `undefined`; every other failure is a LaserDataError with one of
 * the `deployment/` codes. A delete ends when a read shows it, and deleting what is gone succeeds.
 */
export interface Iggy {
  /**
   * Any route on the listener, with login, renewal and retries. It returns 2xx, 400, 404, 409, 422 and 501 answers, and
   * throws for the rest: `deployment/outcome-unknown` when a write that is not repeatable may have landed.
   */
  request(request: RawRequest): Promise<RawResponse>;
  /** Sees a write through: looks for it after an unknown outcome, and sends it again only when that is safe. */
  deliver<T>(write: Write<T>): Promise<T>;

  /** Asked once, and needs no right. Fails with `deployment/too-old` before Iggy 0.7. */
  server(): Promise<Server>;
  /** One node where there is no cluster. Needs no right. */
  cluster(): Promise<ClusterNode[]>;

  readonly users: Users;
  readonly tokens: Tokens;
  readonly groups: ConsumerGroups;
  /** Works under another login, on the same server, and ends it. */
  as<T>(credentials: Credentials, work: (other: Iggy) => Promise<T>): Promise<T>;

  streams(): Promise<StreamDetails[]>;
  stream(name: string, options?: CallOptions): Promise<StreamDetails | undefined>;
  /** `"exists"` when the name was taken before this call. */
  createStream(name: string): Promise<StreamDetails | "exists">;
  deleteStream(name: string): Promise<void>;

  topics(stream: string, options?: CallOptions): Promise<TopicDetails[]>;
  /** One list, of which only the named topics are parsed. `size` is how many it had in all. */
  topicsNamed(
    stream: string,
    names: readonly string[],
    options?: CallOptions,
  ): Promise<{ items: TopicDetails[]; size: number }>;
  topic(source: Source, options?: CallOptions): Promise<TopicDetails | undefined>;
  /** `seenAbsent`: the caller has just read that there is none, so it is not looked for first. */
  createTopic(source: Source, topic: NewTopic, seenAbsent?: boolean): Promise<TopicDetails | "exists">;
  /** Sets all three: an `undefined` expiry or cap is cleared. */
  updateTopic(source: Source, settings: TopicSettings): Promise<void>;
  /** Adds or removes partitions until a read shows `count`. No request is sent twice. */
  setPartitions(source: Source, count: number): Promise<void>;
  /**
   * `born` is the birth of the topic that the caller has just read, which is then not looked at first. `read` looks at it
   * afterwards, for a caller that can share that read with other deletes.
   */
  deleteTopic(source: Source, born?: string, read?: () => Promise<TopicDetails | undefined>): Promise<void>;

  /** In order, split under the body limit. A batch with an unknown outcome is looked for before it is sent again. */
  send(
    source: Source,
    partitioning: Partitioning,
    messages: readonly OutgoingMessage[],
    options?: CallOptions,
  ): Promise<void>;
  /** On Iggy 0.7 and 0.8, writes to disk what a partition has acknowledged. It needs the right to send. */
  flush(source: Source, partition: number): Promise<void>;
  /** `undefined` when the topic or partition does not exist. Stores no consumer offset. */
  poll(
    source: Source,
    poll: Poll,
    options?: CallOptions,
  ): Promise<{ readonly messages: Message[]; readonly currentOffset: number } | undefined>;

  /** The server's clock, to about a second, as its last reply showed it. */
  nowMicros(): number;
  /** Ends the sessions that were begun. A later call begins another. */
  logOut(): Promise<void>;
  /** Ends every wait, and logs out where it has written. */
  close(): Promise<void>;
}
