package dev.hatchery.engine.kernel;

/** Says that a script does something that a kernel cannot. */
final class Unsupported extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int line;

  /** The reason completes "the script ...". */
  Unsupported(int line, String reason) {
    super(reason, null, false, false);
    this.line = line;
  }

  static Unsupported tooLong(int line) {
    return new Unsupported(line, "is too long for one loop; split it into several systems");
  }
}
