// Uses the installed package against a real server. NodePackageTest runs it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createConnection, createServer } from "node:net";
import { describe, test } from "node:test";
import { connect, HatcheryError, join } from "hatchery-client";
import { admin, until, url } from "./server.js";

/** @import { TestContext } from "node:test" */
/** @import { AddressInfo, Socket } from "node:net" */
/** @import { Clock, ConnectOptions, Connection } from "hatchery-client" */

const SHOP = {
  guests: { views: ["play"] },
  resources: { gold: 10 },
  views: { play: { query: "a", resources: ["gold"], sends: ["buy"] } },
  systems: [
    {
      name: "buy",
      on: "buy",
      script: `function(event)
        world.res.gold -= event.data
        if world.res.gold < 0 then world.reject("too dear") end
        return {left = world.res.gold}
      end`,
    },
  ],
};

/** @param {Connection} connection */
async function whyClosed(connection) {
  await until(() => connection.status === "closed");
  return connection.reason?.problem.code;
}

/** @param {TestContext} t @param {ConnectOptions} options */
function open(t, options) {
  const connection = connect({ url, ...options });
  t.after(() => connection.close());
  return connection;
}

/** A way to the server that can be cut, after which its port refuses. @param {TestContext} t */
async function startRelay(t) {
  /** @type {Socket[]} */
  const sockets = [];
  const relay = createServer((near) => {
    const far = createConnection(Number(new URL(url).port), "127.0.0.1");
    for (const socket of [near, far]) sockets.push(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {AddressInfo} */ (relay.address());
  const cut = () => {
    relay.close();
    for (const socket of sockets.splice(0)) socket.destroy();
  };
  t.after(cut);
  return { url: `http://127.0.0.1:${port}`, cut, mend: () => relay.listen(port, "127.0.0.1") };
}

describe("the package", { concurrency: true, timeout: 60_000 }, () => {
  test("joins, calls, and hears acks and the clock", async (t) => {
    await admin("POST", "worlds", { name: "shop", ...SHOP });
    const joined = await join({ url, world: "shop" });
    assert.equal((await join({ url, ...joined })).subject, joined.subject);
    /** @type {Clock[]} */
    const clocks = [];
    const connection = open(t, { ...joined, onClock: (clock) => clocks.push(clock) });
    const mirror = connection.mirror({ view: "play", ack: true });
    await until(() => mirror.hz === 60);

    const bought = connection.call("buy", 7);
    assert.ok(mirror.ack < bought.ref);
    await admin("PUT", "worlds/shop/clock", { running: true, hz: 50 });
    assert.deepEqual(await bought, { left: 3 });
    await until(() => mirror.ack === bought.ref && clocks.length);
    assert.deepEqual([mirror.resources.get("gold"), mirror.hz], [3, 50]);
    assert.deepEqual(clocks.at(-1), { running: true, hz: 50, failed: false });
    await assert.rejects(connection.call("buy", 7), { name: "HatcheryError", message: "too dear" });

    const logged = t.mock.method(console, "error", () => {});
    connection.mirror({ view: "secret" });
    await until(() => logged.mock.calls[0]?.arguments[0] instanceof HatcheryError);
    await admin("DELETE", "worlds/shop");
    assert.equal(await whyClosed(connection), "not_found");
  });

  test("outlasts refused dials, and ends if the world went meanwhile", async (t) => {
    await admin("POST", "worlds", { name: "far", ...SHOP });
    const relay = await startRelay(t);
    const connection = open(t, { ...(await join({ url, world: "far" })), url: relay.url });
    const mirror = connection.mirror({ view: "play" });
    await connection.ready();

    relay.cut();
    await until(() => connection.reason?.message.includes("does not answer"));
    await admin("POST", "worlds/far/batch", {
      ops: [{ op: "setResource", name: "gold", value: 99 }],
    });
    relay.mend();
    await until(() => mirror.resources.get("gold") === 99);

    relay.cut();
    await admin("DELETE", "worlds/far");
    relay.mend();
    assert.equal(await whyClosed(connection), "not_found");
  });

  test("takes a new token when one expires, but not for ever", async (t) => {
    await admin("POST", "worlds", { name: "brief", ...SHOP });
    const grant = { subject: "ann", role: "player", worlds: ["brief"], views: ["play"] };
    let asked = 0;
    const token = async () => {
      if (++asked === 1) throw new Error("the backend is down");
      return (await admin("POST", "tokens", { ...grant, ttlSeconds: asked === 2 ? 3 : 600 })).token;
    };
    const connection = open(t, { world: "brief", token });
    await until(() => asked === 3 && connection.status === "open");

    assert.equal(await whyClosed(open(t, { world: "brief", token: () => "bad" })), "unauthorized");
    await admin("POST", "worlds/brief/subjects/ann/disconnect");
    assert.equal(await whyClosed(connection), "forbidden");
  });

  test("says that a seat is gone", async (t) => {
    await admin("POST", "worlds", { name: "solo", ...SHOP, rooms: { maxPlayers: 1 } });
    const first = await join({ url, world: "solo" });
    const connection = open(t, first);
    await connection.ready();

    await join({ url, world: "solo", token: first.token, new: true });
    assert.equal(await whyClosed(connection), "conflict");
    await join({ url, world: "solo", code: first.code });
    await assert.rejects(open(t, first).ready(), /the room is full/);
    await assert.rejects(join({ url, world: "solo", code: first.code }), /the room is full/);
  });

  test("reports the ticks before one that fails", async (t) => {
    const script = "function() world.res.n += 1 assert(world.res.n < 3) end";
    await admin("POST", "worlds", { name: "steps", systems: [{ name: "count", script }] });
    const connection = open(t, { world: "steps", token: process.env.HATCHERY_TOKEN });
    await connection.ready();

    const ops = [{ op: "setResource", name: "n", value: 0 }];
    const first = await connection.tick(1, { ops, collect: ["n"] });
    assert.deepEqual(first.rows, [{ tick: 1, n: 1 }]);
    const { problem } = await connection.tick(5, { collect: ["n"] }).catch((error) => error);
    assert.deepEqual([problem.code, problem.rows], ["script_error", [{ tick: 2, n: 2 }]]);
  });

  test("needs an address", () => {
    assert.throws(() => connect({ world: "any" }), /Give `url`/);
    assert.throws(() => connect({ world: "any", url: "localhost:8420" }), /must start with http/);
  });
});
