import type { Finding } from "../findings";
import type { Iggy, Server, StreamDetails, TopicDetails } from "../iggy/types";
import type { Binding, Command, Dialect, ProjectionEntry, SchemaEntry, SchemaSource, Source } from "../wire";

export interface Settings {
  readonly url: string;
  readonly username?: string;
  readonly password?: string;
  readonly token?: string;
  readonly caFile?: string;
  readonly route: "auto" | "topic" | "managed";
  readonly scope?: string;
  readonly controlStream?: string;
  readonly controlTopic?: string;
  readonly apiPrefix: string;
  readonly timeoutMs: number;
  readonly census: "auto" | "required" | "off";
  /** In microseconds. */
  readonly activeWithin: number;
  readonly personalData: "warn" | "error";
  /** For one run: `adopt` on every resource. */
  readonly adopt: boolean;
  /** For one run: take this deployment as the stack's own although state was written against another. */
  readonly acceptDeployment: boolean;
  /** For one run: ids whose delete only drops them from state. */
  readonly retain: readonly string[];
}

export interface BackendInfo {
  /** `id` in the `targets` dialect, `resource_id` in the `index` dialect. */
  readonly id: string;
  readonly kind: string;
  readonly label?: string;
  readonly version?: string;
  /** Absent in the `index` dialect, which has no capability tags. */
  readonly capabilities?: readonly string[];
  readonly ready: boolean;
  /** Only an `operational` backend can be a target. */
  readonly mode: string;
  readonly generation?: number;
}

export interface DeploymentInfo {
  readonly dialect: Dialect;
  readonly server: Server;
  readonly control: Source;
  /** Where commands go. Only on the control topic can a schema id be chosen or revived. */
  readonly commands: "topic" | "api";
  /** The scope in force: the setting, where the deployment scopes names. */
  readonly scope?: string;
  /** All true on plain Iggy, which stores whatever it is given, except `skipRejected`. */
  readonly can: { readonly graph: boolean; readonly watch: boolean; readonly skipRejected: boolean };
  /** Whether tables can be queried, and paged with a cursor. */
  readonly query?: { readonly available: boolean; readonly cursors: boolean };
  /** Where LaserData writes about what it rejects. */
  readonly deadLetters?: Source;
  readonly backends: readonly BackendInfo[];
  /** Whether it serves LaserData's roles. */
  readonly hasRoles?: boolean;
  /** Stream tenancy: every name is scoped, and a role may allow access inside one stream only. */
  readonly scopeRequired?: boolean;
  /** What to say once in a run: plain Iggy runs no projector, a control topic that can lose commands, and the like. */
  readonly findings: readonly Finding[];
}

/**
 * Reads. `undefined` is a definite "not found". Names are local: a `scope` is added and removed below this line.
 * Lists fail with `deployment/forbidden` for credentials that may not list; reads by id still work for them.
 */
export interface Reader {
  /** Tombstones too. */
  schema(id: number): Promise<SchemaEntry | undefined>;
  /** Tombstones too. An entry that has not changed is the same object from call to call, where that is cheap. */
  schemas(): Promise<readonly SchemaEntry[]>;
  /** Of any kind: rows, graph or unknown. */
  projection(id: string): Promise<ProjectionEntry | undefined>;
  projections(): Promise<readonly ProjectionEntry[]>;
  /**
   * A binding shows only inside the projections it admits. `through` names those expected, which is enough without the
   * right to list. `"hidden"`: it was not found and none of `through` is registered, so it may or may not exist.
   */
  binding(source: Source, through: readonly string[]): Promise<Binding | "hidden" | undefined>;
  bindings(): Promise<readonly Binding[]>;
  stream(name: string): Promise<StreamDetails | undefined>;
  topic(source: Source): Promise<TopicDetails | undefined>;
}

export interface Wait {
  readonly signal?: AbortSignal;
  /** Instead of the `timeout` setting. */
  readonly timeoutMs?: number;
}

export interface SchemaDraft {
  readonly source: SchemaSource;
  readonly name?: string;
  readonly version?: number;
}

export interface Allocation {
  readonly id: number;
  /** The server answered with an id that was live before the call, or that it gave to another call of this process. */
  readonly existed: boolean;
  /** Resolves when a read shows the schema; rejects as `Deployment.apply` does. */
  applied(): Promise<void>;
}

/** One deployment, as one process sees it. Nothing is contacted until a method is called, and reads never write. */
export interface Deployment {
  readonly settings: Settings;
  iggy(): Promise<Iggy>;
  /** Read once. A failure is not remembered for more than a moment. */
  describe(): Promise<DeploymentInfo>;
  /** Its birth identifies the deployment. `undefined` while there is none, or when it may not be read. */
  controlStream(): Promise<StreamDetails | undefined>;
  /** Who could get rights on the control stream, while that is yet to be made. It reads every user, once. */
  waitingGrants(): Promise<Finding[]>;
  /** One view for the whole run, loaded on first use and kept up with this process's writes. For checks and refresh. */
  readonly shared: Reader;
  /** Every answer comes from a read that began after the call. For the guards before a write. */
  readonly fresh: Reader;
  /** Call after changing a stream or topic through `iggy()`, so that `shared` reads it again. */
  touched(stream: string, topic?: string): void;
  /**
   * Delivers a command and returns when a read shows its effect, equal to what was sent. Concurrent calls share appends
   * and waits. `through` is for `RemoveBinding`, as in `Reader.binding`; a hidden binding's removal is sent and not
   * waited for. Throws `Unconfirmed` when the command may have been delivered, any other error when it was not.
   */
  apply(command: Command, options?: Wait & { readonly through?: readonly string[] }): Promise<void>;
  /**
   * Gets a new id for a schema. Never repeats blindly: after an unknown outcome it waits for a new entry with this
   * source and name before it asks again.
   */
  allocate(draft: SchemaDraft, options?: Wait): Promise<Allocation>;
  close(): Promise<void>;
}
