// What the user is looking at in one world. The parts of the page meet only here.

import { problemOf } from "../api.js";
import { describeError } from "../ui/format.js";
import { oneAtATime } from "../ui/poll.js";
import { Feed } from "./feed.js";

/** @import { WorldApi } from "../api.js" */
/** @import { Filter, Summary } from "../replies.js" */

/** @typedef {"summary" | "entities" | "selection" | "filter" | "time"} Topic */

export class Session {
  /** @type {Filter} */
  filter = { query: "", where: "" };
  /** The tick being viewed, or undefined for the present. @type {number | undefined} */
  at;
  /** @type {number | undefined} */
  selected;
  /** Why the page is out of date, or empty if it is not. */
  trouble = "";
  #topics = new EventTarget();

  /** @param {WorldApi} api @param {Summary} summary @param {AbortSignal} signal */
  constructor(api, summary, signal) {
    this.api = api;
    this.summary = summary;
    this.signal = signal;
    this.feed = new Feed(api, signal, () => this.#publish("entities"));
  }

  get tick() {
    return this.at ?? this.feed.liveTick ?? this.summary.tick;
  }

  get inPast() {
    return this.at !== undefined;
  }

  /** @param {Topic[]} topics @param {() => void} listener is also called at once */
  on(topics, listener) {
    for (const topic of topics) this.#topics.addEventListener(topic, listener);
    listener();
  }

  /** Catches up with the server, and repairs the feed if it has broken. Never fails. */
  refresh = oneAtATime(async () => {
    try {
      this.summary = await this.api.summary();
      await this.feed.show(this.filter, this.at, this.summary.seq);
      this.trouble = "";
    } catch (error) {
      const unreachable = problemOf(error)?.code === "unreachable";
      this.trouble = unreachable
        ? "The server does not answer. Reconnecting…"
        : describeError(error);
    }
    this.#publish("summary");
  });

  /** Makes a change, then shows its effect even if it failed. @template T @param {Promise<T>} change */
  change(change) {
    return change.finally(this.refresh);
  }

  /** Keeps the old filter if the server refuses the new one. @param {Filter} filter */
  async setFilter(filter) {
    await this.api.count(filter);
    this.filter = filter;
    this.#publish("filter");
    await this.refresh();
  }

  /** @param {number | undefined} at */
  travel(at) {
    this.at = at;
    this.#publish("time");
    return this.refresh();
  }

  /** @param {number | undefined} id */
  select(id) {
    this.selected = id;
    this.#publish("selection");
  }

  /** @param {Topic} topic */
  #publish(topic) {
    if (!this.signal.aborted) this.#topics.dispatchEvent(new Event(topic));
  }
}
