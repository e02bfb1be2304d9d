// Pulumi's own host of dynamic providers, less the two modules that serialise functions. Only programs use those, and
// they load a compiler and most of npm, which is most of the host's start-up.
for (const unused of ["serializeClosure", "codePaths"]) {
  const id = require.resolve(`@pulumi/pulumi/runtime/closure/${unused}`);
  require.cache[id] = { id, exports: {}, loaded: true };
}
require("@pulumi/pulumi/cmd/dynamic-provider");
