package dev.hatchery.engine.kernel;

/** The stack machine of doubles that a kernel's {@link Code} is played to. */
interface Emitter {
  /** Pushes a number or a cell. */
  void push(Operand operand);

  void load(Code.Register register);

  void store(Code.Register register);

  void pushId(int side);

  /** Pushes the call's next random number. */
  void pushDraw();

  /** Applies a JVM instruction on doubles. */
  void operate(int opcode);

  /** Applies a static method from doubles to a double. */
  void call(Class<?> owner, String method, int arguments);

  /** Applies a static test of doubles, and jumps if it gives that answer. */
  void jumpIf(boolean answer, Class<?> owner, String test, int arguments, Code.Target target);

  void jump(Code.Target target);

  void place(Code.Target target);

  /** Leaves the entity unless the operand meets the demand. */
  void require(Code.Demand demand, Operand operand);

  /** Counts steps as the general tier would; in a loop, also gives up past the limit. */
  void charge(int steps, boolean inLoop);
}
