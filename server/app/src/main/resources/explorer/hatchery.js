// The JavaScript client, for browsers and Node.js; hatchery.d.ts documents it. It is one file with
// no imports, because pages load it as /hatchery.js. client-js packs the same file for npm.

/** @import * as Api from "./hatchery.js" */

/**
 * @typedef {{sub: string, tick: number, seq: number, cursor: string, ack?: number}} Instant
 * @typedef {Instant & Pick<Api.Diff, "resources" | "grids"> & {type: "snapshot", hz: number,
 *   entities?: Api.Entity[], last: boolean, warnings?: string[]}} Snapshot
 * @typedef {Instant & Api.Diff & {type: "delta", events?: Api.WorldEvent[]}} Delta
 * @typedef {Api.Clock & {type: "clock"}} ClockChange
 * @typedef {{type: "result", ref: number}} Result
 * @typedef {Api.Problem & {type: "error", ref?: number, sub?: string}} Failure
 * @typedef {Snapshot | Delta | ClockChange | Result | Failure} Message
 * @typedef {{[name: string]: Api.Json}} Members
 * @typedef {(sub: string) => ReadonlyMap<number, Members> | undefined} Held
 * @typedef {(frame: string | ArrayBuffer, held: Held) => Message} Decoder
 */

/**
 * The subprotocols to offer, best first. What the client sends is JSON under all of them.
 *
 * @type {Record<string, Decoder>}
 */
const DECODERS = {
  "hatchery.packed": (frame, held) =>
    new PackedMessage(/** @type {ArrayBuffer} */ (frame)).read(held),
  "hatchery.json": (frame) => JSON.parse(String(frame)),
};

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 5000;
const RESUBSCRIBE_MS = 1000;
const LONGEST_DIAGNOSIS_MS = 5000;
const LONGEST_HANDSHAKE_MS = 10_000;
const SILENCE_CHECK_MS = 10_000;
/** A socket is asked for a word after one silent period, and given up after this many. */
const MAX_SILENT_PERIODS = 3;

/** The close codes that dialling again cannot mend, as a new handshake would be refused. */
const FINAL_CLOSES = new Map([
  [4001, { code: "unauthorized", detail: "The token has expired." }],
  [4003, { code: "forbidden", detail: "An admin has disconnected this subject." }],
  [4004, { code: "not_found", detail: "The world was deleted." }],
  [4005, { code: "conflict", detail: "The player has taken a seat in another room." }],
]);
const FINAL_CODES = new Set(Array.from(FINAL_CLOSES.values(), ({ code }) => code));

export class HatcheryError extends Error {
  /** @param {Api.Problem} problem @param {ErrorOptions} [options] */
  constructor(problem, options) {
    super(problem.detail, options);
    this.name = "HatcheryError";
    this.problem = problem;
  }
}

/** @type {typeof Api.connect} */
export const connect = (options) => new Connection(options);

/** @type {typeof Api.join} */
export async function join({ world, url, token, code, new: fresh, signal }) {
  const body = JSON.stringify({ code, new: fresh });
  return request(routeOf(url, world, "join"), token, { method: "POST", body, signal });
}

/** @param {string | URL | undefined} server @param {string} world @param {string} route */
function routeOf(server, world, route) {
  // In a variable, or bundlers would take the `new URL` below for the import of an asset.
  const thisModule = import.meta.url;
  if (server === undefined && !thisModule.startsWith("http")) {
    throw new TypeError("Give `url`, the server's address, such as http://127.0.0.1:8420.");
  }
  const base = String(server ?? new URL(".", thisModule)).replace(/^ws/, "http");
  if (!/^https?:\/\//.test(base)) {
    throw new TypeError(`\`url\` must start with http:// or https://, and is "${base}".`);
  }
  return new URL(`v1/worlds/${encodeURIComponent(world)}/${route}`, base.replace(/\/?$/, "/"));
}

/**
 * Gives the reply's JSON. Whatever is not Hatchery's own answer, such as a proxy's 404 while the
 * server is down, is `unavailable`.
 *
 * @template T
 * @param {URL} address @param {string | undefined} token @param {RequestInit} init
 * @returns {Promise<T>}
 */
async function request(address, token, init) {
  let response, body;
  try {
    const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
    response = await fetch(address, { ...init, headers });
    body = await response.json();
  } catch (cause) {
    init.signal?.throwIfAborted();
    throw unavailable(`Hatchery does not answer at ${address.origin}.`, { cause });
  }
  if (response.ok) return body;
  if (typeof body?.code === "string" && body.detail) throw new HatcheryError(body);
  throw unavailable(`${address.origin} answered with status ${response.status}.`);
}

/** @param {string} detail @param {ErrorOptions} [options] */
const unavailable = (detail, options) =>
  new HatcheryError({ code: "unavailable", detail }, options);

/** @param {string} detail @param {ErrorOptions} [options] */
const closed = (detail, options) => new HatcheryError({ code: "closed", detail }, options);

/** Closes a socket whose peer may never answer, and hears no more of it. @param {WebSocket} socket */
function abandon(socket) {
  socket.onopen = socket.onmessage = socket.onerror = socket.onclose = () => {};
  socket.close();
}

/** A deep copy, several times as quick as `structuredClone`. @template T @param {T} value @returns {T} */
function copyOf(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return /** @type {T} */ (value.map(copyOf));
  const copy = { ...value };
  for (const name in copy) copy[name] = copyOf(copy[name]);
  return copy;
}

/** @implements {Api.Mirror} */
class Mirror {
  /** @type {Map<number, Api.Entity>} */
  entities = new Map();
  /** @type {Map<string, Api.Json>} */
  resources = new Map();
  /** @type {Map<string, Api.Cell[][]>} */
  grids = new Map();
  tick = 0;
  seq = 0;
  hz = 0;
  ack = 0;
  /** @type {string | undefined} */
  #cursor;
  /** @type {Snapshot[]} */
  #parts = [];
  /**
   * The entities' data again, out of callers' reach: packed deltas are edits of exactly this.
   *
   * @type {Map<number, Members>}
   */
  #held = new Map();
  #subscription;
  #listener;

  /**
   * @param {Api.Subscription} subscription
   * @param {Api.MirrorListener} listener
   * @param {() => void} close
   */
  constructor(subscription, listener, close) {
    this.#subscription = subscription;
    this.#listener = listener;
    this.close = close;
  }

  /** Forgets a half-received snapshot, and returns what to subscribe to from here. */
  resume() {
    this.#parts = [];
    return { ...this.#subscription, cursor: this.#cursor };
  }

  held() {
    return this.#held;
  }

  /** @param {Snapshot | Delta} message */
  receive(message) {
    const update = message.type === "snapshot" ? this.#replace(message) : this.#advance(message);
    if (!update) return;
    this.tick = message.tick;
    this.seq = message.seq;
    this.ack = message.ack ?? this.ack;
    this.#cursor = message.cursor;
    this.#listener.onUpdate?.(update, this);
  }

  /** @param {HatcheryError} error */
  fail(error) {
    if (this.#listener.onError) this.#listener.onError(error);
    else (globalThis.reportError ?? console.error)(error);
  }

  /** @param {Snapshot} part @returns {Api.Update | undefined} */
  #replace(part) {
    this.#parts.push(part);
    if (!part.last) return undefined;
    for (const warning of part.warnings ?? []) console.warn(warning);
    this.hz = part.hz;
    const parts = this.#parts.splice(0);
    const entered = parts.flatMap(({ entities }) => entities ?? []);
    const before = [...this.entities.values()];
    this.entities.clear();
    this.resources.clear();
    this.grids.clear();
    this.#held.clear();
    for (const entity of entered) this.#enter(entity);
    for (const { resources } of parts) this.#setResources(resources);
    for (const { grids } of parts) this.#setCells(grids);
    const left = before.filter(({ id }) => !this.entities.has(id));
    return { reset: true, entered, changed: [], left, events: [], grids: [...this.grids.keys()] };
  }

  /** @param {Delta} delta @returns {Api.Update} */
  #advance({ entered = [], changed = [], left = [], events = [], resources, grids = {} }) {
    const gone = left.flatMap((id) => this.entities.get(id) ?? []);
    for (const id of left) {
      this.entities.delete(id);
      this.#held.delete(id);
    }
    for (const entity of entered) this.#enter(entity);
    const edited = changed.map((change) => this.#change(change));
    this.#setResources(resources);
    this.#setCells(grids);
    const redrawn = Object.keys(grids);
    return { reset: false, entered, changed: edited, left: gone, events, grids: redrawn };
  }

  /** @param {Api.Entity} entity */
  #enter(entity) {
    this.entities.set(entity.id, entity);
    this.#held.set(entity.id, copyOf(entity.data));
  }

  /** @param {Api.Change} change */
  #change({ id, tags, groups, set, unset = [] }) {
    const old = /** @type {Api.Entity} */ (this.entities.get(id));
    // Spreading, unlike assigning, keeps a field named __proto__ an ordinary field.
    const data = { ...old.data, ...set };
    const held = { ...this.#held.get(id), ...copyOf(set) };
    for (const field of unset) {
      delete data[field];
      delete held[field];
    }
    this.#held.set(id, held);
    const entity = { ...old, tags: tags ?? old.tags, data };
    if (groups?.length) entity.groups = groups;
    else if (groups) delete entity.groups;
    this.entities.set(id, entity);
    return entity;
  }

  /** @param {Api.Diff["grids"]} grids */
  #setCells(grids = {}) {
    for (const [name, rectangles] of Object.entries(grids)) {
      const rows = this.grids.get(name) ?? [];
      this.grids.set(name, rows);
      for (const { x, y, cells } of rectangles) {
        cells.forEach((given, dy) => {
          const row = (rows[y + dy] ??= []);
          given.forEach((cell, dx) => (row[x + dx] = cell));
        });
      }
    }
  }

  /** @param {Api.Diff["resources"]} resources */
  #setResources(resources = {}) {
    for (const [name, value] of Object.entries(resources)) {
      if (value === null) this.resources.delete(name);
      else this.resources.set(name, value);
    }
  }
}

/** @implements {Api.Connection} */
class Connection {
  /** @type {Api.Status} */
  status = "connecting";
  /** @type {HatcheryError | undefined} */
  reason;
  /** @type {Map<string, Mirror>} */
  #mirrors = new Map();
  /** @type {Map<number, {type: string, resolve(result: unknown): void, reject(e: Error): void}>} */
  #unanswered = new Map();
  /** Those who wait in `ready`. @type {(() => void)[]} */
  #waiting = [];
  #lastId = 0;
  #failures = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retryTimer;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #silenceTimer;
  #checksSinceHeard = 0;
  /** Set while the status is `open`. @type {WebSocket | undefined} */
  #socket;
  /** Undefined while the `token` option, if a function, has yet to give one. @type {string | undefined} */
  #token;
  #address;
  #options;

  /** @param {Api.ConnectOptions} options */
  constructor(options) {
    this.#address = routeOf(options.url, options.world, "stream");
    this.#options = options;
    if (typeof options.token !== "function") this.#token = options.token ?? "";
    void this.#dial();
  }

  async ready() {
    while (this.status === "connecting") {
      await new Promise((resolve) => this.#waiting.push(() => resolve(undefined)));
    }
    if (this.status === "closed") throw this.reason;
  }

  /** @type {Api.Connection["mirror"]} */
  mirror(subscription, listener = {}) {
    const sub = `m${++this.#lastId}`;
    const mirror = new Mirror(subscription, listener, () => {
      if (this.#mirrors.delete(sub)) this.#send({ type: "unsubscribe", sub });
    });
    this.#mirrors.set(sub, mirror);
    this.#subscribe(sub);
    return mirror;
  }

  /** @type {Api.Connection["emit"]} */
  emit(name, data) {
    return this.#request({ type: "emit", name, data }, () => {});
  }

  /** @template [T=Api.Json] @param {string} name @param {Api.Json} [data] */
  call(name, data) {
    return this.#request({ type: "call", name, data }, (/** @type {{value: T}} */ r) => r.value);
  }

  /** @type {Api.Connection["batch"]} */
  batch(ops) {
    return this.#request({ type: "batch", ops });
  }

  /** @type {Api.Connection["tick"]} */
  tick(count = 1, { dt, ops, collect } = {}) {
    return this.#request({ type: "tick", count, dt, ops, collect });
  }

  close() {
    this.#end(closed("The client closed the connection."));
  }

  async #dial() {
    const { token } = this.#options;
    const tokenIsNew = this.#token === undefined;
    if (tokenIsNew && typeof token === "function") {
      try {
        // Deferred, so that no listener is called before `connect` has returned.
        this.#token = await Promise.resolve().then(token);
      } catch (cause) {
        if (cause instanceof HatcheryError) return this.#failed(cause, tokenIsNew);
        return this.#failed(unavailable(`Getting a token failed: ${cause}`, { cause }), tokenIsNew);
      }
      if (this.status === "closed") return;
    }
    /** @type {WebSocket} */
    let socket;
    try {
      socket = this.#newSocket();
    } catch (cause) {
      // As when an https page asks for ws://. Deferred, like the token above.
      const detail = `No WebSocket can be made: ${cause}`;
      return queueMicrotask(() => this.#end(closed(detail, { cause })));
    }
    const deadline = setTimeout(() => {
      abandon(socket);
      this.#failed(unavailable("The WebSocket did not open in time."), tokenIsNew);
    }, LONGEST_HANDSHAKE_MS);
    socket.onopen = () => {
      clearTimeout(deadline);
      this.#opened(socket);
    };
    // Some implementations report a failed handshake by both events, and some by only one.
    socket.onerror = socket.onclose = () => {
      clearTimeout(deadline);
      socket.onerror = socket.onclose = () => {};
      void this.#diagnose(tokenIsNew);
    };
  }

  #newSocket() {
    const { WebSocket: Socket = WebSocket } = this.#options;
    const address = new URL(this.#address.href.replace(/^http/, "ws"));
    if (this.#token) address.searchParams.set("token", this.#token);
    const socket = /** @type {WebSocket} */ (new Socket(address.href, Object.keys(DECODERS)));
    socket.binaryType = "arraybuffer";
    return socket;
  }

  /** @param {WebSocket} socket */
  #opened(socket) {
    socket.onerror = socket.onclose = () => {};
    // Browsers log an error if a socket is closed during its handshake, so that waits until now.
    if (this.status === "closed") return socket.close(1000);
    const decode = /** @type {Decoder} */ (DECODERS[socket.protocol]);
    socket.onmessage = ({ data }) => {
      if (this.status === "closed") return;
      this.#checksSinceHeard = 0;
      let message;
      try {
        message = decode(data, (sub) => this.#mirrors.get(sub)?.held());
      } catch (cause) {
        // Later deltas build on this one, so none of them can be trusted.
        this.#end(closed(`The server's message cannot be read: ${cause}`, { cause }));
        return;
      }
      this.#receive(message);
    };
    socket.onclose = ({ code }) => {
      const final = FINAL_CLOSES.get(code);
      const lost = `The connection was lost, with close code ${code}.`;
      this.#lost(final ? new HatcheryError({ ...final }) : unavailable(lost));
    };
    this.#socket = socket;
    this.#checksSinceHeard = 0;
    this.#silenceTimer = setInterval(() => this.#checkSilence(socket), SILENCE_CHECK_MS);
    for (const sub of this.#mirrors.keys()) this.#subscribe(sub);
    this.#setStatus("open", undefined);
  }

  /** @param {string} sub */
  #subscribe(sub) {
    const mirror = this.#mirrors.get(sub);
    if (mirror) this.#send({ type: "subscribe", sub, ...mirror.resume() });
  }

  /**
   * A page can neither see nor send a WebSocket's pings, so it asks with a message of a type that
   * every server refuses. Checks are counted, not timed, as a hidden page's timers run late.
   *
   * @param {WebSocket} socket
   */
  #checkSilence(socket) {
    // Answers come in order, and these two may take any time.
    if ([...this.#unanswered.values()].some(({ type }) => type === "tick" || type === "batch")) {
      return;
    }
    const silentPeriods = this.#checksSinceHeard++;
    if (silentPeriods === 1) this.#send({ type: "ping" });
    if (silentPeriods === MAX_SILENT_PERIODS) {
      abandon(socket);
      this.#lost(unavailable("The server has gone silent."));
    }
  }

  /**
   * A WebSocket does not say why its handshake failed. A plain request to its address gets the same
   * refusal, or `invalid_request` if there is none.
   *
   * @param {boolean} tokenIsNew
   */
  async #diagnose(tokenIsNew) {
    if (this.status === "closed") return;
    const signal = AbortSignal.timeout(LONGEST_DIAGNOSIS_MS);
    const error = await request(this.#address, this.#token, { signal }).catch((e) => e);
    const explained = error instanceof HatcheryError && error.problem.code !== "invalid_request";
    this.#failed(explained ? error : unavailable("The WebSocket did not open."), tokenIsNew);
  }

  /** @param {Message} message */
  #receive(message) {
    this.#failures = 0;
    if (message.type === "snapshot" || message.type === "delta") {
      this.#mirrors.get(message.sub)?.receive(message);
    } else if (message.type === "clock") {
      const { running, hz, failed } = message;
      for (const mirror of this.#mirrors.values()) mirror.hz = hz;
      this.#options.onClock?.({ running, hz, failed });
    } else if (message.type === "result") {
      this.#take(message.ref)?.resolve(message);
    } else if (message.type === "error" && message.ref !== undefined) {
      // From the server, `unavailable` does not rule out that the write has happened.
      const code = message.code === "unavailable" ? "outcome_unknown" : message.code;
      this.#take(message.ref)?.reject(new HatcheryError({ ...message, code }));
    } else if (message.type === "error" && message.sub !== undefined) {
      this.#subscriptionEnded(message.sub, message);
    }
  }

  /** @param {string} sub @param {Api.Problem} problem */
  #subscriptionEnded(sub, problem) {
    if (problem.code === "rate_limited" || problem.code === "unavailable") {
      const socket = this.#socket;
      setTimeout(() => {
        // A new socket has subscribed already, and doing so twice would repeat events.
        if (this.#socket === socket) this.#subscribe(sub);
      }, RESUBSCRIBE_MS);
      return;
    }
    const mirror = this.#mirrors.get(sub);
    this.#mirrors.delete(sub);
    mirror?.fail(new HatcheryError(problem));
  }

  /** @param {HatcheryError} reason */
  #lost(reason) {
    this.#release();
    this.#failed(reason, false);
  }

  /** Forgets the socket, and the answers that it still owes. */
  #release() {
    clearInterval(this.#silenceTimer);
    this.#socket = undefined;
    const detail = "The connection was lost before the server answered.";
    for (const ref of this.#unanswered.keys()) {
      this.#take(ref)?.reject(new HatcheryError({ code: "outcome_unknown", detail }));
    }
  }

  /**
   * Dials again later, unless that cannot help.
   *
   * @param {HatcheryError} reason
   * @param {boolean} tokenIsNew if even a new token is refused, another would be too
   */
  #failed(reason, tokenIsNew) {
    if (this.status === "closed") return;
    const { code } = reason.problem;
    if (code === "unauthorized" && typeof this.#options.token === "function" && !tokenIsNew) {
      this.#token = undefined;
    } else if (FINAL_CODES.has(code)) {
      return this.#end(reason);
    }
    const wait = Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.#failures++);
    const jitter = 0.5 + Math.random() / 2;
    this.#retryTimer = setTimeout(() => this.#dial(), wait * jitter);
    this.#setStatus("connecting", reason);
  }

  /** @param {HatcheryError} reason */
  #end(reason) {
    if (this.status === "closed") return;
    clearTimeout(this.#retryTimer);
    this.#socket?.close(1000);
    this.#release();
    this.#setStatus("closed", reason);
  }

  /**
   * @template R, T
   * @param {{type: string, [member: string]: unknown}} message
   * @param {(result: R) => T} [read]
   * @returns {Api.Sent<T>}
   */
  #request(message, read) {
    const ref = ++this.#lastId;
    const { type } = message;
    const answer = new Promise((resolve, reject) => {
      if (this.#send({ ...message, ref })) this.#unanswered.set(ref, { type, resolve, reject });
      else reject(unavailable("Not connected."));
    });
    return Object.assign(answer.then(read), { ref });
  }

  /** @param {number} ref */
  #take(ref) {
    const request = this.#unanswered.get(ref);
    this.#unanswered.delete(ref);
    return request;
  }

  /** @param {object} message */
  #send(message) {
    const socket = this.#socket;
    if (!socket || socket.readyState !== socket.OPEN) return false;
    socket.send(JSON.stringify(message));
    return true;
  }

  /** @param {Api.Status} status @param {HatcheryError | undefined} reason */
  #setStatus(status, reason) {
    this.reason = reason;
    if (status === this.status) return;
    this.status = status;
    for (const wake of this.#waiting.splice(0)) wake();
    this.#options.onStatus?.(status, reason);
  }
}

// The subprotocol hatchery.packed. docs/packed.md defines every code below.

const WORDS = `type sub tick seq cursor ack size entered changed left resources grids events id tags
  data groups name x y z cells snapshot part last entities hz result ref value default`.split(
  /\s+/,
);
const POWERS_OF_TEN = Array.from({ length: 16 }, (_, places) => Number(`1e${places}`));
const END = 0xca;
const DELTA = 0xcb;
const EDIT = { replace: 0, remove: 1, float: 2, decimal: 3, object: 4, array: 5 };
const MAX_DEPTH = 1000;
const SIGNATURE_BYTES = 10;
const UTF8 = new TextDecoder("utf-8", { ignoreBOM: true });
const FLOAT_BITS = new DataView(new ArrayBuffer(4));

/** @param {unknown} condition @param {string} why @returns {asserts condition} */
function check(condition, why) {
  if (!condition) throw new SyntaxError(why);
}

/** @param {number} folded */
const unzigzag = (folded) => (folded % 2 ? -(folded + 1) / 2 : folded / 2);

/** Reads the values and bits of one frame. */
class PackedInput {
  #view;
  #at = 0;
  #partByte = 0;
  #bitsLeft = 0;

  /** @param {ArrayBuffer} frame */
  constructor(frame) {
    this.#view = new DataView(frame);
  }

  /** Moves past some bytes, and says where they began. @param {number} count */
  #skip(count) {
    check(count <= this.#view.byteLength - this.#at, "it ends too soon");
    return (this.#at += count) - count;
  }

  next() {
    return this.#view.getUint8(this.#skip(1));
  }

  /** Takes the next byte only if it is that code. @param {number} code */
  take(code) {
    const matches = this.next() === code;
    if (!matches) this.#at--;
    return matches;
  }

  expectEnd() {
    check(this.#at === this.#view.byteLength, "it goes on after its end");
  }

  varint() {
    for (let number = 0, weight = 1; ; weight *= 128) {
      check(weight < 2 ** 63, "a number is too long");
      const part = this.next();
      number += (part & 0x7f) * weight;
      if (part < 0x80) return number;
    }
  }

  name(depth = 0) {
    const name = this.value(depth);
    check(typeof name === "string", "a name is not a string");
    return name;
  }

  /** @returns {Api.Json} */
  value(depth = 0) {
    check(depth <= MAX_DEPTH, "it is nested too deeply");
    const code = this.next();
    if (code < 0x40) return code;
    if (code < 0x80) return this.#string(code - 0x40);
    if (code === 0xc0) return null;
    if (code === 0xc1 || code === 0xc2) return code === 0xc2;
    if (code === 0xc3) return this.varint();
    if (code === 0xc4) return -this.varint();
    if (code === 0xc5) return this.#view.getFloat32(this.#skip(4));
    if (code === 0xc6) return this.#view.getFloat64(this.#skip(8));
    if (code === 0xc7) return this.#string(this.varint());
    if (code === 0xc8) {
      const items = [];
      while (!this.take(END)) items.push(this.value(depth + 1));
      return items;
    }
    if (code === 0xc9) {
      const members = [];
      while (!this.take(END)) members.push([this.name(depth + 1), this.value(depth + 1)]);
      return Object.fromEntries(members);
    }
    if (code > 0xd0 && code <= 0xd6) {
      return unzigzag(this.varint()) / Number(POWERS_OF_TEN[code - 0xd0]);
    }
    const word = WORDS[code - 0x80];
    check(word, "a value has an unknown code");
    return word;
  }

  /** @param {number} length */
  #string(length) {
    return UTF8.decode(new Uint8Array(this.#view.buffer, this.#skip(length), length));
  }

  /** The next bits, highest first. @param {number} count */
  bits(count) {
    let number = 0;
    while (count > 0) {
      if (this.#bitsLeft === 0) {
        this.#partByte = this.next();
        this.#bitsLeft = 8;
      }
      const taken = Math.min(count, this.#bitsLeft);
      count -= taken;
      this.#bitsLeft -= taken;
      number = number * (1 << taken) + ((this.#partByte >> this.#bitsLeft) & ((1 << taken) - 1));
    }
    return number;
  }

  /** An exponential Golomb code of that order. @param {number} order */
  golomb(order) {
    let length = order;
    while (this.bits(1) === 0) length++;
    check(length <= 53, "a number is too long");
    return 2 ** length - 2 ** order + this.bits(length);
  }

  /** Drops the bits that fill up a byte. */
  endBits() {
    this.#bitsLeft = 0;
  }
}

/**
 * For an array the argument is its new length. An entry's key is an index, a place among the sorted
 * names that are held, or a new name.
 *
 * @typedef {{kind: number, argument: number, entries: [Api.Json, Edit][]}} Edit
 */

/** Turns one frame into the message that JSON would have carried, or throws a `SyntaxError`. */
class PackedMessage {
  #in;
  // Of the group that is being read.
  #columns = 0;
  /** @type {number[]} */
  #cells = [];
  #cell = 0;

  /** @param {ArrayBuffer} frame */
  constructor(frame) {
    this.#in = new PackedInput(frame);
  }

  /** @param {Held} held */
  read(held) {
    /** @type {unknown} */
    let message;
    if (this.#in.take(DELTA)) {
      const sub = this.#in.name();
      const entities = held(sub);
      // One for a closed subscription may still be on its way.
      if (!entities) return /** @type {Delta} */ ({ type: "delta", sub });
      message = { ...this.#delta(entities), type: "delta", sub };
    } else {
      message = this.#in.value();
      check(message instanceof Object, "it is not an object");
    }
    this.#in.expectEnd();
    return /** @type {Message} */ (message);
  }

  /** @param {ReadonlyMap<number, Members>} entities */
  #delta(entities) {
    const input = this.#in;
    const tick = input.varint();
    const seq = input.varint();
    let cursor = `${seq}-`;
    for (let i = 0; i < SIGNATURE_BYTES; i++) cursor += input.next().toString(16).padStart(2, "0");
    const members = [];
    while (!input.take(END)) {
      const name = input.name();
      members.push([name, name === "changed" ? this.#changes(entities) : input.value()]);
    }
    return { ...Object.fromEntries(members), tick, seq, cursor };
  }

  /** @param {ReadonlyMap<number, Members>} entities */
  #changes(entities) {
    const input = this.#in;
    const changes = [];
    for (let head = input.varint(); head !== 0; head = input.varint()) {
      this.#columns = 1;
      const edit = this.#edit(0);
      const orders = Array.from({ length: this.#columns }, () => input.bits(6));
      this.#cells = [];
      for (let rows = Math.floor(head / 4); rows > 0; rows--) {
        for (const order of orders) this.#cells.push(input.golomb(order));
      }
      input.endBits();

      this.#cell = 0;
      for (let id = 0; this.#cell < this.#cells.length;) {
        id += this.#nextCell() + 1;
        const tags = head & 1 ? input.value() : undefined;
        const groups = head & 2 ? input.value() : undefined;
        const fields = this.#members(edit, entities.get(id));
        const set = Object.fromEntries(fields.filter(([, value]) => value !== undefined));
        const unset = fields.filter(([, value]) => value === undefined).map(([name]) => name);
        changes.push({ id, tags, groups, set, unset });
      }
    }
    return changes.sort((a, b) => a.id - b.id);
  }

  #nextCell() {
    return Number(this.#cells[this.#cell++]);
  }

  /** @param {number} depth @returns {Edit} */
  #edit(depth) {
    const code = this.#in.varint();
    const kind = code % 8;
    const count = Math.floor(code / 8);
    check(kind <= EDIT.array && depth <= MAX_DEPTH / 10, "an edit is unknown or nested too deeply");
    if (kind === EDIT.float || kind === EDIT.decimal) this.#columns++;
    const argument = kind === EDIT.array ? this.#in.varint() : count;
    /** @type {Edit["entries"]} */
    const entries = [];
    while (kind >= EDIT.object && entries.length < count) {
      const key = kind === EDIT.array ? this.#in.varint() : this.#in.value();
      entries.push([key, this.#edit(depth + 1)]);
    }
    return { kind, argument, entries };
  }

  /** @param {Edit} edit @param {Api.Json | undefined} old @returns {Api.Json | undefined} */
  #apply(edit, old) {
    if (edit.kind === EDIT.replace) return this.#in.value();
    if (edit.kind === EDIT.remove) return undefined;
    if (edit.kind === EDIT.array) return this.#items(edit, old);
    if (edit.kind === EDIT.object) {
      const changed = this.#members(edit, old);
      const all = [...new Map([...Object.entries(old ?? {}), ...changed])];
      const kept = all.filter(([, value]) => value !== undefined);
      return Object.fromEntries(kept.sort(([a], [b]) => (a < b ? -1 : 1)));
    }
    check(typeof old === "number", "an edit is for a number, but none is held");
    const difference = unzigzag(this.#nextCell());
    if (edit.kind === EDIT.float) {
      FLOAT_BITS.setFloat32(0, old);
      FLOAT_BITS.setInt32(0, FLOAT_BITS.getInt32(0) + difference);
      return FLOAT_BITS.getFloat32(0);
    }
    const units = Number(POWERS_OF_TEN[edit.argument % 16]);
    return (Math.round(old * units) + difference * (Math.floor(edit.argument / 16) + 1)) / units;
  }

  /**
   * The members that an edit changes.
   *
   * @param {Edit} edit @param {Api.Json | undefined} old
   * @returns {[string, Api.Json | undefined][]}
   */
  #members({ kind, entries }, old) {
    const isObject = typeof old === "object" && old !== null && !Array.isArray(old);
    check(kind === EDIT.object && isObject, "an edit is for an object, but none is held");
    const names = Object.keys(old).sort();
    return entries.map(([key, edit]) => {
      if (typeof key === "string") return [key, this.#apply(edit, undefined)];
      const name = typeof key === "number" ? names[key] : undefined;
      check(name !== undefined, "an edit is for a member that is not held");
      return [name, this.#apply(edit, old[name])];
    });
  }

  /** @param {Edit} edit @param {Api.Json | undefined} old */
  #items({ argument: length, entries }, old) {
    check(Array.isArray(old), "an edit is for an array, but none is held");
    check(length <= old.length + entries.length, "an edit leaves a gap in an array");
    const items = Array.from({ length }, (_, index) => old[index]);
    for (const [key, edit] of entries) {
      const index = Number(key);
      check(index < length, "an edit is past the end of an array");
      items[index] = this.#apply(edit, old[index]);
    }
    check(!items.includes(undefined), "an edit leaves a gap in an array");
    return /** @type {Api.Json[]} */ (items);
  }
}
