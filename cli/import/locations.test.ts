import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fromProject, ownDependency } from "./locations";

const folder = realpathSync(mkdtempSync(join(tmpdir(), "laserdata-locations-")));
const at = (path: string) => join(folder, path);
mkdirSync(at("deep/app"), { recursive: true });
afterAll(() => rmSync(folder, { recursive: true }));

test("a path from a project behind a symbolic link starts where the link leads", () => {
  symlinkSync(at("deep/app"), at("link"));
  expect(fromProject(at("link/new/infra"), at("ca.pem"))).toBe("../../../../ca.pem");
});

test.each([
  ["file:../release.tgz", "node_modules/pulumi-laserdata", "file:../deep/release.tgz"],
  ["git+ssh://git@example.com/p.git#v1", "node_modules/.pnpm/p/node_modules/pulumi-laserdata", undefined],
])("a copy installed from %s gives the project the same source", (source, root, expected) => {
  writeFileSync(at("deep/app/package.json"), JSON.stringify({ devDependencies: { "pulumi-laserdata": source } }));
  expect(ownDependency(at("infra"), at(`deep/app/${root}`))).toBe(expected ?? source);
});

test("a checkout stands for itself", () => {
  expect(ownDependency(at("infra"), at("checkout"))).toBe("file:../checkout");
});
