import { isNumber, LosslessNumber } from "lossless-json";
import type * as Yaml from "yaml";
import { failure, type LaserDataError } from "../../findings";
import { checkSchemaSize, compactJson, type SchemaJson } from "../json-text";
import { yaml } from "../yaml-library";

const QUOTE = "Check the indentation, and put quotes around a value that holds a colon or starts with a symbol.";
/** The library's own words for these speak to a programmer who calls it. */
const FAULTS: Partial<Record<Yaml.ErrorCode, readonly [cause: string, remedy: string]>> = {
  MULTIPLE_DOCS: ["a second document starts here", "Keep one schema in each file."],
  DUPLICATE_KEY: ["this key is given twice", "Keep one of the two."],
  NON_STRING_KEY: [
    "a key is a list or a mapping, which JSON cannot hold",
    "Put quotes around text in braces or brackets.",
  ],
  TAB_AS_INDENT: ["a tab is used for indentation", "Indent with spaces."],
  BLOCK_AS_IMPLICIT_KEY: ["a value holds a colon, or the next line is indented too far", QUOTE],
  MULTILINE_IMPLICIT_KEY: ["a key has no colon after it on its line", QUOTE],
  RESOURCE_EXHAUSTION: ["it nests too deeply", "Give the inner schemas names under $defs."],
};

const unreadable = (cause: string, remedy: string): LaserDataError =>
  failure("schema/invalid", "", `The schema is not valid YAML${cause}.`, remedy);

function parse(text: string): { document: Yaml.Document.Parsed; lineCounter: Yaml.LineCounter } {
  const lineCounter = new (yaml().LineCounter)();
  const options = { intAsBigInt: true, merge: true, stringKeys: true, prettyErrors: false, lineCounter };
  // YAML counts a lone CR as a line end, and the parser does not.
  return { document: yaml().parseDocument(text.replace(/\r\n?/g, "\n"), options), lineCounter };
}

/** The JSON text of a YAML document, with every digit of its numbers. */
export function yamlToJson(text: string): string {
  checkSchemaSize(Buffer.byteLength(text));
  const { document, lineCounter } = parse(text);
  const at = (offset = 0): string => {
    const { line, col } = lineCounter.linePos(offset);
    return ` at line ${line}, column ${col}`;
  };
  const [error] = document.errors;
  if (error) {
    const [cause, remedy] = FAULTS[error.code] ?? [error.message, QUOTE];
    throw unreadable(`${at(error.pos[0])}: ${cause}`, remedy);
  }
  if (document.contents === null) return "";
  yaml().visit(document, {
    Pair(_, { key, value }) {
      if (!yaml().isScalar(key) || key.value !== "$ref" || !yaml().isScalar(value) || value.value !== null) return;
      const remedy = "Put the reference in quotes, because # starts a comment in YAML.";
      if (value.comment) throw unreadable(`${at(key.range?.[0])}: $ref has no value`, remedy);
    },
    Scalar(_, node) {
      if (typeof node.value !== "number") return;
      if (!Number.isFinite(node.value)) {
        throw unreadable(
          `${at(node.range?.[0])}: JSON has no ${node.source}`,
          "Write a number, or leave the keyword out.",
        );
      }
      if (node.source && isNumber(node.source)) node.value = new LosslessNumber(node.source);
    },
    Alias(_, node, path) {
      const target = node.resolve(document);
      const place = `${at(node.range?.[0])}: *${node.source}`;
      if (!target) throw unreadable(`${place} has no anchor`, "Define the anchor above, or put the text in quotes.");
      if (path.includes(target)) throw unreadable(`${place} contains itself`, "Use $ref for a recursive schema.");
    },
  });
  try {
    return compactJson(document.toJS({ maxAliasCount: 10_000 }) as SchemaJson);
  } catch (cause) {
    throw cause instanceof ReferenceError
      ? unreadable(": its aliases repeat too much of it", "Use $ref for what is shared.")
      : unreadable(": what << merges is not a mapping", "Give << the alias of a mapping.");
  }
}

/** Gives the line of a pointer in a YAML text, or that of the nearest place around it. */
export function yamlLineFinder(text: string): (pointer: string) => number {
  const { isAlias, isMap, isNode, isScalar, isSeq } = yaml();
  const { document, lineCounter } = parse(text);
  return (pointer) => {
    let node: unknown = document.contents;
    let offset = document.contents?.range[0] ?? 0;
    for (const token of pointer.split("/").slice(1)) {
      const name = token.replaceAll("~1", "/").replaceAll("~0", "~");
      if (isAlias(node)) node = node.resolve(document);
      const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === name) : undefined;
      node = isSeq(node) ? node.items[Number(name)] : pair?.value;
      const start = pair?.key ?? node;
      if (isNode(start)) offset = start.range?.[0] ?? offset;
    }
    return lineCounter.linePos(offset).line;
  };
}
