import { certainEvaluators, isUnconditional } from "./compare-logic";
import { sizeGaps } from "./compare-scalars";
import { doubt, gap, holds, lift, type Gap, type Prover } from "./gap";
import { describers, evaluatesIndex, isEmpty, itemOf, tupleLength } from "./members";
import { atIndex, createNode, type Node } from "./model";
import { premiseOf, sizeRange, type Premise } from "./premise";
import { refusedBy, withItem } from "./witness";

function containsGaps(
  prover: Prover,
  premise: Premise,
  reader: Node,
  items: readonly Premise[],
  range: { min: number; max: number },
): Gap[] {
  const { contains, limits } = reader;
  if (!contains) return [];
  const { minContains = 1, maxContains = Infinity } = limits;
  const implies = (a: Node, b: Node): boolean => holds(prover, premiseOf(premise.world, [a]), b);
  const enough =
    minContains <= 0 ||
    (range.min >= minContains && items.every((item) => holds(prover, item, contains))) ||
    items.slice(0, range.min).filter((item) => holds(prover, item, contains)).length >= minContains ||
    premise.nodes.some(
      (node) => node.contains && (node.limits.minContains ?? 1) >= minContains && implies(node.contains, contains),
    );
  const few =
    range.max <= maxContains ||
    premise.nodes.some(
      (node) =>
        node.contains && (node.limits.maxContains ?? Infinity) <= maxContains && implies(contains, node.contains),
    );
  if (enough && few) return [];
  const other = premise.nodes.some((node) => node.contains);
  const cause = {
    rule: "constraint",
    writer: other ? "a looser contains" : "no contains",
    reader: "a contains",
  } as const;
  const counts = { minContains, ...(few ? {} : { maxContains, maxItems: maxContains }) };
  const near = gap(cause, premise, createNode({ contains, limits: counts }), false);
  const item = premiseOf(
    premise.world,
    premise.nodes.flatMap((node) => node.contains ?? []),
  );
  return [{ ...near, examples: () => [...near.examples(), ...withItem(premise, 0, refusedBy(item, contains))] }];
}

export function arrayGaps(prover: Prover, premise: Premise, reader: Node): Gap[] {
  const rest = reader.unevaluatedItems;
  const evaluators = rest ? certainEvaluators(prover, premise, reader) : [reader];
  const tuple = tupleLength([...describers(premise), ...evaluators]);
  const range = { ...sizeRange(premise, "array") };
  const items: Premise[] = [];
  const gaps: Gap[] = [];
  for (let index = 0; index <= tuple && index < range.max; index++) {
    const item = itemOf(premise, index);
    if (isEmpty(item)) {
      range.max = index;
      break;
    }
    items.push(item);
    const unevaluated = rest && !evaluatesIndex(evaluators, reader, index);
    const wanted = unevaluated ? rest : atIndex(reader, index);
    if (!wanted) continue;
    const step = index < tuple ? String(index) : "*";
    const found = lift(prover.gaps(item, wanted), step, (values) => withItem(premise, index, values));
    for (const one of unevaluated && !isUnconditional(reader) ? doubt(found) : found) gaps.push(one);
  }
  const unique = premise.nodes.some((node) => node.uniqueItems);
  if (reader.uniqueItems && !unique && range.max > 1) {
    const cause = { rule: "constraint", writer: "no uniqueItems", reader: "uniqueItems" } as const;
    gaps.push(gap(cause, premise, createNode({ uniqueItems: true }), tuple === 0));
  }
  const plain = !unique && !premise.nodes.some((node) => node.contains);
  return [
    ...gaps,
    ...sizeGaps(premise, reader, "array", range, plain),
    ...containsGaps(prover, premise, reader, items, range),
  ];
}
