#!/usr/bin/env node
// Stands in for pulumi-resource-laserdata: a native provider that does nothing.
const { Server, ServerCredentials } = require("@grpc/grpc-js");
const { PluginInfo } = require("@pulumi/pulumi/proto/plugin_pb");
const { ResourceProviderService } = require("@pulumi/pulumi/proto/provider_grpc_pb");
const pb = require("@pulumi/pulumi/proto/provider_pb");
const { Empty } = require("google-protobuf/google/protobuf/empty_pb");

let made = 0;
const unchanged = () => new pb.DiffResponse().setChanges(pb.DiffResponse.DiffChanges.DIFF_NONE);
const answers = {
  getPluginInfo: () => new PluginInfo().setVersion(require("../../package.json").version),
  checkConfig: (request) => new pb.CheckResponse().setInputs(request.getNews()),
  diffConfig: unchanged,
  configure: () => new pb.ConfigureResponse().setAcceptsecrets(true).setSupportspreview(true),
  check: (request) => new pb.CheckResponse().setInputs(request.getNews()),
  diff: unchanged,
  create: (request) => new pb.CreateResponse().setId(String(++made)).setProperties(request.getProperties()),
  read: (request) =>
    new pb.ReadResponse().setId(request.getId()).setProperties(request.getProperties()).setInputs(request.getInputs()),
  delete: () => new Empty(),
  cancel: () => new Empty(),
};

const server = new Server();
const methods = Object.entries(answers).map(([name, answer]) => [
  name,
  ({ request }, respond) => respond(null, answer(request)),
]);
server.addService(ResourceProviderService, Object.fromEntries(methods));
server.bindAsync("127.0.0.1:0", ServerCredentials.createInsecure(), (_, port) => console.log(port));
