import * as pulumi from "@pulumi/pulumi";
import { Stream } from "../plugin";

const usual = Error.prepareStackTrace;
let printed: string[];
const print = (_, calls) => (
  printed.push(calls[0].getFunctionName()),
  calls.map((call) => `    at ${call}`).join("\n")
);

beforeAll(() =>
  pulumi.runtime.setMocks({ newResource: ({ inputs }) => ({ id: "1", state: inputs }), call: () => ({}) }),
);
beforeEach(() => ([printed, Error.prepareStackTrace] = [[], print]));
afterEach(() => {
  Error.prepareStackTrace = usual;
  delete process.env.PULUMI_DEBUG_PROMISE_LEAKS;
});

test("declaring a resource prints the trace of its source position, and none for leaked promises", () => {
  new Stream("quiet", { name: "shop" });
  expect(printed).toEqual(["callsites"]);
  expect(Error.prepareStackTrace).toBe(print);
});

test("whoever looks for a leaked promise gets the traces", () => {
  process.env.PULUMI_DEBUG_PROMISE_LEAKS = "1";
  new Stream("debugged", { name: "shop" });
  expect(printed).toContain("debuggablePromise");
});

test("an error in a program's own transformation keeps its trace", () => {
  let trace;
  function refusing(): never {
    const error = new Error("not here");
    trace = error.stack;
    throw error;
  }
  expect(() => new Stream("refused", { name: "shop" }, { transformations: [refusing] })).toThrow("not here");
  expect(trace).toMatch(/at refusing .*leak-traces\.test\.ts/);
  expect(Error.prepareStackTrace).toBe(print);
});
