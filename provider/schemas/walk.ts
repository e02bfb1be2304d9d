/** What is found in a shared type is reported at this many of the places that use it. All can be exponentially many. */
export const PLACES_PER_TYPE = 8;

/** What a visit can do at a node, which does not know its path: it may be reached by many. */
export interface Visit<Node, Result> {
  /** `step` is what the child adds to the path, such as `/sku`. */
  readonly descend: (child: Node, step: string) => void;
  readonly report: (resultAt: (path: string) => Result) => void;
}

interface Vertex<Node, Result> {
  readonly node: Node;
  readonly children: [step: string, child: Vertex<Node, Result>][];
  readonly parents: Vertex<Node, Result>[];
  readonly reports: ((path: string) => Result)[];
  places: number;
}

interface Place<Node, Result> {
  readonly vertex: Vertex<Node, Result>;
  readonly path: string;
  readonly above?: Place<Node, Result>;
}

/** A map whose keys are lists of objects, one level for each. */
interface Slot<Value> {
  held?: Value;
  within?: Map<object, Slot<Value>>;
}

function slotWithin<Value>(outer: Slot<Value>, key: object): Slot<Value> {
  let slot = outer.within?.get(key);
  if (!slot) (outer.within ??= new Map()).set(key, (slot = {}));
  return slot;
}

function isWithin<Node, Result>(place: Place<Node, Result> | undefined, vertex: Vertex<Node, Result>): boolean {
  while (place && place.vertex !== vertex) place = place.above;
  return place !== undefined;
}

/** Follows only the ways that lead to a report, shallowest first, and stops where a type recurs inside itself. */
function reportsAtPlaces<Node, Result>(vertices: readonly Vertex<Node, Result>[]): Result[] {
  const leading = new Set(vertices.filter(({ reports }) => reports.length > 0));
  for (const { parents } of leading) for (const parent of parents) leading.add(parent);
  const results: Result[] = [];
  const places: Place<Node, Result>[] = vertices.slice(0, 1).map((vertex) => ({ vertex, path: "" }));
  for (const place of places) {
    const { vertex, path, above } = place;
    if (vertex.places >= PLACES_PER_TYPE || (vertex.places > 0 && isWithin(above, vertex))) continue;
    vertex.places++;
    for (const resultAt of vertex.reports) results.push(resultAt(path));
    for (const [step, child] of vertex.children) {
      if (child.places < PLACES_PER_TYPE && leading.has(child))
        places.push({ vertex: child, path: path + step, above: place });
    }
  }
  return results;
}

/**
 * Visits each node of a schema once, and gives what the visits report at the places where their nodes are used. Nodes
 * with the same `parts` are one node; one without any is never shared. Nothing here recurses, because a chain of
 * references is not held to the nesting limit.
 */
export function walk<Node, Result>(
  root: Node,
  parts: (node: Node) => readonly object[],
  visit: (node: Node, actions: Visit<Node, Result>) => void,
): Result[] {
  const shared: Slot<Vertex<Node, Result>> = {};
  const vertices: Vertex<Node, Result>[] = [];
  const vertexOf = (node: Node): Vertex<Node, Result> => {
    const slot = parts(node).reduce(slotWithin, shared);
    if (slot.held) return slot.held;
    const vertex = { node, children: [], parents: [], reports: [], places: 0 };
    vertices.push(vertex);
    if (slot !== shared) slot.held = vertex;
    return vertex;
  };
  vertexOf(root);
  for (const vertex of vertices) {
    visit(vertex.node, {
      descend(node, step) {
        const child = vertexOf(node);
        vertex.children.push([step, child]);
        child.parents.push(vertex);
      },
      report: (resultAt) => void vertex.reports.push(resultAt),
    });
  }
  return reportsAtPlaces(vertices);
}
