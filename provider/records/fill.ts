import type { Projection } from "../wire";
import type { Extracted } from "./extraction";

/** One thing that a projection yields: a field, its vector, or the nodes or edges of one name. */
export interface Fill {
  /** Tells it from the others, and finds it again in an edited projection. */
  readonly key: string;
  /** As a report names it: `amount`, `the vector`, `node Service`. */
  readonly label: string;
  /** The input that declares it. */
  readonly path: string;
  /** How many records gave it a value. */
  filled: number;
}

export interface Filling {
  readonly fills: readonly Fill[];
  add(extracted: Extracted): void;
}

type Column = Fill & { readonly isIn: (extracted: Extracted) => boolean };

function columnsOf({ extraction, entity_schema: graph }: Projection): Column[] {
  const column = (kind: string, label: string, path: string, isIn: Column["isIn"]): Column => {
    return { key: `${kind} ${label}`, label, path, filled: 0, isIn };
  };
  const all = [
    ...extraction.fields.map(({ name }, index) =>
      column("field", name, `fields[${index}].pointer`, ({ fields }) => fields.has(name)),
    ),
    column("vector", "the vector", "vectorField", ({ vector }) => vector !== undefined),
    ...(graph?.nodes ?? []).flatMap(({ label }, index) => [
      column("node", `node ${label}`, `graph.nodes[${index}].valuePointer`, ({ nodes }) =>
        nodes.some((node) => node.label === label),
      ),
      column("vector", `the vector of node ${label}`, `graph.nodes[${index}].embeddingPointer`, ({ nodes }) =>
        nodes.some((node) => node.label === label && node.embedding !== undefined),
      ),
    ]),
    ...(graph?.edges ?? []).map(({ edge_type: type }, index) =>
      column("edge", `edge ${type}`, `graph.edges[${index}]`, ({ edges }) =>
        edges.some((edge) => edge.edgeType === type),
      ),
    ),
  ];
  return all.filter(({ key }, index) => all.findIndex((other) => other.key === key) === index);
}

/** Counts, for each thing that a projection yields, the records that fill it. */
export function countFills(projection: Projection): Filling {
  const columns = columnsOf(projection);
  return {
    fills: columns,
    add(extracted) {
      for (const column of columns) if (column.isIn(extracted)) column.filled++;
    },
  };
}
