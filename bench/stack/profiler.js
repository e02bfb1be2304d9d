// Preloaded into the provider: counts V8's samples of the main thread by the part of the code that they fall in.
// The engine may kill the provider, so the counts are written as they grow.
const { readFileSync } = require("node:fs");
const { Session } = require("node:inspector");
const { saveReading } = require("./reading");

const PARTS = {
  "gRPC and Pulumi":
    /node_modules\/(@grpc|@pulumi|google-protobuf)\/|node:internal\/http2\/|^provider\/plugin\/(protocol|struct)/,
  "HTTP and registry": /^provider\/(iggy|registry|wire)\/|node:_?http/,
  "Parsing inputs and state": /node_modules\/zod\//,
  Schemas: /^provider\/(schemas|records)\//,
  "Claims file": /^provider\/lifecycle\/claims/,
  "Other provider code": /^provider\//,
};
const [LOADING, RUNTIME] = ["Loading modules", "GC and runtime"];
const counts = Object.fromEntries([LOADING, ...Object.keys(PARTS), RUNTIME].map((part) => [part, 0]));

const sources = new Map();

/** The bundler names each source file in a comment above its code. */
function sourceOf({ url, lineNumber }) {
  if (!url.includes("/dist/bundle/")) return url;
  if (!sources.has(url)) {
    let source = url;
    const lines = readFileSync(new URL(url, "file:"), "utf8").split("\n");
    sources.set(
      url,
      lines.map((line) => (source = /^\/\/ (\S+\.\w+)$/.exec(line)?.[1] ?? source)),
    );
  }
  return sources.get(url)[lineNumber];
}

/** A sample belongs to the innermost frame that is in a part, unless a module is being loaded. */
function count({ nodes }) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const visit = ({ callFrame, hitCount = 0, children = [] }, caller) => {
    const [url, { functionName }] = [sourceOf(callFrame), callFrame];
    if (functionName === "(idle)" || (url.endsWith("profiler.js") && caller !== LOADING)) return;
    const loading = caller === LOADING || url.startsWith("node:internal/modules/");
    const part = loading ? LOADING : (Object.keys(PARTS).find((name) => PARTS[name].test(url)) ?? caller);
    counts[part] += hitCount;
    for (const id of children) visit(byId.get(id), part);
  };
  visit(nodes[0], RUNTIME);
  saveReading({ samples: counts });
}

const session = new Session();
session.connect();
session.post("Profiler.enable");
session.on("Profiler.consoleProfileFinished", ({ params }) => count(params.profile));

// The profiles overlap, because starting one while none runs makes V8 list all its code again.
let turn = 0;
console.profile(String(turn));
setInterval(function nextProfile() {
  console.profile(String(++turn));
  console.profileEnd(String(turn - 1));
}, 250).unref();
