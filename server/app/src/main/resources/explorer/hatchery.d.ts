/** Types of Hatchery's JavaScript client: `/hatchery.js`, and the package `hatchery-client`. */

export type Json = null | boolean | number | string | Json[] | { [member: string]: Json };

export type Cell = number | boolean;

/** Never changed once given out: an update puts a new object in the mirror. */
export interface Entity {
  readonly id: number;
  readonly tags: readonly string[];
  readonly groups?: readonly (string | number)[];
  readonly data: { readonly [field: string]: Json };
}

export interface WorldEvent {
  readonly id: number;
  readonly tick: number;
  readonly name: string;
  readonly data?: Json;
}

/** What to mirror. A player may give only `view`, `maxHz`, `skipEmpty` and `ack`. */
export interface Subscription {
  view?: string;
  /** With `view`, lets a reader see what this player sees. */
  player?: string;
  query?: string;
  where?: string;
  fields?: string[];
  resources?: string[];
  grids?: string[];
  near?: ({ point: number[] } | { entity: number } | { query: string; where?: string }) & {
    radius: number;
    /** A grid whose closed cells hide what is behind them. */
    sight?: string;
  };
  /** The step to which each field is rounded. */
  precision?: { [field: string]: number };
  maxHz?: number;
  skipEmpty?: boolean;
  /** Keeps the mirror's `ack`. */
  ack?: boolean;
}

/** One step of a mirror, reported after all of it has been applied. */
export interface Update {
  /** True if a snapshot replaced the contents. All entities are then in `entered`. */
  readonly reset: boolean;
  readonly entered: readonly Entity[];
  readonly changed: readonly Entity[];
  readonly left: readonly Entity[];
  readonly events: readonly WorldEvent[];
  /** The names of the grids that changed. */
  readonly grids: readonly string[];
}

export interface MirrorListener {
  onUpdate?(update: Update, mirror: Mirror): void;
  /**
   * The server refused or ended the subscription for good; if it is only busy, it is asked again.
   * Without this, the error goes to the console.
   */
  onError?(error: HatcheryError): void;
}

/** A local copy of a subscription's matches, which always shows one instant of the world. */
export interface Mirror {
  readonly entities: ReadonlyMap<number, Entity>;
  readonly resources: ReadonlyMap<string, Json>;
  /** Each as an array of rows, so a cell is `[y][x]`. Updates change them in place. */
  readonly grids: ReadonlyMap<string, readonly (readonly Cell[])[]>;
  readonly tick: number;
  readonly seq: number;
  /** The world's ticks a second, as last heard; 0 before the first update. */
  readonly hz: number;
  /**
   * If the subscription has `ack`: no `emit` or `call` with a `ref` up to this still waits to be
   * handled. It starts at 0 and never falls. One whose socket was lost may yet be handled later.
   */
  readonly ack: number;
  close(): void;
}

/** `closed` is final. The connection's `reason` says why. */
export type Status = "connecting" | "open" | "closed";

export interface Clock {
  readonly running: boolean;
  readonly hz: number;
  /** Whether it stands still after a tick that failed. */
  readonly failed: boolean;
}

export interface WorldAddress {
  world: string;
  /** The server's HTTP address. Only `/hatchery.js` can do without: it takes the server's that served it. */
  url?: string | URL;
}

export interface ConnectOptions extends WorldAddress {
  /**
   * A function is called for the first token, and again whenever the last has expired or is refused.
   * If it throws, it is tried again later, unless the error is one that closes a connection.
   */
  token?: string | (() => string | Promise<string>);
  /** Called when the status changes, with the connection's `reason`. */
  onStatus?(status: Status, reason: HatcheryError | undefined): void;
  /** Called when the world's clock starts, stops or changes its rate, and on connecting if it has failed. */
  onClock?(clock: Clock): void;
  /** The class that makes sockets. By default the global one, or under Node.js that of `ws`. */
  WebSocket?: new (url: string, protocols: string[]) => object;
}

/** An answer to come. `ref` rises with each write on a connection; compare it with a mirror's `ack`. */
export type Sent<T> = Promise<T> & { readonly ref: number };

/**
 * A socket to one world that reconnects by itself and resumes its mirrors.
 *
 * A write is sent at most once. It rejects with code `unavailable` if the socket is down, and with
 * `outcome_unknown` if the socket is lost before the answer arrives, or the server cannot tell.
 */
export interface Connection {
  readonly status: Status;
  /**
   * While `connecting`, why the last socket or attempt failed. Once `closed`, its code is one of:
   *
   * - `closed`: `close` was called, no socket could be made, or a frame could not be read;
   * - `unauthorized`: the token has expired, or is not valid;
   * - `forbidden`: the token is not for this world, or an admin disconnected or barred its subject;
   * - `not_found`: the world does not exist, or no longer does;
   * - `conflict`: the player has no seat in this room, and cannot get one.
   */
  readonly reason: HatcheryError | undefined;
  /** Waits until the status is `open`. Rejects with `reason` if it is `closed` instead. */
  ready(): Promise<void>;
  mirror(subscription: Subscription, listener?: MirrorListener): Mirror;
  /** Sends an event. It resolves once the world has stored it. */
  emit(name: string, data?: Json): Sent<void>;
  /**
   * Sends an event, and gives what its handler returned, or null. After `world.reject` it rejects
   * with code `rejected`, and the script's text as the message. `T` is not checked.
   */
  call<T = Json>(name: string, data?: Json): Sent<T>;
  batch(ops: Op[]): Promise<{ results: Json[]; seq: number }>;
  /** If a tick fails, the error's `problem` has the report of those before it. */
  tick(count?: number, options?: TickOptions): Promise<{ tick: number; seq: number } & TickReport>;
  close(): void;
}

/** One operation of a batch. */
export type Op = { op: string; [member: string]: Json };

export interface TickOptions {
  dt?: number;
  /** Applied with the first tick: both commit, or neither. */
  ops?: Op[];
  /** Resources, or paths into them, to record after each tick. */
  collect?: string[];
}

/** What ticks printed and collected, and what their `ops` gave. */
export interface TickReport {
  logs?: string[];
  rows?: { [path: string]: Json }[];
  results?: Json[];
  /** Whether a script called `world.stop()`. */
  stopped?: boolean;
}

export interface JoinOptions extends WorldAddress {
  /** A token from an earlier join, to stay the same player. Without one, the caller is a new guest. */
  token?: string;
  /** The code of the room to join. */
  code?: string;
  /** Makes a room that only its code reaches. */
  new?: boolean;
  signal?: AbortSignal;
}

export interface Joined {
  /** The world to connect to: a room, if a pattern was joined. */
  world: string;
  subject: string;
  token: string;
  /** In seconds since 1970. */
  expiresAt: number;
  /** Leads others to the same room. */
  code?: string;
}

/** An error as the server describes it. */
export interface Problem extends TickReport {
  code: string;
  detail: string;
  status?: number;
  field?: string;
  op?: number;
  system?: string;
  module?: string;
  line?: number;
  entity?: number;
  tick?: number;
  traceback?: string;
}

export class HatcheryError extends Error {
  constructor(problem: Problem, options?: { cause?: unknown });
  readonly problem: Problem;
}

export function connect(options: ConnectOptions): Connection;

/**
 * Gets a player's token, and a seat if the world has rooms. It is tried once, and rejects with the
 * server's refusal, or with code `unavailable` if there is no answer.
 */
export function join(options: JoinOptions): Promise<Joined>;

/** How one entity differs in a delta or a diff. */
export interface Change {
  id: number;
  tags?: string[];
  groups?: (string | number)[];
  set?: { [field: string]: Json };
  unset?: string[];
}

/** The difference between two instants, as the stream and the REST API give it. */
export interface Diff {
  entered?: Entity[];
  changed?: Change[];
  left?: number[];
  resources?: { [name: string]: Json };
  grids?: { [name: string]: { x: number; y: number; cells: Cell[][] }[] };
}
