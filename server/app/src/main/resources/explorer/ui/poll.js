// Repeating work that never overlaps itself.

/**
 * Returns a function that starts `task`, or, if it is running, has it run once more afterwards.
 *
 * @param {() => Promise<void>} task
 * @returns {() => Promise<void>}
 */
export function oneAtATime(task) {
  /** @type {Promise<void> | undefined} */
  let running;
  let wanted = false;
  const drain = async () => {
    try {
      while (wanted) {
        wanted = false;
        await task();
      }
    } finally {
      running = undefined;
    }
  };
  return () => {
    wanted = true;
    return (running ??= drain());
  };
}

/**
 * Runs `task` now, and again `ms` after each run ends, until the signal aborts.
 *
 * @param {number} ms
 * @param {AbortSignal} signal
 * @param {() => unknown} task
 */
export async function every(ms, signal, task) {
  while (!signal.aborted) {
    await task();
    await new Promise((resolve) => setTimeout(resolve, ms));
  }
}
