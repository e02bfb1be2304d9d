import { Hono, type Context } from "hono";
import { z } from "zod";
import { admitted, DEFAULT_PAGE_SIZE, GRAPH, MAX_PAGE_SIZE } from "../wire";
import { bindingFromJson, laterBindingKeys, projectionEntryToJson, projectionFromJson } from "../wire";
import { schemaEntryToJson, schemaSourceFromJson, stringifyJson } from "../wire";
import type { Binding, Command, ProjectionEntry, Registry, Source } from "../wire";
import { inDialect } from "./backends";
import { capabilities } from "./capabilities";
import { demandGrant } from "./grants";
import { callerOf } from "./logins";
import type { Behaviour } from "./options";
import { scopeOfName, type Plane } from "./plane";
import { decline, digits, empty, json, jsonBody, jsonText, u32Digits, valid } from "./replies";

const absent = <T>(type: z.ZodType<T>): z.ZodType<T | undefined> =>
  type
    .nullish()
    .transform((value) => value ?? undefined)
    .optional();
const allocation = z.object({
  source: z.unknown().transform(schemaSourceFromJson),
  name: absent(z.string()),
  version: absent(z.uint32()),
  stream: absent(z.string()),
});
const removal = z.object({
  stream: z.string(),
  topic: z.string(),
  projection_ref: z.string().nullable().default(null),
});
const paging = z.object({
  page: digits.pipe(z.int().min(1)).default(1),
  results: digits.pipe(z.int().min(1).max(MAX_PAGE_SIZE)).default(DEFAULT_PAGE_SIZE),
});
const operation = z.object({
  operation_id: z
    .string()
    .regex(/^\d{1,39}$/)
    .transform((text) => BigInt(text))
    .refine((id) => id > 0n && id < 2n ** 128n, "must be a non-zero u128")
    .optional(),
});

const FAMILIES = [
  { path: "/projections", graphs: false, register: "RegisterProjection", drop: "DropProjection" },
  { path: "/graphs", graphs: true, register: "RegisterGraph", drop: "DropGraph" },
] as const;

function matches({ projection: { id, name }, bindings }: ProjectionEntry, query: Record<string, string>): boolean {
  const { topic, name_contains = "", id_prefix = "", search = "" } = query;
  if (topic !== undefined && !bindings.some(({ source }) => source.topic === topic)) return false;
  return name.includes(name_contains) && id.startsWith(id_prefix) && (id.includes(search) || name.includes(search));
}

/** LaserData's routes. A write answers once its command is stored, which is before it shows. */
export function agdxRoutes(plane: Plane): Hono {
  const routes = new Hono();
  const indexed = (): boolean => plane.behaviour.dialect === "index";
  const registry = (): Promise<Registry> => plane.read((db) => plane.registry(db));

  function scope(stream: string | undefined): string | undefined {
    if (plane.scoped && !stream) decline("invalid_argument", "stream is required: schemas are scoped to a stream");
    return indexed() ? stream : undefined;
  }

  function scopedName(name: string): string {
    if (!plane.scoped || scopeOfName(name) !== undefined) return name;
    return decline("invalid_argument", `${JSON.stringify(name)} is not scoped as stream:<stream>/<name>`);
  }

  /** A request about no one object takes a grant on all names, which under stream tenancy are those of its stream. */
  const allIn = (stream: string | undefined): string | undefined =>
    plane.scoped && stream ? `stream:${stream}/` : undefined;
  const schemaName = (id: number, stream: string | undefined): string => (stream ? `stream:${stream}/${id}` : `${id}`);
  const mayRead = (c: Context, name: string | undefined): Promise<void> =>
    demandGrant(plane, c, "projection", "read", [name]);

  /** `names` are those that it takes `projection:admin` on. */
  async function submit(c: Context, command: Command, names: readonly string[], stream?: string): Promise<Response> {
    const id = indexed() ? valid(operation, c.req.query()).operation_id : undefined;
    await demandGrant(plane, c, "projection", "admin", names);
    await plane.writeCommands((db) => plane.submit(db, command, callerOf(c).id, stream, id));
    return empty(202);
  }

  /** The registry replaces an entry that changes, so one that is listed again is as it was printed. */
  const printed = new WeakMap<object, { readonly under: Behaviour; readonly text: string }>();

  function list<T extends object>({ req }: Context, all: readonly T[], toJson: (item: T) => unknown): Response {
    const under = plane.behaviour;
    function print(item: T): string {
      const known = printed.get(item);
      if (known?.under === under) return known.text;
      const text = stringifyJson(toJson(item));
      printed.set(item, { under, text });
      return text;
    }
    if (!under.pagedLists) return jsonText(`[${all.map(print).join()}]`);
    const { page, results } = valid(paging, req.query());
    const items = all.slice((page - 1) * results, page * results).map(print);
    const pages = Math.ceil(all.length / results);
    return jsonText(`{"items":[${items.join()}],"page":${page},"total_pages":${pages},"total_results":${all.length}}`);
  }

  async function admittedAt(source: Source): Promise<readonly string[]> {
    const binding = (await registry()).binding(source);
    return binding ? admitted(binding) : [];
  }

  function shown(stored: Binding): Binding {
    const binding = inDialect(plane.behaviour, stored);
    return plane.behaviour.unreleased ? { ...binding, ...laterBindingKeys(binding), skip_rejected: false } : binding;
  }

  const entryJson = ({ projection, bindings }: ProjectionEntry): unknown =>
    projectionEntryToJson({ projection, bindings: bindings.map(shown) });

  /** Later sources list one stream's projections at a time, where names must be scoped, and insist on it. */
  function tenant({ stream }: Record<string, string>): (entry: ProjectionEntry) => boolean {
    if (!plane.scoped || !(stream || plane.behaviour.unreleased)) return () => true;
    if (!stream) decline("invalid_argument", "stream is required: projections are listed for one stream");
    return ({ projection }) => scopeOfName(projection.id) === stream;
  }

  routes.get("/capabilities", () => json(capabilities(plane.behaviour)));

  routes.use("/graphs/*", (_, next) =>
    plane.behaviour.graph === false ? decline("unsupported", "graphs are not enabled") : next(),
  );
  for (const { path, graphs, register, drop } of FAMILIES) {
    const belongs = ({ projection }: Pick<ProjectionEntry, "projection">): boolean =>
      (projection.kind === GRAPH) === graphs;
    routes.get(path, async (c) => {
      const query = c.req.query();
      const all = (await registry()).projections().filter(tenant(query));
      await mayRead(c, allIn(query.stream));
      const entries = all.filter((entry) => belongs(entry) && matches(entry, query));
      return list(c, entries, entryJson);
    });
    routes.get(`${path}/:id`, async (c) => {
      const id = scopedName(c.req.param("id"));
      await mayRead(c, id);
      const entry = (await registry()).projection(id);
      return entry && belongs(entry) ? json(entryJson(entry)) : decline("not_found", "projection not found");
    });
    routes.post(path, async (c) => {
      const projection = valid(projectionFromJson, await jsonBody(c));
      scopedName(projection.id);
      if (!belongs({ projection })) decline("invalid_argument", `a projection of this kind does not belong in ${path}`);
      return submit(c, { type: register, projection }, [projection.id]);
    });
    routes.delete(`${path}/:id`, (c) =>
      submit(c, { type: drop, id: scopedName(c.req.param("id")) }, [c.req.param("id")]),
    );
  }

  routes.post("/bindings", async (c) => {
    const unheard = plane.behaviour.unreleased ? "skip_rejected" : "invalid_records";
    const sent = valid(bindingFromJson, { ...valid(z.looseObject({}), await jsonBody(c)), [unheard]: undefined });
    admitted(sent).forEach(scopedName);
    // Each dialect's server is deaf to the other's keys.
    const foreign = indexed() ? { targets: undefined } : { index: undefined, backend: undefined };
    const names = [...admitted(sent), ...(await admittedAt(sent.source))];
    return submit(c, { type: "ApplyBinding", binding: { ...sent, ...foreign } }, names);
  });
  routes.delete("/bindings", async (c) => {
    const { projection_ref, ...source } = valid(removal, await jsonBody(c));
    const names = projection_ref === null ? await admittedAt(source) : [projection_ref];
    const inScope = plane.scoped && names.length === 0 ? [`stream:${source.stream}/`] : names;
    return submit(c, { type: "RemoveBinding", source, projection_ref }, inScope);
  });

  routes.get("/schemas", async (c) => {
    const { stream, name_contains = "" } = c.req.query();
    const all = (await registry()).schemas(scope(stream));
    await mayRead(c, allIn(stream));
    const named = all.filter(({ schema }) => (schema.name ?? "").includes(name_contains));
    return list(c, named, schemaEntryToJson);
  });
  routes.get("/schemas/:id", async (c) => {
    const [id, stream] = [valid(u32Digits, c.req.param("id")), scope(c.req.query("stream"))];
    await mayRead(c, schemaName(id, stream));
    const entry = (await registry()).schema(id, stream);
    return entry ? json(schemaEntryToJson(entry)) : decline("not_found", "schema not found");
  });
  routes.post("/schemas", async (c) => {
    const { stream, ...draft } = valid(allocation, await jsonBody(c));
    const within = scope(stream);
    await demandGrant(plane, c, "projection", "admin", [allIn(within)]);
    return json(await plane.writeCommands((db) => plane.allocate(db, draft, callerOf(c).id, within)));
  });
  routes.delete("/schemas/:id", (c) => {
    const [id, stream] = [valid(u32Digits, c.req.param("id")), scope(c.req.query("stream"))];
    return submit(c, { type: "DropSchema", id }, [schemaName(id, stream)], stream);
  });
  return routes;
}
