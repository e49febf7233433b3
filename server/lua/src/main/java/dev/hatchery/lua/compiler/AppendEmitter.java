package dev.hatchery.lua.compiler;

import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.SWAP;

import dev.hatchery.lua.operation.Concatenation;
import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.TreeWalk;
import java.util.List;

/** Emits one {@code s = s .. piece}, where {@code s} is a local that no closure captures. */
final class AppendEmitter {
  private final ExpressionEmitter emit;
  private final Code code;
  private final Variables variables;
  private final Expr.Name name;
  private final Expr piece;
  private final List<Expr> pieces;
  private final int line;

  AppendEmitter(ExpressionEmitter emit, Expr.Name name, Expr piece, int line) {
    this.emit = emit;
    this.code = emit.code;
    this.variables = emit.variables;
    this.name = name;
    this.piece = piece;
    this.pieces = Trees.concatenated(piece);
    this.line = line;
  }

  void append() {
    if (variables.isAccumulator(name.variable())) {
      toLocal();
    } else if (pieces.size() == 1) {
      variables.peek(name.variable());
      emit.value(piece);
      storeInFrame();
    } else {
      chainToFrame();
    }
  }

  private void toLocal() {
    int soleOwner = variables.soleOwnerSlot(name.variable());
    int plain = variables.scratch();
    variables.peek(name.variable());
    if (pieces.size() == 1 || emit.unit.trial()) {
      emit.value(piece);
    } else {
      emit.concatenate(piece, "piece", "pieceOfAll");
    }
    code.visitInsn(DUP2);
    code.call(Concatenation.class, "arePlain");
    code.visitVarInsn(ISTORE, plain);
    code.visitVarInsn(ILOAD, soleOwner);
    emit.sites.at(line, name, piece);
    code.callWithState(Concatenation.class, "append");
    variables.assign(name.variable());
    code.visitVarInsn(ILOAD, plain);
    code.visitVarInsn(ISTORE, soleOwner);
  }

  /** Under rules 1 this is a chain like any other, which shows in the names that errors give. */
  private void chainToFrame() {
    List<Expr> operands = TreeWalk.prepend(name, pieces);
    code.array(
        operands.size(),
        i -> {
          if (i == 0) {
            variables.peek(name.variable());
          } else {
            emit.value(operands.get(i));
          }
        });
    code.byRules(
        () -> {
          emit.sites.at(line, operands);
          code.callWithState(Concatenation.class, "ofAll");
          variables.assign(name.variable());
        },
        () -> {
          code.visitInsn(DUP);
          code.push(0);
          code.visitInsn(AALOAD);
          code.visitInsn(SWAP);
          emit.sites.at(piece.line(), pieces);
          code.callWithState(FrameAccumulators.class, "pieceAfterFirst");
          storeInFrame();
        });
  }

  /** Takes the variable's value and the piece. */
  private void storeInFrame() {
    variables.pushFramePlace(name.variable());
    emit.sites.at(line, name, piece);
    code.callWithState(FrameAccumulators.class, "append");
  }
}
