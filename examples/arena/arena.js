// The arena's browser client: it draws what its view shows, and sends a direction.

import { connect } from "/hatchery.js";

/** @typedef {{x: number, y: number, radius: number, color: string, owner?: string}} Thing */

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const scoreboard = /** @type {HTMLElement} */ (document.querySelector("ol"));
const status = /** @type {HTMLElement} */ (document.querySelector("p"));

/** @type {{name: string, token: string}} */
const { name, token } = await (await fetch("join", { method: "POST" })).json();
const connection = connect({
  world: "arena",
  token,
  onStatus(state) {
    status.textContent =
      state === "open"
        ? `You are ${name}. Steer with the arrow keys.`
        : `The connection is ${state}.`;
  },
});

connection.mirror(
  { view: "play" },
  {
    onUpdate({ events }, { entities, resources }) {
      const things = Array.from(entities.values(), ({ data }) => /** @type {Thing} */ (data));
      draw(things, /** @type {{size: number, sight: number}} */ (resources.get("rules")));
      listScores(/** @type {Record<string, number>} */ (resources.get("scores")));
      for (const { data } of events) {
        const { hunter, prey } = /** @type {{hunter: string, prey: string}} */ (data);
        status.textContent = `${hunter} caught ${prey}.`;
      }
    },
  },
);

const held = new Set();
onkeydown = onkeyup = ({ type, key, repeat }) => {
  if (repeat || connection.status !== "open") return;
  if (type === "keydown") held.add(key);
  else held.delete(key);
  const dx = Number(held.has("ArrowRight")) - Number(held.has("ArrowLeft"));
  const dy = Number(held.has("ArrowDown")) - Number(held.has("ArrowUp"));
  connection.emit("steer", { dx, dy });
};

/** @param {Thing[]} things @param {{size: number, sight: number}} rules */
function draw(things, { size, sight }) {
  const me = things.find(({ owner }) => owner === name);
  if (!me) return;
  context.reset();
  context.translate(canvas.width / 2, canvas.height / 2);
  context.scale(canvas.width / 2 / sight, canvas.height / 2 / sight);
  context.translate(-me.x, -me.y);
  // The fog is only decoration: the server has sent nothing from beyond it.
  const light = context.createRadialGradient(me.x, me.y, sight * 0.7, me.x, me.y, sight);
  light.addColorStop(0, "#222a33");
  light.addColorStop(1, "#222a3300");
  context.fillStyle = light;
  context.fillRect(0, 0, size, size);
  context.font = "1.6px system-ui";
  context.textAlign = "center";
  for (const { x, y, radius, color, owner } of things) {
    context.fillStyle = color;
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
    if (owner) context.fillText(owner, x, y - radius - 0.8);
  }
}

/** @param {Record<string, number>} scores */
function listScores(scores) {
  const ranked = Object.entries(scores).sort(([, a], [, b]) => b - a);
  scoreboard.replaceChildren(
    ...ranked.map(([player, score]) =>
      Object.assign(document.createElement("li"), { textContent: `${player}: ${score}` }),
    ),
  );
}
