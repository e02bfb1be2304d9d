import { failure } from "../findings";
import { ifForbidden } from "../iggy";
import { sourceKey, type Binding, type ProjectionEntry, type Source } from "../wire";
import { joined, NOTHING, type Api, type Family, type Listing, type Wanted } from "./api";
import type { Plane } from "./capabilities";
import type { Declarations } from "./route";
import { FreshReads, listingForCrowds, once } from "./sharing";
import { View } from "./view";

function inside(entries: readonly (ProjectionEntry | undefined)[], { stream, topic }: Source): Binding | undefined {
  const bindings = entries.flatMap((entry) => entry?.bindings ?? []);
  return bindings.find(({ source }) => source.stream === stream && source.topic === topic);
}

function unsteady(what: string): Error {
  const message = `The list of ${what} kept changing between its pages.`;
  return failure("deployment/unavailable", "", message, "Try again when fewer changes are under way.");
}

/** Every fresh read also feeds the shared view, which is how that keeps up with this process's writes. */
export function apiReaders(
  api: Api,
  { can, scope, scopeRequired }: Plane,
): { shared: Declarations; fresh: Declarations } {
  const view = new View();
  const reads = new FreshReads();
  let mayList = true;
  /** How long the last list was. */
  const sizes = { schemas: 0, projections: 0 };

  async function readSchemas(only?: readonly number[]): Promise<boolean> {
    const at = view.now();
    const listing = await api.schemas(only);
    sizes.schemas = listing.size;
    view.sawSchemas(listing, at, only);
    return listing.whole;
  }

  const listSchemas = (): Promise<boolean> => reads.get("schemas", () => readSchemas());

  // Where no graphs are advertised, nobody has had a reason to grant them.
  const asking = <T>(family: Family, read: Promise<T>, none: T): Promise<T> =>
    family === "graphs" && !can.graph ? read.catch(ifForbidden(none)) : read;

  async function bothFamilies(boundTo?: Source, only?: Wanted): Promise<Listing<ProjectionEntry>> {
    const families = (["projections", "graphs"] as const).map((family) =>
      asking(family, api.projections(family, boundTo, only), NOTHING),
    );
    return joined(...(await Promise.all(families)));
  }

  async function readProjections(only?: Wanted): Promise<boolean> {
    const at = view.now();
    const listing = await bothFamilies(undefined, only);
    sizes.projections = listing.size;
    view.sawProjections(listing, at, only);
    return listing.whole;
  }

  const listProjections = (): Promise<boolean> => reads.get("projections", () => readProjections());

  /** A binding that admits none of the expected projections, such as another stack's. */
  async function boundElsewhere(source: Source): Promise<Binding | undefined> {
    if (!mayList) return undefined;
    const key = `topic/${scopeRequired ? sourceKey(source) : source.topic}`;
    const listing = await reads.get(key, () => bothFamilies(source)).catch(ifForbidden(null));
    if (listing === null) mayList = false;
    return inside(listing?.items ?? [], source);
  }

  const schemaById: Declarations["schema"] = (id) =>
    reads.get(`schema/${id}`, async () => {
      const at = view.now();
      view.sawSchema(id, await api.schema(id), at);
      return view.schema(id);
    });

  const projectionById: Declarations["projection"] = (id) =>
    reads.get(`projection/${id}`, async () => {
      const at = view.now();
      const first = view.familyOf(id);
      const ask = (family: Family): Promise<ProjectionEntry | undefined> =>
        asking(family, api.projection(family, id), undefined);
      const entry = (await ask(first)) ?? (await ask(first === "graphs" ? "projections" : "graphs"));
      view.sawProjection(id, entry, at);
      return entry;
    });

  const bindingById: Declarations["binding"] = async (source, through) => {
    const at = view.now();
    const entries = await Promise.all(through.map(projectionById));
    const binding = inside(entries, source) ?? (await boundElsewhere(source));
    view.sawBinding(sourceKey(source), binding, at);
    return binding ?? (entries.some(Boolean) ? undefined : "hidden");
  };

  // The view holds one scope, and the source may be bound from another.
  const bindingInView: Declarations["binding"] = async (source, through) =>
    view.binding(source) ??
    (scope === undefined ? undefined : await boundElsewhere(source)) ??
    (view.anyRegistered(through) ? undefined : "hidden");

  const listedWithSchema = listingForCrowds<number, boolean>(readSchemas, () => sizes.schemas);
  const listedWith = listingForCrowds<Wanted, boolean>(
    (asks) => readProjections({ ids: asks.flatMap(({ ids }) => ids), sources: asks.flatMap(({ sources }) => sources) }),
    () => sizes.projections,
    ({ ids, sources }) => sources.map(sourceKey)[0] ?? ids[0],
  );

  const fresh: Declarations = {
    schema: async (id) => ((await listedWithSchema(id)) ? view.schema(id) : schemaById(id)),
    async schemas() {
      if (await listSchemas()) return view.schemas();
      throw unsteady("schemas");
    },
    projection: async (id) =>
      (await listedWith({ ids: [id], sources: [] })) ? view.projection(id) : projectionById(id),
    async projections() {
      if (await listProjections()) return view.projections();
      throw unsteady("projections");
    },
    binding: async (source, through) =>
      (await listedWith({ ids: through, sources: [source] })) && !view.doubts(source)
        ? bindingInView(source, through)
        : bindingById(source, through),
    bindings: () => fresh.projections().then(() => view.bindings()),
  };

  const schemasListed = once(listSchemas);
  const projectionsListed = once(listProjections);
  // Unlike a failure, the lack of a right is remembered for the whole run.
  const allSchemasKnown = once(() => schemasListed().catch(ifForbidden(false)));
  const allProjectionsKnown = once(() => projectionsListed().catch(ifForbidden(false)));

  const shared: Declarations = {
    schema: async (id) => ((await allSchemasKnown()) || view.knowsSchema(id) ? view.schema(id) : fresh.schema(id)),
    schemas: async () => ((await schemasListed()) ? view.schemas() : fresh.schemas()),
    projection: async (id) =>
      (await allProjectionsKnown()) || view.knowsProjection(id) ? view.projection(id) : fresh.projection(id),
    projections: async () => ((await projectionsListed()) ? view.projections() : fresh.projections()),
    async binding(source, through) {
      const listed = await allProjectionsKnown();
      if (view.doubts(source) || (!listed && mayList)) return fresh.binding(source, through);
      await Promise.all(through.map((id) => shared.projection(id)));
      return bindingInView(source, through);
    },
    bindings: () => shared.projections().then(() => view.bindings()),
  };
  return { shared, fresh };
}
