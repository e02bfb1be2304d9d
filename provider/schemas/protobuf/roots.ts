import { dirname, join, resolve, sep } from "node:path";
import { z } from "zod";
import { isWithin, showPath, type SchemaFiles } from "../files";
import { yaml } from "../yaml-library";

const paths = z.array(z.coerce.string()).nullish();
const BufConfig = z.object({
  version: z.string().optional(),
  modules: z.array(z.object({ path: z.coerce.string().default(".") })).nullish(),
  directories: paths,
  build: z.object({ roots: paths }).nullish(),
  deps: paths,
});

export interface BufWorkspace {
  readonly roots: readonly string[];
  readonly hasDeps?: boolean;
  /** What to tell someone whose import is in none of them. */
  readonly notes: readonly string[];
}

export function upFrom(folder: string): string[] {
  return folder === dirname(folder) ? [folder] : [folder, ...upFrom(dirname(folder))];
}

/** The root that the package implies, the file's folder, and the folders from there up to the working directory. */
export function impliedRoots(file: string, packageName: string): string[] {
  const folder = dirname(file);
  const packagePath = sep + packageName.replaceAll(".", sep);
  const roots = packageName && folder.endsWith(packagePath) ? [resolve(folder.slice(0, 1 - packagePath.length))] : [];
  return [...roots, folder, ...upFrom(folder).filter((above) => isWithin(process.cwd(), above))];
}

function readConfig(path: string, files: SchemaFiles): BufWorkspace {
  let config: z.infer<typeof BufConfig>;
  try {
    config = BufConfig.parse(yaml().parse(files.text(path).replace(/\r\n?/g, "\n"), { logLevel: "error" }) ?? {});
  } catch {
    return { roots: [], notes: [`${showPath(path)} is not a configuration that buf reads, so its roots are unknown.`] };
  }
  const { modules, directories, build, deps } = config;
  const listed = modules?.map((module) => module.path) ?? directories ?? build?.roots ?? [];
  return {
    roots: (listed.length > 0 ? listed : ["."]).map((root) => resolve(dirname(path), root)),
    hasDeps: Boolean(deps?.length),
    notes: deps?.length ? [`The deps of ${showPath(path)} (${deps.join(", ")}) are not downloaded.`] : [],
  };
}

/** The modules of each buf.yaml and buf.work.yaml above a file, nearest first, and the file's own module before the others. */
export function bufWorkspace(file: string, files: SchemaFiles): BufWorkspace {
  const configs = upFrom(dirname(file))
    .flatMap((folder) => ["buf.yaml", "buf.work.yaml"].map((name) => join(folder, name)))
    .filter((path) => files.isFile(path))
    .map((path) => files.once(readConfig, path, () => readConfig(path, files)));
  const roots = configs.flatMap((config) => config.roots);
  return {
    roots: [...roots.filter((root) => isWithin(root, file)), ...roots],
    hasDeps: configs.some((config) => config.hasDeps),
    notes: configs.flatMap((config) => config.notes),
  };
}
