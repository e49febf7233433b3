package dev.hatchery.lua.syntax;

/** Source that cannot be compiled. The message reads {@code chunk:line: problem}. */
public final class LuaSyntaxError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int line;
  private final boolean pastLimit;

  LuaSyntaxError(String chunkName, int line, String problem, boolean pastLimit) {
    super(chunkName + ":" + line + ": " + problem, null, false, false);
    this.line = line;
    this.pastLimit = pastLimit;
  }

  public int line() {
    return line;
  }

  /** Whether the source is too large or too deeply nested, rather than malformed. */
  public boolean pastLimit() {
    return pastLimit;
  }
}
