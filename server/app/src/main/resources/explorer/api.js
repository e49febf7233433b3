// The REST calls that the explorer makes.

import { HatcheryError } from "./hatchery.js";
import { call, problemOf, send, TRANSFER_SECONDS, WORK_SECONDS } from "./http.js";

/** @import { Cell, Entity, Json } from "./hatchery.js" */
/** @import { Request } from "./http.js" */
/** @import * as Reply from "./replies.js" */
/** @import { JsonObject } from "./ui/json.js" */

/** A browser cannot hold a much longer text as one string. */
const MAX_CHECKED_BYTES = 256 * 1024 * 1024;

/** A proxy may end a cut reply as it would a whole one. @param {Blob} blob */
async function whole(blob) {
  try {
    if (blob.size <= MAX_CHECKED_BYTES) JSON.parse(await blob.text());
    return blob;
  } catch {
    throw new HatcheryError({ code: "unreachable", detail: "The download was cut short." });
  }
}

/** @param {string} [bearer] a token to try instead of the kept one @returns {Promise<{worlds: Reply.Summary[]}>} */
export const listWorlds = (bearer) => call("GET", ["worlds"], { bearer });

/** @param {object} body a world document, or a file that holds one @returns {Promise<Reply.Summary>} */
export const createWorld = (body) => call("POST", ["worlds"], { body, seconds: TRANSFER_SECONDS });

export class WorldApi {
  #path;

  /** @param {string} name */
  constructor(name) {
    this.name = name;
    this.#path = ["worlds", name];
  }

  /** @template T @param {string} method @param {(string | number)[]} path @param {Request} [request] @returns {Promise<T>} */
  #call(method, path, request) {
    return call(method, [...this.#path, ...path], request);
  }

  /** @returns {Promise<Reply.Summary>} */
  summary = () => this.#call("GET", []);

  remove = () => send("DELETE", this.#path);

  /** @param {number} [at] */
  export = async (at) =>
    whole(
      await send("GET", [...this.#path, "export"], { params: { at }, seconds: TRANSFER_SECONDS }),
    );

  /** @param {Partial<Reply.Filter> & Reply.Moment} params @returns {Promise<{count: number, warnings?: string[]}>} */
  count = (params) => this.#call("GET", ["count"], { params, seconds: WORK_SECONDS });

  /**
   * A shorter page if the server allows none so long.
   *
   * @param {Partial<Reply.Filter> & Reply.Moment & {after?: number, limit?: number}} params
   * @returns {Promise<Reply.EntityPage>}
   */
  async entities(params) {
    try {
      return await this.#call("GET", ["entities"], { params, seconds: WORK_SECONDS });
    } catch (error) {
      if (params.limit === undefined || problemOf(error)?.code !== "too_large") throw error;
      return this.entities({ ...params, limit: undefined });
    }
  }

  /** Undefined if there is none. @param {number} id @param {number} [at] */
  async entity(id, at) {
    const { entities } = await this.entities({ at, after: id - 1, limit: 1 });
    return entities.find((entity) => entity.id === id);
  }

  /** @param {{tags: string, data: Json}} body @returns {Promise<Entity>} */
  spawn = (body) => this.#call("POST", ["entities"], { body });

  /** @param {number} id @param {Json} data a merge patch @returns {Promise<Entity>} */
  patch = (id, data) => this.#call("PATCH", ["entities", id], { body: { data } });

  /** @param {number} id @param {{add?: string, remove?: string}} body @returns {Promise<Entity>} */
  retag = (id, body) => this.#call("POST", ["entities", id, "tags"], { body });

  /** @param {number} id */
  deleteEntity = (id) => this.#call("DELETE", ["entities", id]);

  /** @param {number} id @param {{field: string, from?: number, to?: number}} params @returns {Promise<{changes: Reply.FieldChange[], truncated?: string[]}>} */
  history = (id, params) =>
    this.#call("GET", ["entities", id, "history"], { params, seconds: WORK_SECONDS });

  /** @param {number} [at] @returns {Promise<{archetypes: Reply.Archetype[]}>} */
  archetypes = (at) => this.#call("GET", ["archetypes"], { params: { at } });

  /** @param {Reply.Moment} [params] @returns {Promise<{resources: JsonObject}>} */
  resources = (params) => this.#call("GET", ["resources"], { params });

  /** @param {string} name @param {{at?: number, width?: number, height?: number}} params @returns {Promise<{cells: Cell[][]}>} */
  cells = (name, params) => this.#call("GET", ["grids", name, "cells"], { params });

  /** Systems come in the order that they run, with their status. @param {Reply.Kind} kind @param {number} [at] @returns {Promise<Map<string, JsonObject>>} */
  async definitions(kind, at) {
    /** @type {Record<string, Record<string, JsonObject> | JsonObject[]>} */
    const { [kind]: all = {} } = await this.#call("GET", [kind], { params: { at } });
    return new Map(
      Array.isArray(all) ? all.map((each) => [String(each.name), each]) : Object.entries(all),
    );
  }

  /** @param {Reply.Kind | "resources"} kind @param {string} name @param {Json} body @param {true} [dryRun] @returns {Promise<Reply.Run>} */
  put = (kind, name, body, dryRun) => this.#call("PUT", [kind, name], { body, params: { dryRun } });

  /** @param {Reply.Kind | "resources"} kind @param {string} name */
  delete = (kind, name) => this.#call("DELETE", [kind, name]);

  /** @returns {Promise<{stages: {name: string}[]}>} */
  schedule = () => this.#call("GET", ["schedule"]);

  /** @param {number} [at] left out, the next tick is tried @returns {Promise<Reply.Profile>} */
  profile = (at) => this.#call("GET", ["profile"], { params: { at }, seconds: WORK_SECONDS });

  /** @returns {Promise<{rooms: Reply.Room[]}>} */
  rooms = () => this.#call("GET", ["rooms"]);

  /** @param {{script: string, args?: Json[]}} body @param {boolean} [dryRun] @returns {Promise<Reply.Run>} */
  eval = (body, dryRun) => this.#call("POST", ["eval"], { body, params: { dryRun } });

  /** @returns {Promise<{lines: Reply.LogLine[]}>} */
  log = () => this.#call("GET", ["log"]);

  /** @param {true} [dryRun] */
  tick = (dryRun) => this.#call("POST", ["tick"], { params: { dryRun } });

  /** @param {{running?: boolean, hz?: number}} body */
  clock = (body) => this.#call("PUT", ["clock"], { body });

  /** @param {{name: string, at?: number}} body @returns {Promise<Reply.Summary>} */
  fork = (body) => this.#call("POST", ["fork"], { body });

  /** @param {{to: number, reuseIds: boolean}} body */
  rewind = (body) => this.#call("POST", ["rewind"], { body });
}
