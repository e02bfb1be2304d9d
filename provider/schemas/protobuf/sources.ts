import { readFile, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { failure } from "../../findings";
import { checkSchemaSize, MAX_SCHEMA_DEPTH } from "../json-text";
import { tooDeep } from "./descriptor";

/** A .proto file, under the name by which others import it. */
export interface ProtoSource {
  readonly name: string;
  /** Where it is, as messages show it. */
  readonly shown: string;
  readonly text: string;
}

interface Outline {
  readonly package: string;
  readonly imports: readonly { readonly name: string; readonly offset: number }[];
}

const TOKEN = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|[\w.]+|[{};]/g;

function isWithin(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

const show = (path: string): string => (isWithin(process.cwd(), path) ? relative(process.cwd(), path) || "." : path);

function placeOf({ shown, text }: Omit<ProtoSource, "name">, offset: number): string {
  const lines = text.slice(0, offset).split("\n");
  return `${shown}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
}

export async function isFile(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isFile() ?? false;
}

export async function readSchemaFile(path: string): Promise<Buffer> {
  const unreadable = (error: NodeJS.ErrnoException): never => {
    const causes: Record<string, string> = {
      ENOENT: "there is no such file",
      EISDIR: "it is a folder",
      EACCES: "permission is denied",
    };
    const cause = `Cannot read ${show(resolve(path))}: ${causes[error.code ?? ""] ?? error.code}.`;
    throw failure("schema/unreadable", "", cause, `Correct the path. A relative one starts at ${process.cwd()}.`);
  };
  checkSchemaSize((await stat(path).catch(unreadable)).size);
  return readFile(path).catch(unreadable);
}

async function readProto(path: string): Promise<Omit<ProtoSource, "name">> {
  const text = new TextDecoder().decode(await readSchemaFile(path)).replace(/\r\n?/g, "\n");
  if (text.includes("\0")) {
    const remedy = "Save it as UTF-8, not UTF-16. A compiled descriptor set goes in `descriptorSet`.";
    throw failure("schema/unreadable", "", `${show(path)} is not UTF-8 text.`, remedy);
  }
  return { shown: show(path), text };
}

/** Finds the package and the imports without the compiler, which an unchanged schema must not need. */
function outline(source: Omit<ProtoSource, "name">): Outline {
  const imports: Outline["imports"][number][] = [];
  let name = "";
  let depth = 0;
  let statement: RegExpExecArray[] = [];
  for (const match of source.text.matchAll(TOKEN)) {
    const token = match[0];
    if (token === "{" && ++depth > MAX_SCHEMA_DEPTH) throw tooDeep(placeOf(source, match.index));
    if (token === "}") depth--;
    if (token === ";") {
      const [keyword, ...rest] = statement;
      const strings = rest.filter(([text]) => /^["']/.test(text));
      if (keyword?.[0] === "package") name = rest.map(([text]) => text).join("");
      if (
        keyword?.[0] === "import" &&
        strings[0] &&
        strings.length >= rest.length - 1 &&
        rest.at(-1) === strings.at(-1)
      ) {
        imports.push({ name: strings.map(([text]) => text.slice(1, -1)).join(""), offset: strings[0].index });
      }
    }
    if (";{}".includes(token)) statement = [];
    else if (depth === 0 && !token.startsWith("/")) statement.push(match);
  }
  return { package: name, imports };
}

/** The root that the package implies, the file's folder, and the folders from there up to the working directory. */
function impliedRoots(file: string, packageName: string): string[] {
  const folder = dirname(file);
  const packagePath = sep + packageName.replaceAll(".", sep);
  const roots = packageName && folder.endsWith(packagePath) ? [resolve(folder.slice(0, 1 - packagePath.length))] : [];
  roots.push(folder);
  for (let at = folder; at !== process.cwd() && isWithin(process.cwd(), at); at = dirname(at)) roots.push(dirname(at));
  return roots;
}

async function checkImportPath(path: string): Promise<string> {
  if ((await stat(path).catch(() => undefined))?.isDirectory()) return resolve(path);
  const remedy = `Correct importPaths. A relative path starts at ${process.cwd()}.`;
  throw failure("schema/import-missing", "", `The import path ${path} is not a folder.`, remedy);
}

/** A file and all that it imports, the file first. Nothing else in its folder is read. */
export async function gatherSources(file: string, importPaths: readonly string[]): Promise<ProtoSource[]> {
  const path = resolve(file);
  const main = await readProto(path);
  const given = await Promise.all(importPaths.map(checkImportPath));
  const roots = [...new Set([...given, ...impliedRoots(path, outline(main).package)])];

  async function locate(name: string): Promise<string | undefined> {
    for (const root of roots) if (await isFile(join(root, name))) return join(root, name);
    return undefined;
  }

  const route = relative(roots.find((root) => isWithin(root, path)) ?? dirname(path), path).replaceAll(sep, "/");
  // Where an import of that name means another file, this one steps aside. The compiler takes only `.proto`.
  const free = (await locate(route)) === path ? route : `main/${basename(path)}`;
  const name = `${free.replace(/\.proto$/i, "")}.proto`;
  const sources = new Map<string, ProtoSource>([[name, { name, ...main }]]);

  for (const source of sources.values()) {
    for (const { name, offset } of outline(source).imports) {
      if (sources.has(name)) continue;
      const place = (): string => `${placeOf(source, offset)}: the import "${name}"`;
      if (/[\\:]/.test(name) || name.split("/").some((part) => ["", ".", ".."].includes(part))) {
        const remedy =
          "Write it from an import root, with forward slashes and no `.` or `..`, and list that root in importPaths.";
        throw failure("schema/import-missing", "", `${place()} is not a path that Protobuf allows.`, remedy);
      }
      const found = await locate(name);
      if (found) sources.set(name, { name, ...(await readProto(found)) });
      // The compiler brings the well-known types.
      else if (!name.startsWith("google/protobuf/")) {
        const cause = `${place()} is in none of these folders: ${roots.map(show).join(", ")}.`;
        throw failure(
          "schema/import-missing",
          "",
          cause,
          "Add the folder that holds it to importPaths. Nothing is downloaded.",
        );
      }
    }
  }
  return [...sources.values()];
}
