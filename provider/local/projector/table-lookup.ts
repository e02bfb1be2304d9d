import { nearest } from "../../findings";
import { EMBEDDED } from "../../wire";
import { backendName, storedBackends } from "../backends";
import { scopeOfName, type Plane } from "../plane";
import { decline } from "../replies";
import type { Destination, Projector } from "./projector";

const TABLES_NAMED = 20;

const localName = (table: string): string => (scopeOfName(table) ? table.slice(table.indexOf("/") + 1) : table);
const rank = ({ main, backend }: Destination): number => (main ? 2 : 0) + (backend === EMBEDDED ? 1 : 0);

function listed(destinations: readonly Destination[]): string {
  const names = [...new Set(destinations.map(({ table, backend }) => `${JSON.stringify(table)} on ${backend}`))];
  const more = names.length > TABLES_NAMED ? ` and ${names.length - TABLES_NAMED} more` : "";
  return names.slice(0, TABLES_NAMED).join(", ") + more;
}

/** Those that bindings name, and those that keep the rows of a binding that is gone. */
async function knownTables(plane: Plane, projector: Projector): Promise<Destination[]> {
  const [bindings, backends] = await plane.read((db) => [plane.registry(db).bindings(), storedBackends(db)] as const);
  const known = (await Promise.all(bindings.map((binding) => projector.destinations(binding)))).flat();
  for (const backend of backends) {
    for (const table of (await projector.existing(backend))?.tables() ?? [])
      known.push({ backend, table, main: false });
  }
  return known;
}

/** Without a backend, the one where the table is a read-write target. A scoped table answers to its local name too. */
export async function findTable(plane: Plane, projector: Projector, table: string, on?: string): Promise<Destination> {
  const known = await knownTables(plane, projector);
  const backend = on === undefined ? undefined : await plane.read((db) => backendName(db, on));
  const there = known.filter((candidate) => backend === undefined || candidate.backend === backend);
  const exact = there.filter((candidate) => candidate.table === table);
  const found = exact.length > 0 ? exact : there.filter((candidate) => localName(candidate.table) === table);
  const [best] = found.toSorted((a, b) => rank(b) - rank(a));
  if (best) {
    const rivals = found.filter(
      (other) => other.table !== best.table || (other.backend !== best.backend && rank(other) === rank(best)),
    );
    if (rivals.length === 0) return best;
    decline("invalid_argument", `${JSON.stringify(table)} could be ${listed([best, ...rivals])}.`);
  }
  const missing = `There is no table ${JSON.stringify(table)}${backend === undefined ? "" : ` on ${backend}`}`;
  if (known.length === 0) decline("not_found", `${missing}: this deployment has no binding.`);
  const meant = nearest(table, new Set(known.map((candidate) => candidate.table)));
  const close = known.filter((candidate) => candidate.table === meant);
  return decline(
    "not_found",
    `${missing}. ${meant ? `The nearest is ${listed(close)}` : `There are ${listed(known)}`}.`,
  );
}
