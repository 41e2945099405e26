// When preloaded into sp, this denies TCP as an agent's sandbox does, but allows unix sockets.
const { Socket } = require("node:net");

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  if ([args[0]].flat()[0].path) return connect.apply(this, args);
  this.connecting = true;
  process.nextTick(() =>
    this.destroy(Object.assign(new Error("connect EPERM"), { code: "EPERM" })),
  );
  return this;
};
