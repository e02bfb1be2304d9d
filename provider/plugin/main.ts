#!/usr/bin/env node
import { Channel, connectivityState, credentials, Server, ServerCredentials } from "@grpc/grpc-js";
import { engineLog } from "../dynamic/engine-log";
import { tuneForShortRun } from "../dynamic/short-run";
import { createService } from "./service";

/** The engine's own limit. */
const LARGEST_MESSAGE = 400 * 1024 * 1024;

/** A killed engine tells nobody, so its going shows as a connection that cannot be made again. */
function whenGone(channel: Channel, then: () => void): void {
  const state = channel.getConnectivityState(true);
  if (state === connectivityState.TRANSIENT_FAILURE) then();
  else channel.watchConnectivityState(state, Infinity, () => whenGone(channel, then));
}

function serve(engine: string): void {
  const service = createService(engine, engineLog(engine));
  const stop = (): void => void service.close().finally(() => process.exit());
  process.once("SIGINT", stop).once("SIGTERM", stop);
  // Standard error is a pipe to the engine, and a write under way must finish without it.
  process.stderr.on("error", stop);
  whenGone(new Channel(engine, credentials.createInsecure(), { "grpc.enable_http_proxy": 0 }), stop);

  const server = new Server({ "grpc.max_receive_message_length": LARGEST_MESSAGE, "grpc.enable_channelz": 0 });
  const asIs = (bytes: Buffer): Buffer => bytes;
  for (const [name, handler] of Object.entries(service.methods))
    server.register(`/pulumirpc.ResourceProvider/${name}`, handler, asIs, asIs, "unary");
  server.bindAsync("127.0.0.1:0", ServerCredentials.createInsecure(), (error, port) => {
    if (error) throw error;
    process.stdout.write(`${port}\n`);
    // Not earlier, because Node must compile anew those of its own modules that it loads under other flags.
    tuneForShortRun();
  });
}

// The engine's address comes last, after its logging and tracing flags.
const address = process.argv.slice(2).at(-1);
if (address !== undefined && /:\d+$/.test(address)) serve(address);
else {
  console.error("This is the laserdata plugin, which Pulumi starts by itself. The command line is pulumi-laserdata.");
  process.exitCode = 2;
}
