// server-everything has no setting for its address, and would listen on every one.
const net = require("net");
const listen = net.Server.prototype.listen;
net.Server.prototype.listen = function (port, done) {
  return listen.call(this, Number(port), "127.0.0.1", done);
};

// The reference server uses this global, which Node 18, as on Debian 12, lacks.
globalThis.crypto ??= require("node:crypto").webcrypto;
