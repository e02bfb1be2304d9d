import { isNumber, LosslessNumber } from "lossless-json";
import { LineCounter, parseDocument, visit } from "yaml";
import { failure, type LaserDataError } from "../../findings";
import { checkSchemaSize, compactJson, type SchemaJson } from "../json-text";

const unreadable = (cause: string): LaserDataError =>
  failure("schema/invalid", "", `The schema is not valid YAML${cause}.`, "Write one YAML document that JSON can hold.");

/** The JSON text of a YAML document, with every digit of its numbers. */
export function yamlToJson(text: string): string {
  checkSchemaSize(Buffer.byteLength(text));
  const lineCounter = new LineCounter();
  const options = { intAsBigInt: true, merge: true, stringKeys: true, prettyErrors: false, lineCounter };
  const document = parseDocument(text, options);
  const at = (offset = 0): string => {
    const { line, col } = lineCounter.linePos(offset);
    return ` at line ${line}, column ${col}`;
  };
  const [error] = document.errors;
  if (error) throw unreadable(`${at(error.pos[0])}: ${error.message}`);
  if (document.contents === null) return "";
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value !== "number") return;
      if (!Number.isFinite(node.value)) throw unreadable(`${at(node.range?.[0])}: JSON has no ${node.source}`);
      if (node.source && isNumber(node.source)) node.value = new LosslessNumber(node.source);
    },
    Alias(_, node, path) {
      const target = node.resolve(document);
      if (!target || path.includes(target)) {
        throw unreadable(`${at(node.range?.[0])}: *${node.source} ${target ? "contains itself" : "has no anchor"}`);
      }
    },
  });
  try {
    return compactJson(document.toJS({ maxAliasCount: 10_000 }) as SchemaJson);
  } catch (cause) {
    throw unreadable(`: ${(cause as Error).message}`);
  }
}
