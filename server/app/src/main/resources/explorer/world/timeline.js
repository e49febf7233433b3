// The clock's controls, and the slider into the past.

import { button, form, icon, iconButton, textInput } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { fill, h, setText } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { askToFork } from "../worlds/actions.js";
import { onKey } from "./keys.js";

/** @import { Session } from "./session.js" */

/** @param {Session} session */
export function timeline(session) {
  const slider = h("input", { type: "range", ariaLabel: "Timeline", className: "grow" });
  const tick = h("output", { ariaLabel: "Tick", ariaLive: "off" });
  const past = h(
    "div",
    { className: "toolbar" },
    button("Fork here", () => askToFork(session.api, session.at), { icon: "fork" }),
    button("Rewind here", () => askToRewind(session), { icon: "rewind" }),
    button("Back to now", () => session.travel(undefined), { look: "primary" }),
  );
  const readout = h("span", { className: "tick" }, "Tick ", tick);
  const element = h(
    "div",
    { className: "timeline" },
    ...clockControls(session),
    slider,
    readout,
    past,
  );

  slider.oninput = () =>
    session.travel(slider.value === slider.max ? undefined : slider.valueAsNumber);
  session.on(["summary", "entities", "time"], () => {
    // The end stays put while the past is on show, so that the thumb does not slide under the hand.
    if (!session.inPast) slider.max = String(session.tick);
    slider.min = String(session.summary.oldestTick);
    slider.value = String(session.tick);
    setText(tick, count(session.tick));
    past.hidden = !session.inPast;
    element.classList.toggle("in-past", session.inPast);
  });
  return element;
}

/** @param {Session} session */
function clockControls(session) {
  const { api, signal } = session;
  /** @param {Promise<unknown>} change */
  const fromNow = (change) => change.finally(() => session.travel(undefined));
  const toggle = () => fromNow(api.clock({ running: !session.summary.running }));
  const step = async () => {
    if (session.summary.running) await api.clock({ running: false });
    await fromNow(api.tick());
  };
  const setRate = () =>
    session.change(api.clock({ running: session.summary.running, hz: rate.valueAsNumber }));

  const play = button("", toggle, { look: "primary" });
  play.classList.add("square");
  const rate = textInput("Ticks per second", { type: "number", step: "any", required: true });
  session.on(["summary"], () => {
    const label = session.summary.running ? "Pause" : "Play";
    if (play.ariaLabel !== label) fill(play, icon(session.summary.running ? "pause" : "play"));
    play.title = play.ariaLabel = label;
    if (document.activeElement !== rate) rate.valueAsNumber = session.summary.hz;
  });
  onKey("p", signal, toggle);
  onKey(".", signal, step);
  return [play, iconButton("step", "Step", step), form("rate", setRate, rate, "Hz")];
}

/** @param {Session} session */
function askToRewind(session) {
  const to = session.tick;
  const action = async () => {
    await session.api.rewind(to);
    await session.travel(undefined);
  };
  return ask(
    { title: `Rewind to tick ${count(to)}?`, verb: "Rewind", destructive: true, action },
    h(
      "p",
      {},
      "Entities, resources and systems go back to how they were, and the later ticks are lost. To keep them, fork instead.",
    ),
  );
}
