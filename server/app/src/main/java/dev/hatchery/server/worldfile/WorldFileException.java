package dev.hatchery.server.worldfile;

import java.nio.file.Path;

/** A mistake in a file. Its message is one line, in the form that editors can jump to. */
public final class WorldFileException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Stands for a line where the mistake is of the file as a whole. */
  static final int NO_LINE = 0;

  WorldFileException(Path file, int line, String detail) {
    super(file + (line > NO_LINE ? ":" + line : "") + ": " + detail);
  }
}
