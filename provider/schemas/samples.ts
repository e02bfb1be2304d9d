import { finding, type Finding } from "../findings";
import type { CompiledSchema, Json } from "./types";

const PROBLEMS_SHOWN = 5;

/** One finding for each sample that is not a record of the schema. */
export function checkSamples(schema: CompiledSchema, samples: readonly Json[]): Finding[] {
  return samples.flatMap((sample, index) => {
    const problems = schema.validate(sample).map(({ path, message }) => `${path || "the record"} ${message}`);
    if (problems.length === 0) return [];
    const more = problems.length > PROBLEMS_SHOWN ? `; and ${problems.length - PROBLEMS_SHOWN} more` : "";
    return finding(
      "schema/sample-invalid",
      `samples[${index}]`,
      `The sample is not a record of ${schema.name ?? "the schema"}: ${problems.slice(0, PROBLEMS_SHOWN).join("; ")}${more}.`,
      "Correct the sample or the schema. A sample is the decoded record, as plain JSON.",
    );
  });
}
