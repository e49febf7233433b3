// The world's resources, with a plot of each numeric one.

import { button, labelled, textInput } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { h, liveList, setText } from "../ui/dom.js";
import { counted, parseValue } from "../ui/format.js";
import { plot } from "../ui/plot.js";
import { valueInput } from "../ui/value-input.js";
import { Recorder } from "./recorder.js";

/** @import { Json } from "../hatchery.js" */
/** @import { Session } from "../world/session.js" */

const MAX_ROWS = 100;

/** @param {Session} session */
export function resourcesPanel(session) {
  const recorder = new Recorder(session);
  const total = h("span", { className: "hint grow" });
  const list = h("div", { className: "scroll resources" });

  /** @param {[string, Json]} resource */
  const row = ([name]) => {
    const input = valueInput(name, (value) => session.change(session.api.putResource(name, value)));
    const chart = plot(`${name} over time`);
    /** @param {[string, Json]} resource */
    const update = ([, value]) => {
      input.update(value, session.inPast);
      chart.update(recorder.samples(name, session.at));
    };
    return {
      element: h("div", {}, h("h3", { title: name }, name), input.element, chart.element),
      update,
    };
  };
  const showRows = liveList(list, ([name]) => name, row);

  const load = async () => {
    const all = Object.entries((await session.api.resources(session.at)).resources);
    const listed = all.slice(0, MAX_ROWS);
    if (!session.inPast) recorder.follow(listed);
    showRows(listed);
    setText(
      total,
      counted(all.length, "resource") +
        (all.length > MAX_ROWS ? `; the first ${MAX_ROWS} are listed` : ""),
    );
    add.disabled = session.inPast;
  };
  const add = button("New resource", () => askToAdd(session), { icon: "plus" });
  // Recording starts with the page, so that there is a past to plot when the panel is first opened.
  // If this fails, opening the panel tries again and says why.
  load().catch(() => {});
  const element = h("div", {}, h("div", { className: "toolbar" }, total, add), list);
  return { title: "Resources", element, refresh: load };
}

/** @param {Session} session */
function askToAdd(session) {
  const name = textInput("Name", { required: true });
  const value = textInput("Value", { required: true, className: "mono" });
  const action = () =>
    session.change(session.api.putResource(name.value.trim(), parseValue(value.value)));
  return ask(
    { title: "New resource", verb: "Set", action },
    labelled("Name", name),
    labelled("Value", value),
  );
}
