// Edits one system, tries it for a tick, and swaps it into the world.

import { problemOf } from "../api.js";
import { button, iconButton } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { fill, h, setText } from "../ui/dom.js";
import { Editor } from "../ui/editor.js";
import { attempt, toast } from "../ui/toast.js";
import { describeFailure, describeRun } from "./outcome.js";
import { SystemFields } from "./system-fields.js";

/** @import { Problem } from "../hatchery.js" */
/** @import { System } from "../replies.js" */

const NEW_SCRIPT = "function(e, dt)\n  e.x += 10 * dt\nend\n";

export class SystemEditor {
  /** The system on show; undefined for a new one. @type {string | undefined} */
  name;
  opened = false;
  #fields = new SystemFields();
  #status = h("p", { className: "hint grow" });
  #outcome = h("div", { className: "outcome", role: "status", ariaLabel: "Outcome" });
  #delete = iconButton("trash", "Delete the system", () => this.#askToDelete());
  /** What `#typed` was when the system was last opened or saved. */
  #saved = "";
  /** The script as the server has it. The editor's text may differ in its line ends. @type {string | undefined} */
  #script;
  /** The last error that was shown, so that each is shown once. */
  #reported = "";
  #session;
  #editor;

  /** @param {import("../world/session.js").Session} session */
  constructor(session) {
    this.#session = session;
    this.#editor = new Editor("Script", session.signal);
    this.#editor.bind("Enter", () => attempt(() => this.#put(true)));
    this.#editor.bind("S", () => attempt(() => this.#put(false)));
    const preview = button("Preview", () => this.#put(true));
    const apply = button("Apply", () => this.#put(false), { look: "primary" });
    preview.title = "Try one tick and change nothing (Ctrl+Enter)";
    apply.title = "Swap it into the world (Ctrl+S)";
    const actions = h("div", { className: "toolbar" }, this.#status, this.#delete, preview, apply);
    this.element = h(
      "div",
      { className: "system-editor" },
      this.#fields.element,
      this.#editor.element,
      this.#outcome,
      actions,
    );
  }

  get #typed() {
    return JSON.stringify([this.#fields.typed, this.#editor.text]);
  }

  /** Asks first, if edits would be lost. @param {System | undefined} system undefined for a new one */
  async open(system) {
    if (!this.opened || this.#typed === this.#saved) return this.#load(system);
    await ask({
      title: "Discard your edits?",
      verb: "Discard",
      destructive: true,
      action: () => this.#load(system),
    });
  }

  /** Shows the system as it is on the server, and never overwrites edits. @param {System | undefined} system */
  showStatus(system) {
    const line = system?.tierLine ? ` (line ${system.tierLine})` : "";
    const tier = system?.tierReason ? `Not a kernel: ${system.tierReason}${line}` : [];
    setText(this.#status, [tier, system?.warnings ?? []].flat().join(" · "));
    this.#delete.hidden = !system;
    if (!system || this.#typed !== this.#saved) return;
    if (system.script !== this.#script) this.#load(system);
    const error = system.lastError?.detail ?? "";
    if (system.lastError && error !== this.#reported) this.#report(system.lastError);
    this.#reported = error;
  }

  /** @param {System | undefined} system */
  #load(system) {
    this.opened = true;
    this.name = system?.name;
    this.#script = system?.script;
    this.#fields.show(system);
    this.#editor.text = system ? (system.script ?? "") : NEW_SCRIPT;
    this.#saved = this.#typed;
    this.#reported = "";
    fill(this.#outcome);
  }

  /** @param {boolean} dryRun */
  async #put(dryRun) {
    const name = this.#fields.name.value.trim();
    if (!name) throw new Error("Give the system a name.");
    if (this.name === undefined) {
      const { systems } = await this.#session.api.systems();
      if (systems.some((system) => system.name === name))
        throw new Error(`There is already a system ${name}.`);
    }
    const typed = this.#typed;
    const definition = { script: this.#editor.text || undefined, ...this.#fields.read() };
    try {
      const run = await this.#session.api.putSystem(name, definition, dryRun);
      this.#editor.unmark();
      fill(this.#outcome, ...(dryRun ? describeRun(run, this.#session) : []));
      for (const problem of run.errors ?? []) this.#mark(problem);
    } catch (error) {
      const problem = problemOf(error);
      if (!problem) throw error;
      return this.#report(problem);
    }
    if (dryRun) return;
    this.name = name;
    this.#fields.name.readOnly = true;
    this.#script = definition.script;
    this.#saved = typed;
    toast(`${name} is live.`);
    await this.#session.refresh();
  }

  /** @param {Problem} problem */
  #report(problem) {
    fill(this.#outcome, describeFailure(problem));
    this.#mark(problem);
  }

  /** A trial tick runs the other systems too, and their lines are not in this script. @param {Problem} problem */
  #mark({ system, module, line, detail }) {
    if (line && !module && (!system || system === this.#fields.name.value.trim()))
      this.#editor.mark(line, detail);
  }

  #askToDelete() {
    const name = this.name ?? "";
    const action = async () => {
      await this.#session.api.deleteSystem(name);
      this.opened = false;
      await this.#session.refresh();
    };
    return ask({ title: `Delete ${name}?`, verb: "Delete", destructive: true, action });
  }
}
