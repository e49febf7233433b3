// Pans and zooms a camera by pointer, wheel and keyboard.

/** A press that moves less than this is a click. */
const CLICK_PIXELS = 4;
const KEY_PAN_PIXELS = 60;
const KEY_ZOOM = 1.25;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {import("./camera.js").Camera} camera
 * @param {{moved(): void, clicked(x: number, y: number): void}} listener
 */
export function followGestures(canvas, camera, listener) {
  /** @type {{x: number, y: number, dragged: boolean} | undefined} */
  let press;
  canvas.onpointerdown = ({ pointerId, offsetX, offsetY, button }) => {
    if (button !== 0) return;
    canvas.setPointerCapture(pointerId);
    press = { x: offsetX, y: offsetY, dragged: false };
  };
  canvas.onpointermove = ({ offsetX: x, offsetY: y }) => {
    if (!press || (!press.dragged && Math.hypot(x - press.x, y - press.y) < CLICK_PIXELS)) return;
    camera.pan(x - press.x, y - press.y);
    press = { x, y, dragged: true };
    listener.moved();
  };
  canvas.onpointerup = () => {
    if (press && !press.dragged) listener.clicked(press.x, press.y);
    press = undefined;
  };
  canvas.onpointercancel = () => (press = undefined);

  canvas.onwheel = (event) => {
    event.preventDefault();
    camera.zoom(Math.exp(-event.deltaY / 500), event.offsetX, event.offsetY);
    listener.moved();
  };

  const keys = new Map([
    ["ArrowLeft", () => camera.pan(KEY_PAN_PIXELS, 0)],
    ["ArrowRight", () => camera.pan(-KEY_PAN_PIXELS, 0)],
    ["ArrowUp", () => camera.pan(0, KEY_PAN_PIXELS)],
    ["ArrowDown", () => camera.pan(0, -KEY_PAN_PIXELS)],
    ["+", () => camera.zoom(KEY_ZOOM)],
    ["=", () => camera.zoom(KEY_ZOOM)],
    ["-", () => camera.zoom(1 / KEY_ZOOM)],
  ]);
  canvas.onkeydown = (event) => {
    const move = keys.get(event.key);
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    move();
    listener.moved();
  };
}
