import { ANYTHING, createNode, inPlace, SINGLE, type Node } from "./model";
import { keyOf, remember } from "./values";

interface Outline {
  /** Everything that the node says by itself, and where its subschemas sit. */
  readonly text: string;
  readonly children: readonly Node[];
}

const outlines = new WeakMap<Node, Outline>();

function outline(node: Node): Outline {
  const known = outlines.get(node);
  if (known) return known;
  const names = [...node.properties.keys()].sort();
  const singles = SINGLE.filter((keyword) => node[keyword]);
  const made = {
    text: JSON.stringify([
      [node.kinds?.toSorted(), node.values && [...node.values.keys()].sort(), keyOf(node.limits), node.hints],
      [node.pattern?.source, node.uniqueItems, node.required.toSorted(), names, singles],
      [node.patternProperties.map(({ source }) => source), node.prefixItems.length],
      [node.all.length, node.anyOf?.length, node.oneOf?.length, node.conditions.length],
    ]),
    children: [
      ...names.map((name) => node.properties.get(name) as Node),
      ...singles.map((keyword) => node[keyword] as Node),
      ...node.patternProperties.map((pattern) => pattern.node),
      ...node.prefixItems,
      ...inPlace(node),
    ],
  };
  outlines.set(node, made);
  return made;
}

/** Whether two nodes have the same keywords, whatever their subschemas say. */
export const sameOutline = (a: Node, b: Node): boolean => outline(a).text === outline(b).text;

const REFERENCE = createNode({ all: [ANYTHING] });

/** Looks through nodes that only refer to another, so that a type is the same question wherever it is used. */
export function referent(node: Node): Node {
  while (node.all.length === 1 && sameOutline(node, REFERENCE)) node = node.all[0] as Node;
  return node;
}

export type Same = (a: Node, b: Node) => boolean;

interface Pair {
  readonly a: Node;
  readonly b: Node;
  readonly parent?: Pair;
}

/** Tells whether two nodes say the same, through references. This is how unchanged keywords stay out of the way. */
export function sameness(): Same {
  const answers = new Map<Node, Map<Node, boolean>>();
  const about = (node: Node): Map<Node, boolean> => remember(answers, node, () => new Map<Node, boolean>());
  return (first, second) => {
    if (first === second) return true;
    if (!sameOutline(first, second)) return false;
    const known = about(first).get(second);
    if (known !== undefined) return known;
    const assumed: Pair[] = [];
    const queue: Pair[] = [{ a: first, b: second }];
    for (const pair of queue) {
      const { a, b } = pair;
      const answer = a === b || about(a).get(b);
      if (answer) continue;
      if (answer === false || !sameOutline(a, b)) {
        for (const guess of assumed) about(guess.a).delete(guess.b);
        for (let at: Pair | undefined = pair; at; at = at.parent) about(at.a).set(at.b, false);
        return false;
      }
      about(a).set(b, true);
      assumed.push(pair);
      const others = outline(b).children;
      outline(a).children.forEach((child, index) => queue.push({ a: child, b: others[index] as Node, parent: pair }));
    }
    return true;
  };
}
