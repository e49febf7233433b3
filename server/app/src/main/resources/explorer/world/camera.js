// Maps a world's coordinates to the canvas's pixels. As on any canvas, y grows downwards.

const MARGIN = 0.86;
const [MIN_SCALE, MAX_SCALE] = [1e-12, 1e9];

/** @typedef {{x: number, y: number}} Point */

export class Camera {
  /** The world point at the centre. */
  x = 0;
  y = 0;
  /** Pixels per world unit. */
  scale = 1;
  width = 0;
  height = 0;

  /** @param {number} x */
  screenX = (x) => (x - this.x) * this.scale + this.width / 2;
  /** @param {number} y */
  screenY = (y) => (y - this.y) * this.scale + this.height / 2;
  /** @param {number} x */
  worldX = (x) => (x - this.width / 2) / this.scale + this.x;
  /** @param {number} y */
  worldY = (y) => (y - this.height / 2) / this.scale + this.y;

  /** Moves the picture by so many pixels. @param {number} dx @param {number} dy */
  pan(dx, dy) {
    this.x -= dx / this.scale;
    this.y -= dy / this.scale;
  }

  /** Keeps the world point under pixel (x, y) in place. @param {number} factor */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const [worldX, worldY] = [this.worldX(x), this.worldY(y)];
    this.#setScale(this.scale * factor);
    this.pan(x - this.screenX(worldX), y - this.screenY(worldY));
  }

  /** @param {Point[]} points at least one */
  fit(points) {
    let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
    for (const { x, y } of points) {
      left = Math.min(left, x);
      right = Math.max(right, x);
      top = Math.min(top, y);
      bottom = Math.max(bottom, y);
    }
    this.x = left / 2 + right / 2;
    this.y = top / 2 + bottom / 2;
    const scale = MARGIN * Math.min(this.width / (right - left), this.height / (bottom - top));
    this.#setScale(Number.isFinite(scale) ? scale : 4);
  }

  /** @param {Point} point */
  sees({ x, y }) {
    return (
      Math.abs(x - this.x) * this.scale <= this.width / 2 &&
      Math.abs(y - this.y) * this.scale <= this.height / 2
    );
  }

  /** @param {number} scale */
  #setScale(scale) {
    this.scale = Math.min(MAX_SCALE, Math.max(MIN_SCALE, scale));
  }
}
