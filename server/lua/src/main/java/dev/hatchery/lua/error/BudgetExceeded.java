package dev.hatchery.lua.error;

/** A script used more than it may. {@code pcall} and {@code xpcall} do not catch it. */
public final class BudgetExceeded extends LuaException {
  private static final long serialVersionUID = 1;

  /** Which budget ran out. */
  public enum Kind {
    STEPS("step budget exceeded: more than %d steps"),
    CALL_BYTES("memory budget exceeded: one call allocated more than %d bytes"),
    KEPT_BYTES("memory budget exceeded: one run kept more than %d bytes"),
    DEPTH("call depth budget exceeded: more than %d nested calls"),
    /** One that the host keeps, such as the size of a world. */
    HOST("budget exceeded: more than %d");

    private final String format;

    Kind(String format) {
      this.format = format;
    }
  }

  private final Kind kind;
  private final String problem;

  public BudgetExceeded(Kind kind, long limit) {
    this(kind, kind.format.replace("%d", Long.toString(limit)));
  }

  /** Takes the host's own wording, as Unicode text. */
  public BudgetExceeded(Kind kind, String problem) {
    super(null);
    this.kind = kind;
    this.problem = problem;
  }

  public Kind kind() {
    return kind;
  }

  @Override
  public String getMessage() {
    return line() == 0 ? problem : chunkName() + ":" + line() + ": " + problem;
  }
}
