import { failure, finding, type Finding, type LaserDataError } from "../findings";
import { BODY_LIMIT, field, ifForbidden, notFound, parsed, randomId, refusal, succeeded, summary } from "../iggy";
import type { Iggy, RawRequest, RawResponse } from "../iggy";
import { bindingToJson, laterBindingKeys, MAX_PAGE_SIZE, projectionEntryFromJson, projectionToJson } from "../wire";
import { schemaEntryFromJson, schemaSourceToJson, stringifyJson } from "../wire";
import type { Command, ProjectionEntry, SchemaEntry, Source } from "../wire";
import type { Plane } from "./capabilities";
import { renameCommand, renameEntry, scopePrefix, scoping, unscoping } from "./scope";
import type { DeploymentInfo, SchemaDraft } from "./types";

export type Family = "projections" | "graphs";

export interface Listing<T> {
  readonly items: readonly T[];
  /** False when entries were dropped between its pages, which shifts others out of sight. */
  readonly whole: boolean;
  /** How many entries it had, with those that were passed over. */
  readonly size: number;
}

export const NOTHING: Listing<never> = { items: [], whole: true, size: 0 };

export const joined = <T>(...listings: Listing<T>[]): Listing<T> => ({
  items: listings.flatMap(({ items }) => items),
  whole: listings.every(({ whole }) => whole),
  size: listings.reduce((sum, { size }) => sum + size, 0),
});

/** The projections that a caller wants of a list: those with these ids, and those bound to these sources. */
export interface Wanted {
  readonly ids: readonly string[];
  readonly sources: readonly Source[];
}

/** How a list's entries are read. Parsing is most of its cost, so what `wants` refuses is not parsed. */
interface Entries<T> {
  readonly parse: (json: unknown) => T;
  readonly wants?: (json: unknown) => boolean;
}

/** An entry whose key cannot be told is wanted, so that parsing it fails the read. */
const among = <K>(keys: ReadonlySet<K>, key: unknown, type: "string" | "number"): boolean =>
  typeof key !== type || keys.has(key as K);

type Query = Readonly<Record<string, string | number | bigint | undefined>>;

const LIST_ATTEMPTS = 3;

const READ = "the LaserData grant projection:read";
const ADMIN = "the LaserData grant projection:admin";

function allocationBody({ source, name, version }: SchemaDraft, scope: string | undefined): object {
  return { source: schemaSourceToJson(source), name, version, stream: scope };
}

/**
 * Why the request for an id would be refused for its size. It is JSON, which spends up to four bytes on each byte of a
 * descriptor set. On the control topic every schema within LaserData's own limit fits.
 */
export function allocationTooLarge(draft: SchemaDraft, info: DeploymentInfo): Finding | undefined {
  if (info.dialect === "plain") return undefined;
  const size = Buffer.byteLength(stringifyJson(allocationBody(draft, info.scope)));
  if (size <= BODY_LIMIT) return undefined;
  const message = `The request for this schema's id is ${size} bytes as JSON, and the server takes ${BODY_LIMIT}.`;
  const smaller = "Split it into several schemas, or leave out the types that records do not use.";
  const pinned = "Pin schemaId, which sends the schema through the control topic in a shorter form.";
  return finding("schema/too-large", "", message, info.commands === "topic" ? pinned : smaller);
}

/** A plane that answered its capabilities has this route, and 501 is its word for a schema that does not compile. */
function notCompiled(response: RawResponse): LaserDataError {
  const message = `LaserData could not compile the schema: it answered ${summary(response)}.`;
  return failure("schema/invalid", "", message, "Correct what the server names. No id was spent.");
}

/** LaserData's routes, one request at a time. Names are scoped on the way out and local on the way in. */
export class Api {
  constructor(
    private readonly iggy: Iggy,
    private readonly prefix: string,
    private readonly plane: Plane,
  ) {}

  schema(id: number): Promise<SchemaEntry | undefined> {
    return this.one(`schemas/${id}`, { stream: this.plane.scope }, schemaEntryFromJson);
  }

  schemas(only?: readonly number[]): Promise<Listing<SchemaEntry>> {
    const ids = only && new Set(only);
    const wants = ids && ((json: unknown): boolean => among(ids, field(field(json, "schema"), "id"), "number"));
    return this.list("schemas", { stream: this.plane.scope }, { parse: schemaEntryFromJson, wants });
  }

  projection(family: Family, id: string): Promise<ProjectionEntry | undefined> {
    return this.one(`${family}/${this.segment(id)}`, {}, this.toEntry);
  }

  /**
   * Those of the scope. With `boundTo`, those bound to a topic of its name, in any scope: a source has one binding. Under
   * stream tenancy a list must name one stream, so then that is the scope or the source's own.
   */
  async projections(family: Family, boundTo?: Source, only?: Wanted): Promise<Listing<ProjectionEntry>> {
    const { scope, scopeRequired } = this.plane;
    const query = boundTo ? { topic: boundTo.topic } : { id_prefix: scope && scopePrefix(scope) };
    const within = (stream?: string): Promise<Listing<ProjectionEntry>> =>
      this.list(family, { ...query, stream }, { parse: this.toEntry, wants: only && this.wanting(only) });
    const own = await within(scopeRequired ? scope : undefined);
    if (!scopeRequired || !boundTo || boundTo.stream === scope) return own;
    return joined(own, await within(boundTo.stream).catch(ifForbidden(NOTHING)));
  }

  /** With an operation id the plane applies the command once, however often it is sent. */
  async write(command: Command, signal: AbortSignal | undefined): Promise<void> {
    const { method, path, query, body } = this.requestFor(command);
    const repeatable = this.plane.dialect === "index";
    const operation_id = repeatable ? randomId() : undefined;
    const send = async (): Promise<true> => {
      const response = await this.call(
        path,
        { ...query, operation_id },
        { method, body, signal, right: ADMIN, repeatable },
      );
      if (!succeeded(response) && !(method === "DELETE" && notFound(response))) throw refusal(command.type, response);
      return true;
    };
    await (repeatable ? send() : this.iggy.deliver({ what: command.type, repeat: "when-lost", send, signal }));
  }

  /** The id that the server answers. Not repeated: allocation has no operation id. */
  async allocate(draft: SchemaDraft, signal: AbortSignal | undefined): Promise<number> {
    const body = allocationBody(draft, this.plane.scope);
    const idOf = ({ json }: RawResponse): unknown => field(json, "SchemaRegistered") ?? json;
    const accepts = (response: RawResponse): boolean => typeof idOf(response) === "number";
    const response = await this.call("schemas", {}, { method: "POST", body, signal, accepts, right: ADMIN });
    if (response.status === 501) throw notCompiled(response);
    if (!succeeded(response)) throw refusal("allocate a schema id", response);
    return idOf(response) as number;
  }

  private requestFor(local: Command): { method: "POST" | "DELETE"; path: string; query?: Query; body?: unknown } {
    const command = renameCommand(local, scoping(this.plane.scope));
    const family = command.type.endsWith("Graph") ? "graphs" : "projections";
    switch (command.type) {
      case "RegisterProjection":
      case "RegisterGraph":
        return { method: "POST", path: family, body: projectionToJson(command.projection) };
      case "DropProjection":
      case "DropGraph":
        return { method: "DELETE", path: `${family}/${this.segment(command.id)}` };
      case "ApplyBinding": {
        // No capability says which spelling a server reads, and each passes over the other.
        const body = { ...bindingToJson(command.binding), ...laterBindingKeys(command.binding) };
        return { method: "POST", path: "bindings", body };
      }
      case "RemoveBinding": {
        const { stream, topic } = command.source;
        const body = { stream, topic, projection_ref: command.projection_ref ?? undefined };
        return { method: "DELETE", path: "bindings", body };
      }
      case "DropSchema":
        return { method: "DELETE", path: `schemas/${command.id}`, query: { stream: this.plane.scope } };
      case "RegisterSchema":
        throw failure(
          "deployment/route-refused",
          "schemaId",
          `Schema id ${command.schema.id} cannot be chosen: commands go through ${this.prefix}, which allocates every id.`,
          `Leave schemaId out to have one allocated${this.plane.dialect === "index" ? "" : ", or set route to auto"}.`,
        );
    }
  }

  private readonly toEntry = (json: unknown): ProjectionEntry => {
    const entry = projectionEntryFromJson(json);
    const { scope } = this.plane;
    if (scope === undefined) return entry;
    // A name from outside every scope must not read as the scope's own of the same spelling.
    return renameEntry(entry, entry.projection.id.startsWith(scopePrefix(scope)) ? unscoping(scope) : scoping(""));
  };

  private wanting({ ids, sources }: Wanted): (json: unknown) => boolean {
    const [names, topics] = [new Set(ids.map(scoping(this.plane.scope))), new Set(sources.map(({ topic }) => topic))];
    const isBound = (binding: unknown): boolean => among(topics, field(field(binding, "source"), "topic"), "string");
    return (json) =>
      among(names, field(field(json, "projection"), "id"), "string") ||
      (topics.size > 0 && ((field(json, "bindings") ?? []) as unknown[]).some(isBound));
  }

  private segment(id: string): string {
    const name = scoping(this.plane.scope)(id);
    if (!/^\.{0,2}$/.test(name)) return encodeURIComponent(name);
    const message = `The projection id ${JSON.stringify(id)} cannot be part of a URL.`;
    throw failure("deployment/bad-name", "", message, "Choose an id with a letter in it.");
  }

  private call(path: string, query: Query, request: Omit<RawRequest, "path">): Promise<RawResponse> {
    const pairs = Object.entries(query).flatMap(([key, value]) =>
      value === undefined ? [] : `${key}=${encodeURIComponent(String(value))}`,
    );
    return this.iggy.request({
      ...request,
      path: `${this.prefix}/${path}${pairs.length ? "?" : ""}${pairs.join("&")}`,
    });
  }

  /** A deployment that advertises no graphs need not serve their routes. */
  private unserved(path: string, { status }: RawResponse): boolean {
    return path.startsWith("graphs") && !this.plane.can.graph && (status === 501 || status === 404);
  }

  private async one<T>(path: string, query: Query, parse: (json: unknown) => T): Promise<T | undefined> {
    const response = await this.call(path, query, { method: "GET", right: READ });
    if (notFound(response) || this.unserved(path, response)) return undefined;
    return parsed(`read ${this.prefix}/${path}`, response, parse);
  }

  private async list<T>(path: string, query: Query, entries: Entries<T>): Promise<Listing<T>> {
    for (let attempt = 1; ; attempt++) {
      const listing = await this.pages(path, query, entries);
      if (listing.whole || attempt === LIST_ATTEMPTS) return listing;
    }
  }

  private async pages<T>(path: string, query: Query, { parse, wants }: Entries<T>): Promise<Listing<T>> {
    const items: T[] = [];
    const request = { method: "GET", right: `${READ} on all names` } as const;
    let [whole, size] = [true, 0];
    for (let page = 1, pages = 1, total = 0; page <= pages; page++) {
      // A server that does not page ignores these.
      const paging = { page, results: MAX_PAGE_SIZE };
      const response = await this.call(path, { ...query, ...paging }, request);
      if (this.unserved(path, response)) break;
      const found = parsed(`list ${this.prefix}/${path}`, response, (json) => {
        const all = (field(json, "items") ?? json) as unknown[];
        all.forEach((entry) => (wants?.(entry) ?? true) && items.push(parse(entry)));
        return all.length;
      });
      size += found;
      const results = Number(field(response.json, "total_results") ?? 0);
      whole &&= results >= total;
      total = results;
      pages = found === 0 ? 0 : Number(field(response.json, "total_pages") ?? 1);
    }
    return { items, whole, size };
  }
}
