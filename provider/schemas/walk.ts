/** A shared type is visited at this many of the places that use it. All of them can be exponentially many. */
export const PLACES_PER_TYPE = 8;

interface Step<Node> {
  readonly node: Node;
  readonly path: string;
  readonly parent?: Step<Node>;
  identity?: string;
}

function isWithin<Node>(step: Step<Node>): boolean {
  for (let above = step.parent; above; above = above.parent) if (above.identity === step.identity) return true;
  return false;
}

/**
 * Visits a schema's places, shallowest first, and stops where a type recurs inside itself. `parts` tells which places
 * are the same type; a place without any is never counted. It keeps no stack, because a chain of references is not
 * held to the nesting limit.
 */
export function walk<Node>(
  root: Node,
  parts: (node: Node) => readonly object[],
  visit: (node: Node, path: string, descend: (child: Node, path: string) => void) => void,
): void {
  const ids = new Map<object, number>();
  const idOf = (part: object): number => ids.get(part) ?? ids.set(part, ids.size).size - 1;
  const visits = new Map<string, number>();
  const queue: Step<Node>[] = [{ node: root, path: "" }];
  for (const step of queue) {
    step.identity = parts(step.node).map(idOf).join();
    if (step.identity !== "") {
      const count = visits.get(step.identity) ?? 0;
      if (count >= PLACES_PER_TYPE || (count > 0 && isWithin(step))) continue;
      visits.set(step.identity, count + 1);
    }
    visit(step.node, step.path, (node, path) => queue.push({ node, path, parent: step }));
  }
}
