// The live picture of a world. It repaints at most once a frame, and only after a change.

import { iconButton } from "../ui/controls.js";
import { fill, h, setText } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { swatch } from "../ui/palette.js";
import { Camera } from "./camera.js";
import { followGestures } from "./gestures.js";
import { onKey } from "./keys.js";
import { paint } from "./paint.js";
import { SceneBuilder } from "./scene.js";

/** @import { Scene } from "./scene.js" */
/** @import { Session } from "./session.js" */

const PICK_PIXELS = 10;
const LEGEND_ROWS = 8;

export class Stage {
  element = h("div", { className: "stage" });
  #canvas = h("canvas", {
    tabIndex: 0,
    role: "img",
    ariaLabel: "Entities by position. Arrow keys pan; plus and minus zoom.",
  });
  #legend = h("ul", { className: "legend", ariaLabel: "Legend" });
  #notice = h("p", { className: "notice" });
  #colorBy = h(
    "select",
    { ariaLabel: "Colour by" },
    new Option("Colour by field or tags"),
    new Option("Colour by tags"),
  );
  #camera = new Camera();
  #builder = new SceneBuilder();
  /** Undefined when it has to be built again. @type {Scene | undefined} */
  #scene;
  /** Until the user moves the camera, it keeps all the dots in sight. @type {"fit" | "follow" | "free"} */
  #framing = "fit";
  #frameRequested = false;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    const fit = () => this.#frame("fit");
    const tools = h(
      "div",
      { className: "tools" },
      this.#colorBy,
      iconButton("fit", "Fit to view", fit),
    );
    this.element.append(this.#canvas, this.#notice, this.#legend, tools);

    const rebuild = () => {
      this.#scene = undefined;
      this.#canvas.classList.toggle("stale", session.feed.loading);
      this.#repaint();
    };
    this.#colorBy.onchange = rebuild;
    session.on(["entities"], rebuild);
    session.on(["selection"], () => this.#repaint());
    onKey("f", session.signal, fit);
    followGestures(this.#canvas, this.#camera, {
      moved: () => this.#frame("free"),
      clicked: (x, y) => session.select(this.#pick(x, y)),
    });
    const resizes = new ResizeObserver(() => this.#resize());
    resizes.observe(this.element);
    session.signal.addEventListener("abort", () => resizes.disconnect());
  }

  /** @param {"fit" | "free"} framing */
  #frame(framing) {
    this.#framing = framing;
    this.#repaint();
  }

  #resize() {
    this.#camera.width = this.element.clientWidth;
    this.#camera.height = this.element.clientHeight;
    this.#canvas.width = this.#camera.width * devicePixelRatio;
    this.#canvas.height = this.#camera.height * devicePixelRatio;
    this.#paint();
  }

  #repaint() {
    if (this.#frameRequested) return;
    this.#frameRequested = true;
    requestAnimationFrame(() => {
      this.#frameRequested = false;
      this.#paint();
    });
  }

  #paint() {
    const context = this.#canvas.getContext("2d");
    if (!context || !this.#camera.width) return;
    const dots = this.#dots();
    const strayed = this.#framing === "follow" && !dots.every((dot) => this.#camera.sees(dot));
    if (dots.length && (this.#framing === "fit" || strayed)) {
      this.#camera.fit(dots);
      this.#framing = "follow";
    }
    const selected = dots.find(({ id }) => id === this.#session.selected);
    paint(context, this.#camera, this.#currentScene(), selected);
  }

  #dots() {
    return [...this.#currentScene().layers.values()].flat();
  }

  #currentScene() {
    if (this.#scene) return this.#scene;
    const { feed, summary } = this.#session;
    const scene = this.#builder.build(
      feed.entities.values(),
      summary.position,
      this.#colorBy.selectedIndex === 0,
    );
    const largest = scene.kinds.toSorted((a, b) => b.count - a.count).slice(0, LEGEND_ROWS);
    fill(
      this.#legend,
      ...largest
        .sort((a, b) => a.label.localeCompare(b.label))
        .map((kind) =>
          h(
            "li",
            {},
            swatch(kind.color),
            h("span", {}, kind.label || "no tags"),
            h("b", {}, count(kind.count)),
          ),
        ),
    );
    const fields = summary.position.slice(0, 2).join(" and ");
    setText(
      this.#notice,
      scene.kinds.length || feed.loading ? "" : `Entities with numbers in ${fields} appear here.`,
    );
    return (this.#scene = scene);
  }

  /** The entity nearest a pixel, if one is within reach. @param {number} x @param {number} y */
  #pick(x, y) {
    const camera = this.#camera;
    let [nearest, picked] = [Infinity, /** @type {number | undefined} */ (undefined)];
    for (const dot of this.#dots()) {
      const distance = Math.hypot(camera.screenX(dot.x) - x, camera.screenY(dot.y) - y);
      if (distance < nearest && distance <= Math.max(PICK_PIXELS, dot.radius * camera.scale)) {
        [nearest, picked] = [distance, dot.id];
      }
    }
    return picked;
  }
}
