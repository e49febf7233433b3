// Remembers how numeric resources have changed since the page was opened.

import { isObject } from "../ui/format.js";

/** @import { Connection, Json, Mirror } from "../hatchery.js" */
/** @import { Sample } from "../ui/plot.js" */

const MAX_SAMPLES = 1200;
const MAX_SERIES = 8;
const SAMPLES_PER_SECOND = 10;
/** Every subscription has a query, and this one wants no entities. */
const NO_ENTITIES = "any !any";

export class Recorder {
  /** @type {Map<string, Sample[]>} */
  #samples = new Map();
  /** @type {{connection: Connection, mirror: Mirror, names: string} | undefined} */
  #following;
  #session;

  /** @param {import("../world/session.js").Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** Records those of the resources that hold numbers, and no others. @param {[string, Json][]} resources */
  follow(resources) {
    const numeric = resources.filter(([, value]) => numbersIn(value).size).map(([name]) => name);
    const { connection } = this.#session.feed;
    const names = JSON.stringify(numeric);
    if (this.#following?.connection === connection && this.#following.names === names) return;
    this.#following?.mirror.close();
    this.#samples = new Map(numeric.map((name) => [name, this.#samples.get(name) ?? []]));
    const mirror = connection.mirror(
      { query: NO_ENTITIES, resources: numeric, maxHz: SAMPLES_PER_SECOND },
      {
        onUpdate: (_, mirror) => this.#record(mirror),
        onError: () => (this.#following = undefined),
      },
    );
    this.#following = { connection, mirror, names };
  }

  /** @param {string} name @param {number} [lastTick] */
  samples(name, lastTick = Infinity) {
    return this.#samples.get(name)?.filter(({ tick }) => tick <= lastTick) ?? [];
  }

  /** @param {Mirror} mirror */
  #record({ tick, resources }) {
    for (const [name, samples] of this.#samples) {
      // After a rewind, the later samples are of ticks that no longer happened.
      samples.length = samples.findLastIndex((sample) => sample.tick < tick) + 1;
      samples.push({ tick, values: numbersIn(resources.get(name)) });
      if (samples.length > MAX_SAMPLES) samples.shift();
    }
  }
}

/** A number is one unnamed series; an object has one for each numeric member. @param {Json | undefined} value */
function numbersIn(value) {
  /** @type {[string, Json | undefined][]} */
  const members = isObject(value) ? Object.entries(value) : [["", value]];
  /** @type {Sample["values"]} */
  const numbers = new Map();
  for (const [name, member] of members) {
    if (typeof member === "number" && numbers.size < MAX_SERIES) numbers.set(name, member);
  }
  return numbers;
}
