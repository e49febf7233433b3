package dev.hatchery.cli;

/** What the commands exit with. picocli itself exits with 2 for a bad command line. */
final class ExitCode {
  static final int OK = 0;

  /** A file has a mistake, a script failed, or the server refused. */
  static final int FAILED = 1;

  /** The server did not answer, or cannot serve for now. Trying again may help. */
  static final int UNREACHABLE = 3;

  private ExitCode() {}
}
