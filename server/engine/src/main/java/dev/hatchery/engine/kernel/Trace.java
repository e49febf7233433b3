package dev.hatchery.engine.kernel;

import static dev.hatchery.engine.kernel.Node.Kind.ABS;
import static dev.hatchery.engine.kernel.Node.Kind.ADD;
import static dev.hatchery.engine.kernel.Node.Kind.SUBTRACT;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One path through a kernel as arithmetic with no branches. What the path takes for granted is
 * arithmetic too: an entity's <em>doubt</em> is 0 only if all of it holds. A needless doubt costs
 * time alone, since that entity is then run by the loop.
 */
final class Trace {
  /** By the index of their use, the new cells of the columns that this path changes. */
  final Map<Integer, Node> results = new LinkedHashMap<>();

  int steps;
  private final List<Node> margins = new ArrayList<>();
  private final Set<Node> numbers = new LinkedHashSet<>();

  void assumeFinite(Node node) {
    numbers.add(node);
  }

  void assumeAtLeast(Node larger, Node smaller) {
    margins.add(difference(larger, smaller));
  }

  private void assumeAbove(Node larger, Node smaller) {
    assumeAtLeast(difference(larger, smaller), Node.constant(Double.MIN_NORMAL));
  }

  void assumeLess(boolean less, Node a, Node b) {
    if (less) {
      assumeAbove(b, a);
    } else {
      assumeAtLeast(a, b);
    }
  }

  void assumeEqual(boolean equal, Node a, Node b) {
    Node distance = Node.of(ABS, difference(a, b));
    if (equal) {
      assumeAtLeast(Node.constant(0), distance);
    } else {
      assumeAbove(distance, Node.constant(0));
    }
  }

  private static Node difference(Node a, Node b) {
    return b.isConstant() && b.value == 0 ? a : Node.of(SUBTRACT, a, b);
  }

  /** A sum of terms that are each 0, negative or NaN, so that none can hide another. */
  Node doubt() {
    Set<Node> vouchedFor = new HashSet<>(margins);
    margins.forEach(margin -> vouch(margin, vouchedFor));
    numbers.forEach(number -> vouch(number, vouchedFor));
    List<Node> terms = new ArrayList<>();
    numbers.stream()
        .filter(number -> !vouchedFor.contains(number))
        .reduce((a, b) -> Node.of(ADD, a, b))
        .ifPresent(sum -> terms.add(Node.of(SUBTRACT, sum, sum)));
    margins.forEach(margin -> terms.add(Node.of(SUBTRACT, margin, Node.of(ABS, margin))));
    return terms.stream().reduce((a, b) -> Node.of(ADD, a, b)).orElse(Node.constant(0));
  }

  private static void vouch(Node node, Set<Node> vouchedFor) {
    for (Node operand : node.vouchesFor()) {
      if (vouchedFor.add(operand)) {
        vouch(operand, vouchedFor);
      }
    }
  }
}
