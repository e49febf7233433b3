// Keeps the entities on show: mirrored from the stream, or fetched if they are past or too many.

import { token } from "../api.js";
import { connect } from "../hatchery.js";

/** @import { WorldApi } from "../api.js" */
/** @import { Connection, Entity, Mirror } from "../hatchery.js" */
/** @import { Filter } from "../replies.js" */

/** Past this, a browser cannot keep up with the deltas, so only the first page is shown. */
const MAX_MIRRORED = 30_000;
const PAGE_SIZE = 10_000;
/** Bounds the work of reading deltas: a larger match is sent less often. */
const ENTITY_UPDATES_PER_SECOND = 150_000;
const MAX_HZ = 30;

export class Feed {
  /** @type {ReadonlyMap<number, Entity>} */
  entities = new Map();
  /** How many entities match; more than `entities` holds if they are too many. */
  total = 0;
  /** Whether `entities` is not yet of the filter and tick that were last asked for. */
  loading = true;
  /** The tick of the mirror, while there is one. @type {number | undefined} */
  liveTick;
  /** @type {Connection | undefined} */
  #connection;
  /** @type {Mirror | undefined} */
  #mirror;
  /** Names what is on show, so that asking for it again costs nothing. */
  #shown = "";
  #wanted = "";
  #api;
  #signal;
  #onChange;

  /** @param {WorldApi} api @param {AbortSignal} signal @param {() => void} onChange */
  constructor(api, signal, onChange) {
    this.#api = api;
    this.#signal = signal;
    this.#onChange = onChange;
    signal.addEventListener("abort", () => this.#connection?.close());
  }

  /** The page's one socket. It is replaced if the server has ended it for good. */
  get connection() {
    if (!this.#connection || this.#connection.status === "closed") {
      this.#signal.throwIfAborted();
      this.#connection = connect({
        world: this.#api.name,
        url: new URL(".", document.baseURI),
        token: token.get(),
        onStatus: (status) => status === "closed" && this.#stopMirroring(),
      });
    }
    return this.#connection;
  }

  /**
   * Calls must not overlap.
   *
   * @param {Filter} filter
   * @param {number | undefined} at
   * @param {number} seq the world's, which tells whether a fetched page is out of date
   */
  async show(filter, at, seq) {
    const live = JSON.stringify([filter, at]);
    const fetched = JSON.stringify([filter, at, at ?? seq]);
    if (this.#shown === live || this.#shown === fetched) return;
    this.#stopMirroring();
    if (this.#wanted !== live) {
      this.#wanted = live;
      this.loading = true;
      this.#onChange();
    }
    const { count } = await this.#api.count({ ...filter, at });
    if (at === undefined && count <= MAX_MIRRORED) {
      this.#startMirroring(filter, count);
      this.#shown = live;
    } else {
      const { entities } = await this.#api.entities({ ...filter, at, limit: PAGE_SIZE });
      this.#replace(new Map(entities.map((entity) => [entity.id, entity])), count);
      this.#shown = fetched;
    }
  }

  /** @param {Filter} filter @param {number} count */
  #startMirroring({ query, where }, count) {
    const maxHz = Math.min(MAX_HZ, Math.round(ENTITY_UPDATES_PER_SECOND / count));
    const outgrownAt = Math.min(MAX_MIRRORED, (2 * ENTITY_UPDATES_PER_SECOND) / maxHz);
    this.#mirror = this.connection.mirror(
      { query, where: where || undefined, maxHz },
      {
        onUpdate: (_, { entities, tick }) => {
          this.liveTick = tick;
          this.#replace(entities, entities.size);
          if (entities.size > outgrownAt) this.#stopMirroring();
        },
        onError: () => this.#stopMirroring(),
      },
    );
  }

  /** The next call to `show` starts afresh. */
  #stopMirroring() {
    this.#mirror?.close();
    this.#mirror = this.liveTick = undefined;
    this.#shown = "";
  }

  /** @param {ReadonlyMap<number, Entity>} entities @param {number} total */
  #replace(entities, total) {
    this.entities = entities;
    this.total = total;
    this.loading = false;
    this.#onChange();
  }
}
