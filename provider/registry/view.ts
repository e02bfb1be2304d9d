import { admitted, GRAPH, sameSource, sourceKey } from "../wire";
import type { Binding, Projection, ProjectionEntry, SchemaEntry, Source } from "../wire";
import type { Family, Listing, Wanted } from "./api";

/** A value, or its absence, and when the read that showed it began. */
interface Seen<T> {
  readonly value: T | undefined;
  readonly at: number;
}

export const familyOf = ({ kind }: Projection): Family => (kind === GRAPH ? "graphs" : "projections");

const present = <T>(table: Map<unknown, Seen<T>>): T[] => [...table.values()].flatMap(({ value }) => value ?? []);

/** Those of the keys that no read since `at` has shown. */
const unseen = <K>(table: Map<K, Seen<unknown>>, at: number, keys: Iterable<K> = table.keys()): K[] =>
  [...keys].filter((key) => (table.get(key)?.at ?? 0) < at);

/** Everything that this process has read from LaserData, indexed. Of two reads, the one that began later counts. */
export class View {
  private readonly schemasById = new Map<number, Seen<SchemaEntry>>();
  private readonly projectionsById = new Map<string, Seen<Projection>>();
  private readonly bindingsBySource = new Map<string, Seen<Binding>>();
  private readonly admitting = new Map<string, Set<string>>();
  /** Bindings that left one projection and may still show inside another. */
  private readonly doubtful = new Set<string>();
  private sortedSchemas: readonly SchemaEntry[] | undefined;
  private clock = 0;

  /** Call before a read, and pass the result when recording it. */
  now(): number {
    return ++this.clock;
  }

  knowsSchema(id: number): boolean {
    return this.schemasById.has(id);
  }

  schema(id: number): SchemaEntry | undefined {
    return this.schemasById.get(id)?.value;
  }

  schemas(): readonly SchemaEntry[] {
    return (this.sortedSchemas ??= present(this.schemasById).sort((a, b) => a.schema.id - b.schema.id));
  }

  sawSchema(id: number, entry: SchemaEntry | undefined, at: number): void {
    const known = this.schemasById.get(id);
    if (known && known.at > at) return;
    const old = known?.value;
    const value = old && entry && sameEntry(old, entry) ? old : entry;
    this.schemasById.set(id, { value, at });
    if (value !== old) this.sortedSchemas = undefined;
  }

  /** `only` are the ids that were taken from the list, where it was not all of them. */
  sawSchemas({ items, whole }: Listing<SchemaEntry>, at: number, only?: readonly number[]): void {
    for (const entry of items) this.sawSchema(entry.schema.id, entry, at);
    if (whole) for (const id of unseen(this.schemasById, at, only)) this.sawSchema(id, undefined, at);
  }

  knowsProjection(id: string): boolean {
    return this.projectionsById.has(id);
  }

  projection(id: string): ProjectionEntry | undefined {
    const projection = this.projectionsById.get(id)?.value;
    if (projection === undefined) return undefined;
    const keys = [...(this.admitting.get(id) ?? [])];
    return { projection, bindings: keys.flatMap((key) => this.bindingsBySource.get(key)?.value ?? []) };
  }

  projections(): ProjectionEntry[] {
    return [...this.projectionsById.keys()].flatMap((id) => this.projection(id) ?? []);
  }

  sawProjection(id: string, entry: ProjectionEntry | undefined, at: number): void {
    if ((this.projectionsById.get(id)?.at ?? 0) <= at) this.projectionsById.set(id, { value: entry?.projection, at });
    if (entry === undefined) return;
    for (const binding of entry.bindings) this.sawBinding(sourceKey(binding.source), binding, at);
    for (const key of [...(this.admitting.get(id) ?? [])]) {
      if ((this.bindingsBySource.get(key)?.at ?? 0) >= at) continue;
      this.sawBinding(key, undefined, at);
      this.doubtful.add(key);
    }
  }

  sawProjections({ items, whole }: Listing<ProjectionEntry>, at: number, only?: Wanted): void {
    for (const entry of items) this.sawProjection(entry.projection.id, entry, at);
    if (!whole) return;
    for (const id of unseen(this.projectionsById, at, only?.ids)) this.sawProjection(id, undefined, at);
    for (const key of only?.sources.map(sourceKey) ?? [])
      if ((this.bindingsBySource.get(key)?.at ?? 0) < at || this.doubtful.has(key)) this.sawBinding(key, undefined, at);
  }

  doubts(source: Source): boolean {
    return this.doubtful.has(sourceKey(source));
  }

  binding(source: Source): Binding | undefined {
    const binding = this.bindingsBySource.get(sourceKey(source))?.value;
    return binding && this.anyRegistered(admitted(binding)) ? binding : undefined;
  }

  bindings(): Binding[] {
    return present(this.bindingsBySource).filter((binding) => this.anyRegistered(admitted(binding)));
  }

  anyRegistered(ids: readonly string[]): boolean {
    return ids.some((id) => this.projectionsById.get(id)?.value !== undefined);
  }

  sawBinding(key: string, binding: Binding | undefined, at: number): void {
    const known = this.bindingsBySource.get(key);
    if (known && known.at > at) return;
    for (const id of known?.value ? admitted(known.value) : []) this.admitting.get(id)?.delete(key);
    for (const id of binding ? admitted(binding) : []) {
      this.admitting.set(id, (this.admitting.get(id) ?? new Set<string>()).add(key));
    }
    this.bindingsBySource.set(key, { value: binding, at });
    this.doubtful.delete(key);
  }

  /** The family to ask first. */
  familyOf(id: string): Family {
    const projection = this.projectionsById.get(id)?.value;
    return projection ? familyOf(projection) : "projections";
  }
}

function sameEntry(a: SchemaEntry, b: SchemaEntry): boolean {
  const labels = a.schema.name === b.schema.name && a.schema.version === b.schema.version;
  return a.dropped === b.dropped && labels && sameSource(a.schema.source, b.schema.source);
}
