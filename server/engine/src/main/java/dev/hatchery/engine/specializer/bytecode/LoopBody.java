package dev.hatchery.engine.specializer.bytecode;

import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.GOTO;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/**
 * Records the body of a loop, and writes it twice. One call in a loop, however rare, makes the JIT
 * read everything again in each round. So the first copy makes no {@link OutOfLineCalls}: it jumps
 * to that call in the second, which finishes the round outside the loop and then enters it again.
 */
final class LoopBody extends MethodVisitor {
  private sealed interface Step {}

  private record Plain(Consumer<MethodVisitor> write) implements Step {}

  private record Call(Consumer<MethodVisitor> write, Label inSecondCopy) implements Step {}

  private record Jump(int opcode, Label target) implements Step {}

  private record Place(Label label) implements Step {}

  private final List<Step> steps = new ArrayList<>();

  /** The second copy's label for each that the body places. */
  private final Map<Label, Label> twins = new HashMap<>();

  private boolean hasInnerLoop;

  LoopBody() {
    super(ASM9);
  }

  /**
   * Writes the body, which must end with a jump. A jump into an inner loop would hinder the JIT, so
   * a body with one is written once.
   *
   * @param top where the loop's rounds start
   * @param entry where the loop is entered, before that
   * @param room how many instructions a second copy may have
   * @return how many it has
   */
  int writeTo(MethodVisitor out, Label top, Label entry, int room) {
    boolean twice = !hasInnerLoop && steps.size() <= room;
    write(out, Map.of(), twice);
    if (twice) {
      twins.put(top, entry);
      write(out, twins, false);
    }
    return twice ? steps.size() : 0;
  }

  private void write(MethodVisitor out, Map<Label, Label> labels, boolean leavesAtCalls) {
    for (Step step : steps) {
      if (step instanceof Plain plain) {
        plain.write.accept(out);
      } else if (step instanceof Jump jump) {
        out.visitJumpInsn(jump.opcode, labels.getOrDefault(jump.target, jump.target));
      } else if (step instanceof Place place) {
        out.visitLabel(labels.getOrDefault(place.label, place.label));
      } else if (step instanceof Call call && leavesAtCalls) {
        out.visitJumpInsn(GOTO, call.inSecondCopy);
      } else if (step instanceof Call call) {
        out.visitLabel(call.inSecondCopy);
        call.write.accept(out);
      }
    }
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    Consumer<MethodVisitor> write =
        out -> out.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    steps.add(OutOfLineCalls.isOwner(owner) ? new Call(write, new Label()) : new Plain(write));
  }

  @Override
  public void visitJumpInsn(int opcode, Label label) {
    hasInnerLoop |= twins.containsKey(label);
    steps.add(new Jump(opcode, label));
  }

  @Override
  public void visitLabel(Label label) {
    twins.put(label, new Label());
    steps.add(new Place(label));
  }

  @Override
  public void visitInsn(int opcode) {
    steps.add(new Plain(out -> out.visitInsn(opcode)));
  }

  @Override
  public void visitIntInsn(int opcode, int operand) {
    steps.add(new Plain(out -> out.visitIntInsn(opcode, operand)));
  }

  @Override
  public void visitVarInsn(int opcode, int local) {
    steps.add(new Plain(out -> out.visitVarInsn(opcode, local)));
  }

  @Override
  public void visitIincInsn(int local, int amount) {
    steps.add(new Plain(out -> out.visitIincInsn(local, amount)));
  }

  @Override
  public void visitLdcInsn(Object value) {
    steps.add(new Plain(out -> out.visitLdcInsn(value)));
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    steps.add(new Plain(out -> out.visitTypeInsn(opcode, type)));
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    steps.add(new Plain(out -> out.visitFieldInsn(opcode, owner, name, descriptor)));
  }
}
