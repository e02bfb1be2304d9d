// `make demo`: the marketplace example on the real engine and a local deployment, from nothing each time.
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { bold } = require("picocolors");
const { connect } = require("pulumi-laserdata/client");
const { ROOT, copyExample, openInlineStack, runEntry } = require("./project");

const folder = path.join(ROOT, ".demo");
const url = pathToFileURL(path.join(folder, ".laserdata")).href;
const entry = path.join(folder, "index.ts");

const heading = (text) => console.log(`\n${bold(`== ${text}`)}\n`);

function cli(...args) {
  execFileSync(process.execPath, [path.join(ROOT, "dist/cli/main.js"), ...args], { cwd: folder, stdio: "inherit" });
}

const printed = {
  color: process.stdout.isTTY ? "always" : "never",
  suppressProgress: true,
  onOutput: (text) => process.stdout.write(text),
};

async function writeOrders() {
  const { webOrders } = runEntry(path.join(folder, "web-orders"));
  const connection = await connect({ url });
  const orders = await connection.open(webOrders, { stream: "photon" });
  orders.write({ order: "o-1001", customer: "c-17", amount_cents: 4990, address: { city: "Lisbon" } });
  orders.write({ order: "o-1002", customer: "c-42", amount_cents: 1250, address: { city: "Kraków" } });
  orders.write({ order: "o-1003", customer: "c-17", amount_cents: 18_000, address: { city: "Lisbon" } });
  await connection.close();
}

/** Previews the program with each `[before, after]` replaced, and says whether the preview passed. */
async function previewEdit(stack, ...edits) {
  const original = fs.readFileSync(entry, "utf8");
  for (const [before, after] of edits) console.log(`  - ${before}\n  + ${after}\n`);
  fs.writeFileSync(
    entry,
    edits.reduce((text, [before, after]) => text.replace(before, after), original),
  );
  const passed = await stack.preview({ ...printed, diff: true }).then(
    () => true,
    () => false,
  );
  fs.writeFileSync(entry, original);
  return passed;
}

async function main() {
  fs.rmSync(folder, { recursive: true, force: true });
  copyExample("marketplace", folder);
  const stack = await openInlineStack(folder, async () => runEntry(entry));

  heading("pulumi up, on examples/marketplace");
  await stack.up(printed);

  heading("The commands that it sent: pulumi-laserdata log");
  cli("log", "--url", url);

  heading("An application writes three typed orders: pulumi-laserdata rows web_orders");
  await writeOrders();
  cli("rows", "web_orders", "--url", url);

  heading("pulumi preview, of a new column");
  const column = ['"opened_at_micros"]', '"opened_at_micros", "priority"]'];
  if (!(await previewEdit(stack, column))) throw new Error("The preview of a harmless edit failed.");

  heading("pulumi preview, of a mistyped pointer and a shorter retention");
  if (await previewEdit(stack, ['"/kind/carrier"', '"/kind/carier"'], ['ttl: "30d"', 'ttl: "3d"'])) {
    throw new Error("The preview of a harmful edit passed.");
  }

  heading("That preview failed, as it should, and nothing was sent");
  console.log(`The project, its state and its deployment are in ${path.relative(process.cwd(), folder)}.`);
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
