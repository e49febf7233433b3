// Peers that stop answering, or are too busy. The tests move the timers themselves.

import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { connect } from "hatchery-client";
import WebSocket from "ws";
import { admin, url } from "./server.js";

/** @import { TestContext } from "node:test" */

/** A connection to a peer that says nothing by itself. @param {TestContext} t */
function unanswered(t) {
  t.mock.timers.enable({ apis: ["setTimeout", "setInterval"] });
  /** @type {Socket[]} */
  const sockets = [];
  class Socket {
    protocol = "hatchery.json";
    OPEN = 1;
    readyState = 1;
    closed = false;
    /** @type {{type: string, sub?: string, cursor?: string}[]} */
    sent = [];
    onopen = () => {};
    onclose = (/** @type {{code: number}} */ _event) => {};
    onmessage = (/** @type {{data: string}} */ _event) => {};
    constructor() {
      sockets.push(this);
    }
    /** @param {string} text */
    send(text) {
      this.sent.push(JSON.parse(text));
    }
    /** @param {object} message */
    say(message) {
      this.onmessage({ data: JSON.stringify(message) });
    }
    close() {
      this.closed = true;
    }
  }
  const connection = connect({ url, world: "any", WebSocket: Socket });
  t.after(() => connection.close());
  return { connection, sockets, closed: () => sockets.map(({ closed }) => closed) };
}

test("a handshake that hangs is dialled again", (t) => {
  const { connection, closed } = unanswered(t);
  t.mock.timers.tick(10_000);
  assert.match(String(connection.reason), /did not open in time/);
  t.mock.timers.tick(200);
  assert.deepEqual(closed(), [true, false]);
});

test("a silent socket is given up, but not during a tick", async (t) => {
  const { connection, sockets, closed } = unanswered(t);
  sockets[0]?.onopen();
  const sent = connection.emit("move");
  t.mock.timers.tick(30_000);
  assert.equal(connection.status, "open");
  t.mock.timers.tick(10_000);
  assert.match(String(connection.reason), /gone silent/);
  await assert.rejects(sent, /lost before the server answered/);

  t.mock.timers.tick(200);
  sockets[1]?.onopen();
  const ticking = connection.tick(1e6);
  t.mock.timers.tick(600_000);
  assert.deepEqual(closed(), [true, false]);
  connection.close();
  await assert.rejects(ticking, /lost before the server answered/);
});

test("a mirror that a busy server refuses resumes, and only once", (t) => {
  const { connection, sockets } = unanswered(t);
  const cursors = () => sockets.map(({ sent }) => sent.map(({ cursor }) => cursor));
  connection.mirror({ view: "play" }, { onError: assert.fail });
  sockets[0]?.onopen();
  const sub = sockets[0]?.sent[0]?.sub;
  sockets[0]?.say({ type: "snapshot", sub, cursor: "c", last: true });
  sockets[0]?.say({ type: "error", sub, code: "rate_limited" });
  t.mock.timers.tick(1000);
  assert.deepEqual(cursors(), [[undefined, "c"]]);

  sockets[0]?.say({ type: "error", sub, code: "unavailable" });
  sockets[0]?.onclose({ code: 1012 });
  t.mock.timers.tick(200);
  sockets[1]?.onopen();
  t.mock.timers.tick(1000);
  assert.deepEqual(cursors(), [[undefined, "c"], ["c"]]);
});

test("a write that gets a 503 is not said to be unsent", async (t) => {
  const { connection, sockets } = unanswered(t);
  sockets[0]?.onopen();
  const sent = connection.emit("move");
  sockets[0]?.say({ type: "error", ref: sent.ref, code: "unavailable", detail: "No store." });
  const { problem } = await sent.catch((error) => error);
  assert.deepEqual([problem.code, problem.detail], ["outcome_unknown", "No store."]);
});

test("a socket that cannot be made closes the connection", async () => {
  class Socket {
    constructor() {
      throw new Error("insecure");
    }
  }
  await assert.rejects(connect({ url, world: "any", WebSocket: Socket }).ready(), /insecure/);
});

test("a server with nothing to say keeps its socket", async (t) => {
  await admin("POST", "worlds", { name: "quiet" });
  const token = process.env.HATCHERY_TOKEN;
  t.mock.timers.enable({ apis: ["setInterval"] });
  /** @type {WebSocket[]} */
  const sockets = [];
  class Socket extends WebSocket {
    /** @param {string} address @param {string[]} protocols */
    constructor(address, protocols) {
      super(address, protocols);
      sockets.push(this);
    }
  }
  const connection = connect({ url, world: "quiet", token, WebSocket: Socket });
  t.after(() => connection.close());
  await connection.ready();
  for (let round = 0; round < 3; round++) {
    t.mock.timers.tick(20_000);
    await once(/** @type {WebSocket} */ (sockets[0]), "message");
  }
  assert.deepEqual([connection.status, sockets.length], ["open", 1]);
});
