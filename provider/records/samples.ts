import { finding, nearest, type Finding } from "../findings";
import { pointerOf, pointerProblem, stepsOf } from "../schemas/pointer";
import { readingsOf, type Reading } from "../schemas/readings";
import type { Json } from "../schemas/types";
import type { Projection } from "../wire";
import { extract, TAKE, valueAt } from "./extraction";

const WANTED = {
  scalar: "a string, number or boolean",
  vector: "an array of numbers",
  time: "an integer of epoch microseconds",
};

function kindOf(value: Json | undefined): string {
  if (value === null) return "null";
  if (typeof value === "object") return Array.isArray(value) ? "an array" : "an object";
  return typeof value === "bigint" ? "a number" : `a ${typeof value}`;
}

/** The pointer with each step replaced by the nearest key that the samples have there. */
function meantPointer(pointer: string, samples: readonly Json[]): string | undefined {
  const meant: string[] = [];
  for (const step of stepsOf(pointer)) {
    const holders = samples.map((sample) => valueAt(sample, pointerOf(meant)));
    const keys = new Set(holders.flatMap((held) => (typeof held === "object" && held ? Object.keys(held) : [])));
    const key = keys.has(step) ? step : nearest(step, keys);
    if (key === undefined) return undefined;
    meant.push(key);
  }
  return pointerOf(meant);
}

function unfilled({ path, role, pointer, wants }: Reading, samples: readonly Json[]): Finding[] {
  const held = samples.map((sample) => valueAt(sample, pointer)).filter((value) => value !== undefined);
  if (pointerProblem(pointer) || held.some((value) => TAKE[wants](value) !== undefined)) return [];
  const kinds = [...new Set(held.map(kindOf))].join(" or ");
  const why = kinds ? `where the samples have ${kinds}, not ${WANTED[wants]}` : "which no sample has";
  const meant = kinds ? undefined : meantPointer(pointer, samples);
  const remedy = meant ? `Did you mean "${meant}"?` : "Correct the pointer, or add a sample that fills it.";
  return [finding("sample/unfilled", path, `${role} reads "${pointer}", ${why}.`, remedy)];
}

/** A finding for each field, vector, node and edge that no sample fills. */
export function checkSampleFill(projection: Projection, samples: readonly Json[]): Finding[] {
  if (samples.length === 0) return [];
  const findings = readingsOf(projection).flatMap((reading) => unfilled(reading, samples));
  const apart = (projection.entity_schema?.edges ?? []).flatMap((edge, index) => {
    const path = `graph.edges[${index}]`;
    const alone = { ...projection, entity_schema: { nodes: [], edges: [edge] } };
    const explained =
      findings.some((item) => item.path.startsWith(path)) ||
      (pointerProblem(edge.from_pointer) ?? pointerProblem(edge.to_pointer));
    if (explained || samples.some((sample) => extract(alone, sample).edges.length > 0)) return [];
    const message = `No sample has both ends of edge "${edge.edge_type}": "${edge.from_pointer}" and "${edge.to_pointer}".`;
    return finding("sample/unfilled", path, message, "Correct the pointers, or add a sample that has both.");
  });
  return [...findings, ...apart];
}
