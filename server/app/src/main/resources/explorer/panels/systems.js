// The systems in the order that they run, above the editor.

import { badge, button } from "../ui/controls.js";
import { fill, h, liveList, setText, table } from "../ui/dom.js";
import { counted, duration } from "../ui/format.js";
import { SystemEditor } from "./system-editor.js";

/** @import { System } from "../replies.js" */

/** @param {import("../world/session.js").Session} session */
export function systemsPanel(session) {
  const list = table("Systems", "System", "Stage", "Tier", { number: "Per tick" }, "Last error");
  const total = h("span", { className: "hint grow" });
  const editor = new SystemEditor(session);
  /** @type {System[]} */
  let systems = [];

  /** @param {System} system */
  const row = ({ name }) => {
    const [stage, tier, time] = [h("td"), h("td"), h("td", { className: "number" })];
    const error = h("td", { className: "last-error" });
    const title = h("th", { scope: "row" }, h("button", { className: "link" }, name));
    const onclick = () => editor.open(systems.find((system) => system.name === name)).then(render);
    const element = h("tr", { className: "selectable", onclick }, title, stage, tier, time, error);
    /** @param {System} system */
    const update = (system) => {
      setText(stage, system.enabled === false ? "disabled" : (system.stage ?? "update"));
      const ran = system.specialized ? "specialized" : system.tier;
      if (tier.textContent !== ran)
        fill(tier, badge(ran, ran === "general" || ran === "native" ? "plain" : "accent"));
      tier.title = system.tierReason ?? "";
      setText(time, system.meanMillis ? duration(system.meanMillis) : "–");
      setText(error, (error.title = system.lastError?.detail ?? ""));
      element.classList.toggle("selected", name === editor.name);
    };
    return { element, update };
  };
  const showRows = liveList(list.body, ({ name }) => name, row);

  const render = () => {
    showRows(systems);
    setText(total, `${counted(systems.length, "system")}, in the order that they run`);
    editor.showStatus(systems.find(({ name }) => name === editor.name));
  };
  /** @param {string} [wanted] the system to open in the editor */
  const refresh = async (wanted) => {
    ({ systems } = await session.api.systems());
    if (wanted || !editor.opened)
      await editor.open(systems.find(({ name }) => name === wanted) ?? systems[0]);
    render();
  };

  const add = button("New system", () => editor.open(undefined).then(render), { icon: "plus" });
  const element = h(
    "div",
    { className: "systems" },
    h("div", { className: "toolbar" }, total, add),
    h("div", { className: "scroll" }, list.element),
    editor.element,
  );
  return { title: "Systems", element, refresh, edit: refresh };
}
