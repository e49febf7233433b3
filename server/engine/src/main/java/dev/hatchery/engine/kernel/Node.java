package dev.hatchery.engine.kernel;

import static org.objectweb.asm.Opcodes.DADD;
import static org.objectweb.asm.Opcodes.DDIV;
import static org.objectweb.asm.Opcodes.DMUL;
import static org.objectweb.asm.Opcodes.DNEG;
import static org.objectweb.asm.Opcodes.DSUB;

import java.util.List;

/** A value in a {@link Trace}. Nodes are equal only to themselves. */
final class Node {
  /** The operations are those that JDK 17 turns into vector instructions. */
  enum Kind {
    CONSTANT(0),
    UNIFORM(0),
    COLUMN(0),
    ID(0),
    ADD(DADD),
    SUBTRACT(DSUB),
    MULTIPLY(DMUL),
    DIVIDE(DDIV),
    NEGATE(DNEG),
    ABS(0),
    SQRT(0),
    FLOOR(0),
    CEIL(0);

    /** The JVM's instruction; 0 for a leaf, or for the method of {@link Math} with this name. */
    final int opcode;

    Kind(int opcode) {
      this.opcode = opcode;
    }
  }

  final Kind kind;
  final List<Node> operands;

  /** A constant's cell, or the index of a uniform or of a column's use. */
  final double value;

  /** Whether it may differ from one entity to the next. */
  final boolean varies;

  private Node(Kind kind, List<Node> operands, double value) {
    this.kind = kind;
    this.operands = operands;
    this.value = value;
    varies =
        kind == Kind.COLUMN || kind == Kind.ID || operands.stream().anyMatch(node -> node.varies);
  }

  static Node leaf(Kind kind, double value) {
    return new Node(kind, List.of(), value);
  }

  static Node constant(double cell) {
    return leaf(Kind.CONSTANT, cell);
  }

  /** An operation, or its result if that is known, by which short counted loops unroll. */
  static Node of(Kind kind, Node... operands) {
    Node first = operands[0];
    Node last = operands[operands.length - 1];
    if (first.isConstant() && last.isConstant() && (kind == Kind.ADD || kind == Kind.SUBTRACT)) {
      return constant(kind == Kind.ADD ? first.value + last.value : first.value - last.value);
    }
    if (first.isConstant() && kind == Kind.NEGATE) {
      return constant(-first.value);
    }
    return new Node(kind, List.of(operands), 0);
  }

  boolean isConstant() {
    return kind == Kind.CONSTANT;
  }

  /** The operands that are finite numbers whenever this is one. */
  List<Node> vouchesFor() {
    return kind == Kind.DIVIDE ? operands.subList(0, 1) : operands;
  }
}
