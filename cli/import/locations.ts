import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";

const NAME = "pulumi-laserdata";

type Manifest = Partial<Record<"dependencies" | "devDependencies", Record<string, string>>>;

function real(path: string): string {
  return existsSync(path) || dirname(path) === path ? realpathSync(path) : join(real(dirname(path)), basename(path));
}

/** The way from the project, which may not exist yet, to a path. `..` starts from where a symbolic link leads. */
export function fromProject(out: string, path: string): string {
  return relative(real(resolve(out)), real(resolve(path))).replaceAll(sep, "/") || ".";
}

/**
 * What the project depends on to get the release that wrote it: the tarball, git URL or version that this copy was
 * installed from, else this copy's folder. Only a checkout can stand for itself, since npm 10 builds a linked folder.
 */
export function ownDependency(out: string, root: string): string {
  const [host = root] = root.split(`${sep}node_modules${sep}`);
  const file = join(host, "package.json");
  const manifest = (existsSync(file) ? JSON.parse(readFileSync(file, "utf8").trim()) : {}) as Manifest;
  const source = manifest.dependencies?.[NAME] ?? manifest.devDependencies?.[NAME] ?? `file:${root}`;
  return source.replace(/^file:(.*)/s, (_, path: string) => `file:${fromProject(out, resolve(host, path))}`);
}
