import { checkSampleFill, extract, route } from ".";
import { valueAt } from "./extraction";
import { bindingOf, projectionOf, text } from "./fixtures/declarations";

const fieldsOf = (...args: Parameters<typeof extract>) => Object.fromEntries(extract(...args).fields);
const at = (pointer: string) => projectionOf([{ name: "x", pointer }]);

const graph = projectionOf([], {
  kind: 1,
  entity_schema: {
    nodes: [
      { label: "Service", value_pointer: "/service", embedding_pointer: "/vector" },
      { label: "Component", value_pointer: "/component" },
    ],
    edges: [
      { edge_type: "depends_on", from_pointer: "/service", to_pointer: "/component", valid_from_pointer: "/since" },
    ],
  },
});

describe("extract", () => {
  test("takes scalars, falsy ones too, and leaves out null, objects, arrays and what is missing", () => {
    const record = { text: "", zero: 0, no: false, big: 2n ** 60n, none: null, object: {}, array: [1] };
    expect(fieldsOf(projectionOf([...Object.keys(record), "missing"]), record)).toEqual({
      text: "",
      zero: 0,
      no: false,
      big: 2n ** 60n,
    });
  });

  test.each([
    ["/a~1b/~0", 1],
    ["/list/1", "second"],
    ["/", "blank"],
    ["/own/length", 3],
    ["/__proto__/x", 4],
    ["/list/01", undefined],
    ["/list/-", undefined],
    ["/list/length", undefined],
    ["/list/0/length", undefined],
    ["/constructor/name", undefined],
    ["list/1", undefined],
  ])("the pointer %s gives %s", (pointer, value) => {
    const record = JSON.parse(
      '{"a/b":{"~":1},"list":["first","second"],"":"blank","own":{"length":3},"__proto__":{"x":4}}',
    );
    expect(fieldsOf(at(pointer), record).x).toBe(value);
  });

  test("the empty pointer is the record itself", () => {
    expect(fieldsOf(at(""), 5)).toEqual({ x: 5 });
  });

  test("an index header wins over the payload, adds undeclared fields, and needs no record", () => {
    const headers = [
      text("agdx.idx.id", "stamped"),
      text("agdx.idx.__proto__", "p"),
      text("agdx.idx.", "no"),
      text("other", "no"),
    ];
    const expected = [
      ["id", "stamped"],
      ["__proto__", "p"],
    ];
    expect([...extract(projectionOf(["id"]), { id: "own" }, headers).fields]).toEqual(expected);
    expect([...extract(projectionOf(["id"]), undefined, headers).fields]).toEqual(expected);
  });

  test.each([
    ["int", "42", 42],
    ["int", "9223372036854775807", 2n ** 63n - 1n],
    ["int", "4.5", "4.5"],
    ["float", "4.5", 4.5],
    ["bool", "false", false],
    ["text", "42", "42"],
    [undefined, "42", "42"],
  ])("the hint %s makes the header %j into %s, and leaves a payload's value alone", (field_type, stamped, value) => {
    const projection = projectionOf([{ name: "x", pointer: "/x", field_type }]);
    expect(fieldsOf(projection, {}, [text("agdx.idx.x", stamped)]).x).toBe(value);
    expect(fieldsOf(projection, { x: stamped }).x).toBe(stamped);
  });

  test("the vector is at /embedding unless another pointer is named, and holds only numbers", () => {
    const record = { embedding: [0.5, 1], other: [2], mixed: [1, "2"], empty: [] };
    const vectorAt = (vector_field?: string) =>
      extract(projectionOf([], { extraction: { fields: [], inline_payload: true, vector_field } }), record).vector;
    expect([undefined, "/other", "/mixed", "/empty"].map(vectorAt)).toEqual([[0.5, 1], [2], undefined, undefined]);
  });

  test.each([
    [true, true, undefined, true],
    [true, false, undefined, false],
    [false, true, undefined, false],
    [true, true, false, false],
    [false, false, true, true],
  ])(
    "with the flags %s and %s and the header %s, inlining is %s",
    (inline_payload, inline_payload_default, value, inline) => {
      const projection = projectionOf([], { extraction: { fields: [], inline_payload }, inline_payload_default });
      const headers = value === undefined ? [] : [{ key: "agdx.inline", kind: "bool", value }];
      expect(extract(projection, {}, headers).inline).toBe(inline);
    },
  );

  test("a graph gives the nodes that have a value, and the edges that have both ends", () => {
    expect(extract(graph, { service: "api", component: "db", vector: [1], since: 5 })).toMatchObject({
      nodes: [
        { label: "Service", value: "api", embedding: [1] },
        { label: "Component", value: "db" },
      ],
      edges: [{ edgeType: "depends_on", from: "api", to: "db", validFrom: 5, validTo: undefined }],
    });
    expect(extract(graph, { service: "api" })).toMatchObject({ nodes: [{ value: "api" }], edges: [] });
  });
});

describe("route", () => {
  const binding = bindingOf("orders", { allowed_projections: ["order.v2"] });

  test("a record goes to the projection that it stamps, or to the default", () => {
    expect(route(binding, [text("agdx.ref", "order.v2")]).projection).toBe("order.v2");
    expect(route(binding, [text("agdx.ref", "order.v1")]).projection).toBe("order.v1");
    expect(route(binding, []).projection).toBe("order.v1");
  });

  test("a stamp that is not admitted does not fall back on the default", () => {
    expect(route(binding, [text("agdx.ref", "other")])).toEqual({ kind: "not_allowed", ref: "other" });
  });

  test("without a default, an unstamped record is skipped", () => {
    expect(route({ ...binding, default_projection: null }, [])).toEqual({ kind: "unstamped" });
  });
});

describe("checkSampleFill", () => {
  test("a field is filled if any one sample fills it", () => {
    expect(checkSampleFill(projectionOf(["a", "b"]), [{ a: 0 }, { b: false }])).toEqual([]);
  });

  test("an unfilled field is named by its input, with the pointer that was probably meant", () => {
    const projection = projectionOf(["id", { name: "amount", pointer: "/Kind/amountCents" }]);
    expect(checkSampleFill(projection, [{ id: 1, kind: { amount_cents: 5 } }])).toMatchObject([
      { code: "sample/unfilled", path: "fields[1].pointer", remedy: 'Did you mean "/kind/amount_cents"?' },
    ]);
  });

  test("it says what the samples hold instead", () => {
    const projection = projectionOf(["a"], { extraction: { fields: [], inline_payload: true, vector_field: "/v" } });
    expect(checkSampleFill(projection, [{ a: null, v: "1" }, { a: {} }])).toMatchObject([
      { path: "fields[0].pointer", message: expect.stringContaining("have null or an object") },
      { path: "vectorField", message: expect.stringContaining("a string, not an array of numbers") },
    ]);
  });

  test("nodes and edges count too, and an edge needs both ends in one sample", () => {
    const paths = (samples) => checkSampleFill(graph, samples).map(({ path }) => path);
    expect(paths([{ service: "api", vector: [1], since: 1 }])).toEqual([
      "graph.nodes[1].valuePointer",
      "graph.edges[0].toPointer",
    ]);
    expect(paths([{ service: "api", vector: [1], since: 1 }, { component: "db" }])).toEqual(["graph.edges[0]"]);
  });
});

test.each(["constructor", "length", "__proto__", "toString", "at"])("%s is found only where a record has it", (key) => {
  const record = JSON.parse(`{"own": {"${key}": 1}, "object": {}, "list": [1], "text": "abc", "none": null}`);
  expect(valueAt(record, `/own/${key}`)).toBe(1);
  for (const holder of ["", "/object", "/list", "/text", "/none", "/absent", "/__proto__", "/list/__proto__"]) {
    expect(valueAt(record, `${holder}/${key}`)).toBeUndefined();
  }
});
