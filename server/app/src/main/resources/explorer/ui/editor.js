// A Lua editor, over Ace. Enter starts editing and Escape leaves, so Tab is never trapped.

import { h } from "./dom.js";

/** These commands would load parts of Ace that the server does not ship. */
const UNSHIPPED_COMMANDS = ["showSettingsMenu", "openCommandPallete", "gotoline"];

export class Editor {
  element = h("div", { className: "editor" });
  #ace;
  #marker = 0;

  /** @param {string} label @param {AbortSignal} signal ends the editor */
  constructor(label, signal) {
    this.#ace = ace.edit(this.element, {
      // Options apply in order, and setting the mode would start a worker.
      useWorker: false,
      mode: "ace/mode/lua",
      theme: "ace/theme/one_dark",
      tabSize: 2,
      showPrintMargin: false,
      showFoldWidgets: false,
      enableKeyboardAccessibility: true,
    });
    this.element.role = "group";
    this.element.ariaLabel = label;
    this.#ace.renderer.setScrollMargin(8, 8);
    this.#ace.commands.removeCommands(UNSHIPPED_COMMANDS);
    this.#ace.session.on("change", () => this.unmark());
    signal.addEventListener("abort", () => this.#ace.destroy());
  }

  get text() {
    return this.#ace.session.getValue();
  }

  set text(text) {
    this.#ace.session.setValue(text);
  }

  /** Binds a key with Ctrl, or Command on a Mac. @param {string} key @param {() => void} exec */
  bind(key, exec) {
    const bindKey = { win: `Ctrl-${key}`, mac: `Command-${key}` };
    this.#ace.commands.addCommand({ name: key, bindKey, exec });
  }

  /** Marks a line as failing until the text next changes. @param {number} line @param {string} why */
  mark(line, why) {
    this.unmark();
    const row = line - 1;
    const session = this.#ace.session;
    session.setAnnotations([{ row, text: why, type: "error" }]);
    this.#marker = session.addMarker(new ace.Range(row, 0, row, 1), "failing-line", "fullLine");
    this.#ace.scrollToLine(row, true);
  }

  unmark() {
    this.#ace.session.setAnnotations([]);
    this.#ace.session.removeMarker(this.#marker);
  }
}
