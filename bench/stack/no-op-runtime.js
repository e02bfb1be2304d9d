// Stands in for pulumi-laserdata/runtime: a dynamic provider that does nothing.
let made = 0;

exports.attach = (shim) =>
  Object.assign(shim, {
    check: async (_, inputs) => ({ inputs }),
    diff: async () => ({ changes: false }),
    create: async (outs) => ({ id: String(++made), outs }),
    read: async (id, props) => ({ id, props, inputs: props }),
    delete: async () => {},
  });
