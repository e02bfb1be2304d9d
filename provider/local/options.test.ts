import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { localOptionsFromUrl } from "./options";

test.each([
  ["file://.laserdata", resolve(".laserdata")],
  ["file://./Data/", resolve("Data")],
  ["FILE://MyData", resolve("MyData")],
  ["file://../up?dialect=index", resolve("../up")],
  ["file:///srv/my data", "/srv/my data"],
  ["file:///srv/my%20data%3F", "/srv/my data?"],
  ["file://localhost/srv/data", "/srv/data"],
  ["file:///srv/100%/c#/a+b", "/srv/100%/c#/a+b"],
  ["file://~/data", join(homedir(), "data")],
])("%s names its folder", (url, folder) => {
  expect(localOptionsFromUrl(url).data).toBe(folder);
});

test("the query takes what serve takes", () => {
  const query =
    "backend=warehouse:columnar&backend=a:b:iceberg,mode=lakehouse,generation=3,ready=false,capabilities=ingest+sql" +
    "&dialect=INDEX&apply-delay=200ms&paged-lists&graph=false&size-floor=1MiB";
  expect(localOptionsFromUrl(`file:///d?${query}`)).toEqual({
    data: "/d",
    dialect: "index",
    applyDelayMs: 200,
    pagedLists: true,
    graph: false,
    sizeFloorBytes: 2 ** 20,
    backends: [
      { id: "warehouse", kind: "columnar" },
      { id: "a:b", kind: "iceberg", mode: "lakehouse", generation: 3, ready: false, capabilities: ["ingest", "sql"] },
    ],
  });
});

test.each([
  ["file://", "names no folder"],
  ["file://d?applyDelay=1s", "Did you mean apply-delay?"],
  ["file://d?__proto__=1", "has no option"],
  ["file://d?dialect=new", "targets, index or plain"],
  ["file://d?apply-delay=200", "such as 200ms"],
  ["file://d?backend=warehouse", "id:kind"],
  ["file://d?backend=a:b,generation=x", "id:kind"],
  ["file://d?backend=a:b&backend=a:c", "given twice"],
  ["file://d?require-scope", "Set dialect to index"],
])("%s is refused with a remedy", (url, text) => {
  expect(() => localOptionsFromUrl(url)).toThrow(text);
});
