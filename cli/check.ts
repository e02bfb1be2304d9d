import { Option, type Command } from "commander";
import colours from "picocolors";
import { formatFinding, isError, LaserDataError, printable, type Finding } from "../provider/findings";
import type { CompatibilityMode, Edit, Verdict } from "../provider/schemas";

interface Options {
  readonly compatibility: CompatibilityMode;
  readonly messageType?: string;
  readonly importPath?: string[];
  readonly json?: boolean;
}

const MODES: readonly CompatibilityMode[] = ["backward", "forward", "full", "none"];
const EDITS_SHOWN = 50;
const SEVERITIES = { error: colours.red, warning: colours.yellow, info: colours.dim };

const EXAMPLES = `
The format is told by extension: .avsc, .json, .yaml, .proto, or .binpb for a descriptor set.
Exit status: 0 fine, 1 a finding that would fail a preview, 2 could not run.

Examples:
  $ pulumi-laserdata check order.v1.avsc order.v2.avsc
  $ pulumi-laserdata check old/order.proto order.proto --message-type shop.Order --compatibility full`;

function editLine({ path, change, old, new: now }: Edit): string {
  const mark = { added: "+", removed: "-", retyped: "~" }[change];
  return printable(`  ${mark} ${path || "(the record)"}: ${[old, now].filter(Boolean).join(" -> ")}`);
}

function findingLines(item: Finding): string[] {
  const line = `${SEVERITIES[item.severity](item.severity)} ${formatFinding(item)}`;
  return item.witness === undefined ? [line] : [line, `  For example: ${printable(item.witness)}`];
}

function conclusion(verdict: Verdict, mode: CompatibilityMode, fails: boolean): string {
  if (mode === "none") return "The schemas differ. Compatibility is not checked.";
  if (verdict === "compatible") return colours.green(`Compatible (${mode}).`);
  if (verdict === "unknown") return colours.yellow(`Cannot tell whether the change is compatible (${mode}).`);
  return fails
    ? colours.red(`Breaking (${mode}).`)
    : colours.yellow(`Breaking (${mode}) in the strict sense, which a preview only warns of.`);
}

/** A failure to load points at a resource's input, which means nothing on the command line. */
function withoutInputPaths(error: unknown): never {
  throw error instanceof LaserDataError
    ? new LaserDataError(error.findings.map((item) => ({ ...item, path: "" })))
    : error;
}

async function check(oldFile: string, newFile: string, options: Options): Promise<void> {
  const { compareSchemas, describeEdits, loadSchema } = await import("../provider/schemas/index.js");
  const protobuf = { messageType: options.messageType, importPaths: options.importPath };
  const previous = await loadSchema({ file: oldFile, protobuf }, { editions: true }).catch(withoutInputPaths);
  const next = await loadSchema({ file: newFile, protobuf }, { editions: true }).catch(withoutInputPaths);
  const same = previous.fingerprint === next.fingerprint;
  const { verdict, findings } = await compareSchemas(previous, next, options.compatibility);
  const fails = findings.some(isError);
  process.exitCode = fails ? 1 : 0;

  if (options.json) return console.log(JSON.stringify({ same, verdict, findings }, null, 2));
  if (same && findings.length === 0) {
    const documented = previous.documentation !== next.documentation;
    return console.log(colours.green(`The same schema${documented ? "; only its documentation differs" : ""}.`));
  }
  const edits = describeEdits(previous, next);
  const lines = [
    ...edits.slice(0, EDITS_SHOWN).map(editLine),
    ...(edits.length > EDITS_SHOWN ? [`  and ${edits.length - EDITS_SHOWN} more`] : []),
    ...findings.flatMap(findingLines),
    conclusion(verdict, options.compatibility, fails),
  ];
  console.log(lines.join("\n"));
}

export function addCheck(program: Command): void {
  const mode = new Option("--compatibility <mode>", "what the change must keep").choices(MODES).default("backward");
  // Other registries write the modes in capitals.
  const parseMode = mode.parseArg;
  mode.argParser((text, previous) => parseMode?.(text.toLowerCase(), previous));
  program
    .command("check")
    .description("Compare two schema files as a preview would, with no Pulumi and no server.")
    .argument("<old>", "the schema that existing records were written with")
    .argument("<new>", "the edited schema")
    .addOption(mode)
    .option("--message-type <name>", "Protobuf: the message's full name")
    .option(
      "--import-path <folder>",
      "Protobuf: a folder in which imports are looked up; can be repeated",
      (folder: string, folders: string[] = []) => [...folders, folder],
    )
    .option("--json", "print {same, verdict, findings}")
    .addHelpText("after", EXAMPLES)
    .action(check);
}
