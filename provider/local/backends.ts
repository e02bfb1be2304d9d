import { createHash } from "node:crypto";
import { EMBEDDED, formatResourceId, targetsOf, type Binding } from "../wire";
import type { Database } from "./database";
import type { Behaviour, LocalBackend } from "./options";

/** Derived from the name, so that it is the same in every process and after every restart. */
export const resourceIdOf = (name: string): string =>
  formatResourceId(BigInt(`0x${createHash("sha256").update(name).digest("hex").slice(0, 32)}`));

export function backendsOf({ backends = [] }: Behaviour): Required<LocalBackend>[] {
  const embedded = { id: EMBEDDED, kind: EMBEDDED, capabilities: ["ingest", "query", "vector_search"] };
  const all: readonly LocalBackend[] = backends.some(({ id }) => id === EMBEDDED) ? backends : [embedded, ...backends];
  return all.map(({ id, kind, capabilities = ["ingest", "query"], generation = 1, ready = true, mode }) => {
    return { id, kind, capabilities, generation, ready, mode: mode ?? "operational" };
  });
}

/** Kept with the data, so that `rows` finds a backend's file without being told how the deployment was configured. */
export function rememberBackends(db: Database, behaviour: Behaviour): void {
  for (const { id } of backendsOf(behaviour)) {
    db.run("INSERT OR IGNORE INTO backends VALUES (?, ?)", resourceIdOf(id), JSON.stringify(id));
  }
}

export const storedBackends = (db: Database): string[] =>
  db.all<{ name: string }>("SELECT name FROM backends").map(({ name }) => JSON.parse(name) as string);

export function backendName(db: Database, nameOrResourceId: string): string {
  const row = db.get<{ name: string }>("SELECT name FROM backends WHERE resource_id = ?", nameOrResourceId);
  return row ? (JSON.parse(row.name) as string) : nameOrResourceId;
}

/** A binding names its backend by id in the `targets` dialect, and by resource id in the `index` dialect. */
const findBackend = (behaviour: Behaviour, name: string): Required<LocalBackend> | undefined =>
  backendsOf(behaviour).find(({ id }) => id === name || resourceIdOf(id) === name);

/** Why a plane with these backends rejects the binding. */
export function backendProblem(behaviour: Behaviour, binding: Binding): string | undefined {
  for (const target of targetsOf(binding)) {
    const backend = findBackend(behaviour, target.backend);
    const name = `backend ${JSON.stringify(target.backend)}`;
    if (!backend) return `${name} is not configured`;
    if (behaviour.dialect !== "index") continue;
    if (backend.mode !== "operational") return `${name} is a ${backend.mode}, which cannot be a target`;
    if (binding.backend && binding.backend.generation !== backend.generation) {
      return `${name} is at generation ${backend.generation}, not ${binding.backend.generation}`;
    }
  }
  return undefined;
}

/** A binding as this dialect shows it, whichever it was written in. The `index` dialect has no mirrors. */
export function inDialect(behaviour: Behaviour, binding: Binding): Binding {
  const { targets, backend, index, ...common } = binding;
  const main = targetsOf(binding).find(({ role }) => role === "read_write");
  if (main === undefined) return binding;
  if (behaviour.dialect !== "index") {
    if (targets || (index === undefined && backend === undefined)) return { ...common, targets };
    return { ...common, targets: [{ ...main, backend: findBackend(behaviour, main.backend)?.id ?? main.backend }] };
  }
  if (backend || main.backend === EMBEDDED) return { ...common, backend, index: main.table };
  return { ...common, backend: { resource_id: resourceIdOf(main.backend), generation: 1 }, index: main.table };
}
