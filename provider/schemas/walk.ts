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
      if (leading.has(child)) places.push({ vertex: child, path: path + step, above: place });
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
  const ids = new Map<object, number>();
  const idOf = (part: object): number => ids.get(part) ?? ids.set(part, ids.size).size - 1;
  const shared = new Map<string, Vertex<Node, Result>>();
  const vertices: Vertex<Node, Result>[] = [];
  const vertexOf = (node: Node): Vertex<Node, Result> => {
    const identity = parts(node).map(idOf).join();
    let vertex = shared.get(identity);
    if (!vertex) {
      vertices.push((vertex = { node, children: [], parents: [], reports: [], places: 0 }));
      if (identity !== "") shared.set(identity, vertex);
    }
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
