package dev.hatchery.engine.kernel;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.columns.ColumnLoop;
import dev.hatchery.engine.kernel.Node.Kind;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Follows the path that most entities are likely to take through code that assumes numbers. It
 * guesses that each comparison is false, unless that leads where a sweep cannot go. There is no
 * guessing a comparison of a random number, so it follows both ways, and selects among the results.
 * Each tracer goes as far as the next comparison.
 */
final class Tracer implements Emitter {
  private static final int MAX_INSTRUCTIONS = 1000;
  private static final int MAX_PATHS = 16;

  /** What all tracers of a kernel share. */
  private static final class Search {
    final KernelBody code;
    final Inputs inputs;
    final Nodes nodes = new Nodes();
    int paths = 1;

    Search(KernelBody code, Inputs inputs) {
      this.code = code;
      this.inputs = inputs;
    }
  }

  /**
   * A jump that depends on whether {@code a > b}, which every comparison can be put as.
   *
   * @param likely the outcome to guess
   * @param jumps the outcome for which it is taken
   */
  private record Fork(Node a, Node b, boolean likely, boolean jumps, KernelBody.Target target) {}

  private final Search search;
  private final Nodes nodes;
  private final Trace trace;
  private final Deque<Node> stack = new ArrayDeque<>();
  private final Map<KernelBody.Register, Node> registers = new HashMap<>();
  private int next;
  private int played;
  private int draws;
  private boolean failed;
  private @Nullable Fork fork;

  private Tracer(Search search) {
    this.search = search;
    nodes = search.nodes;
    trace = new Trace(nodes);
  }

  /** The trace, or null if no path can be vectorised. */
  static @Nullable Trace follow(KernelBody code, Inputs inputs) {
    if (inputs.uses().stream().anyMatch(ColumnLoop.Use::asFloats)) {
      return null;
    }
    Tracer tracer = new Tracer(new Search(code, inputs));
    tracer.loadInputs();
    Trace trace = tracer.play();
    if (trace != null) {
      trace
          .results
          .entrySet()
          .removeIf(result -> result.getValue().equals(tracer.column(result.getKey())));
    }
    return trace;
  }

  private void loadInputs() {
    List<KernelBody.Register> uniforms = search.inputs.uniforms();
    for (int i = 0; i < uniforms.size(); i++) {
      registers.put(uniforms.get(i), nodes.leaf(Kind.UNIFORM, i));
    }
    search.inputs.fields.forEach(
        (field, register) -> {
          Node cell = column(search.inputs.useOf(field));
          registers.put(register, cell);
          if (!search.inputs.isAlwaysNumber(field)) {
            trace.assumeFinite(cell);
          }
        });
  }

  private Node column(int use) {
    return nodes.leaf(Kind.COLUMN, use);
  }

  private @Nullable Trace play() {
    while (next < search.code.size() && !failed && fork == null) {
      search.code.instructions().get(next++).writeTo(this);
      failed |= ++played > MAX_INSTRUCTIONS;
    }
    if (failed) {
      return null;
    }
    if (fork != null) {
      return playFork(fork);
    }
    for (Field field : search.inputs.written) {
      trace.results.put(
          search.inputs.useOf(field), requireNonNull(registers.get(search.inputs.field(field))));
    }
    return trace;
  }

  private @Nullable Trace playFork(Fork at) {
    Trace likely = playOn(at, at.likely);
    boolean wantsOther = likely == null || at.a.isRandom || at.b.isRandom;
    Trace other = wantsOther && search.paths++ < MAX_PATHS ? playOn(at, !at.likely) : null;
    if (likely != null && other != null && likely.canMergeWith(other)) {
      Node atMost = nodes.isAtMostZero(nodes.difference(at.a, at.b));
      trace.appendEither(atMost, at.likely ? other : likely, at.likely ? likely : other);
      return trace;
    }
    Trace rest = likely != null ? likely : other;
    if (rest == null) {
      return null;
    }
    if (at.likely == (likely != null)) {
      trace.assumeAbove(at.a, at.b);
    } else {
      trace.assumeAtLeast(at.b, at.a);
    }
    trace.append(rest);
    return trace;
  }

  private @Nullable Trace playOn(Fork at, boolean outcome) {
    Tracer rest = new Tracer(search);
    rest.registers.putAll(registers);
    rest.next = next;
    rest.played = played;
    rest.draws = draws;
    if (outcome == at.jumps) {
      rest.jump(at.target);
    }
    return rest.play();
  }

  @Override
  public void push(Operand operand) {
    if (operand instanceof Operand.Constant constant) {
      stack.push(nodes.constant(Cell.of(constant.value())));
    } else {
      load(requireNonNull(operand.holder()));
    }
  }

  @Override
  public void load(KernelBody.Register register) {
    stack.push(requireNonNull(registers.get(register)));
  }

  @Override
  public void store(KernelBody.Register register) {
    registers.put(register, stack.pop());
  }

  @Override
  public void pushId(int side) {
    stack.push(nodes.leaf(Kind.ID, 0));
  }

  @Override
  public void pushDraw() {
    stack.push(nodes.leaf(Kind.DRAW, draws++));
  }

  @Override
  public void operate(int opcode) {
    Kind kind =
        Arrays.stream(Kind.values()).filter(k -> k.opcode == opcode).findAny().orElseThrow();
    Node[] given = pop(kind == Kind.NEGATE ? 1 : 2);
    stack.push(kind == Kind.DIVIDE ? divide(given[0], given[1]) : nodes.of(kind, given));
  }

  @Override
  public void call(Class<?> owner, String method, int arguments) {
    Node[] given = pop(arguments);
    Node a = given[0];
    Node b = given[Math.min(1, arguments - 1)];
    Node result =
        switch (method) {
          case "abs" -> nodes.of(Kind.ABS, a);
          case "sqrt" -> nodes.of(Kind.SQRT, a);
          case "floor" -> nodes.of(Kind.FLOOR, a);
          case "ceil" -> nodes.of(Kind.CEIL, a);
          case "min" -> nodes.of(Kind.MIN, a, b);
          case "max" -> nodes.of(Kind.MAX, a, b);
          case "clamp" -> nodes.of(Kind.MIN, nodes.of(Kind.MAX, a, b), given[2]);
          case "between" -> between(a, b, given[2]);
          case "stored" -> nodes.of(Kind.ADD, a, nodes.constant(0));
          case "storedFloat" -> search.inputs.cellGrid == null ? null : cellAsFloat(a);
          case "floorDivide" -> floorDivide(a, b);
          case "modulo" ->
              nodes.of(Kind.SUBTRACT, a, nodes.of(Kind.MULTIPLY, floorDivide(a, b), b));
          case "pow" -> b.isConstant() && b.value == 2 ? nodes.of(Kind.MULTIPLY, a, a) : null;
          default -> null;
        };
    failed |= result == null;
    stack.push(result == null ? a : result);
  }

  /**
   * Java's {@code min} and {@code max} may give another zero than Lua's. Only a division by it
   * could tell, so that is doubted.
   */
  private Node divide(Node a, Node b) {
    Node quotient = nodes.of(Kind.DIVIDE, a, b);
    trace.assumeFinite(quotient);
    return quotient;
  }

  private Node floorDivide(Node a, Node b) {
    return nodes.of(Kind.FLOOR, divide(a, b));
  }

  /** Nothing reads a cell's result before its grid has rounded it. */
  private Node cellAsFloat(Node number) {
    trace.assumeAtLeast(nodes.constant(Float.MAX_VALUE), nodes.of(Kind.ABS, number));
    return number;
  }

  private Node between(Node draw, Node low, Node high) {
    Node choices = nodes.of(Kind.ADD, nodes.of(Kind.SUBTRACT, high, low), nodes.constant(1));
    return nodes.of(Kind.ADD, nodes.of(Kind.FLOOR, nodes.of(Kind.MULTIPLY, draw, choices)), low);
  }

  @Override
  public void readGrid(int grid, String method, int arguments) {
    failed = true;
    stack.push(pop(arguments)[0]);
  }

  private Node[] pop(int count) {
    Node[] popped = new Node[count];
    for (int i = count - 1; i >= 0; i--) {
      popped[i] = stack.pop();
    }
    return popped;
  }

  /** In code that assumes numbers, a jump is the last thing that its instruction does. */
  @Override
  public void jumpIf(
      boolean answer, Class<?> owner, String test, int arguments, KernelBody.Target target) {
    Node[] given = pop(arguments);
    Node a = given[0];
    Node b = given[Math.min(1, arguments - 1)];
    Boolean decided = decide(test, given);
    if (decided != null) {
      if (decided == answer) {
        jump(target);
      }
      return;
    }
    switch (test) {
      case "less" -> fork = new Fork(b, a, false, answer, target);
      case "lessOrEqual" -> fork = new Fork(a, b, true, !answer, target);
      case "equal", "equalNumbers" -> {
        Node distance = nodes.of(Kind.ABS, nodes.difference(a, b));
        fork = new Fork(distance, nodes.constant(0), true, !answer, target);
      }
      default -> failed = true;
    }
  }

  /**
   * The answer if it is known or can be assumed. Any node but a constant is a number here: the code
   * has required that wherever it matters.
   */
  private @Nullable Boolean decide(String test, Node[] given) {
    Node a = given[0];
    Node b = given[Math.min(1, given.length - 1)];
    if (Arrays.stream(given).allMatch(Node::isConstant)) {
      return switch (test) {
        case "isTruthy" -> Cell.isTruthy(a.value);
        case "isAbsent" -> Cell.isAbsent(a.value);
        case "less" -> a.value < b.value;
        case "lessOrEqual" -> a.value <= b.value;
        case "equalNumbers" -> a.value == b.value;
        case "equal" -> CellOps.equal(a.value, b.value);
        case "isWholeWithin" -> CellOps.isWholeWithin(a.value, b.value, given[2].value);
        case "continues" -> CellOps.continues(a.value, b.value, given[2].value);
        default -> null;
      };
    }
    return switch (test) {
      case "isTruthy" -> true;
      case "isAbsent" -> false;
      case "equal" -> (a.isNumber() && b.isNumber()) ? null : false;
      case "isWholeWithin" -> {
        trace.assumeAtLeast(nodes.of(Kind.FLOOR, a), a);
        trace.assumeAtLeast(a, b);
        trace.assumeAtLeast(given[2], a);
        yield true;
      }
      default -> null;
    };
  }

  @Override
  public void jump(KernelBody.Target target) {
    failed |= target.equals(search.code.bail);
    next = target.position;
  }

  @Override
  public void place(KernelBody.Target target) {}

  @Override
  public void require(KernelBody.Demand demand, Operand operand) {
    push(operand);
    Node node = stack.pop();
    if (!node.isConstant()) {
      trace.assumeFinite(node);
    } else {
      failed |=
          demand == KernelBody.Demand.NUMBER ? !node.isNumber() : !Double.isFinite(node.value);
    }
  }

  @Override
  public void charge(int steps, boolean inLoop) {
    trace.steps += steps;
  }
}
