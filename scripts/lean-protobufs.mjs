import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/**
 * Temporal's client builds every protobuf type as it loads, which is a third of a verb's start. This leaves out
 * those that no client uses (the worker's core, and Temporal Cloud's account API), and ships the rest as JSON text,
 * which parses faster than a literal. The worker's own package is not bundled, and keeps them all.
 */
export const leanProtobufs = {
  name: "lean-protobufs",
  setup(build) {
    build.onLoad({ filter: /@temporalio[\\/]proto[\\/]protos[\\/]json-module\.js$/ }, ({ path }) => {
      const { coresdk: _core, ...types } = require(path).toJSON().nested;
      delete types.temporal.nested.api.nested.cloud;
      const text = JSON.stringify(JSON.stringify(types));
      return { contents: `module.exports = new (require("protobufjs/light").Root)().addJSON(JSON.parse(${text}));` };
    });
  },
};
