package dev.hatchery.lua.compiler;

import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INSTANCEOF;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.SWAP;

import dev.hatchery.lua.runtime.Calls;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.Unboxed;
import dev.hatchery.lua.runtime.Varargs;
import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.TreeWalk;
import java.util.List;
import java.util.function.Consumer;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/** Emits calls. Each is a virtual call of its own, so the JIT learns what each site calls. */
final class CallEmitter {
  private final ExpressionEmitter emit;

  CallEmitter(ExpressionEmitter emit) {
    this.emit = emit;
  }

  /** Pushes a call's results. */
  void results(Expr call) {
    if (Trees.isMathCall(call)) {
      unboxedResults(call);
      emit.code.callWithState(Unboxed.class, "box");
    } else {
      invoke(call, false, () -> {});
    }
  }

  /** Leaves the function with a call, and pushes its results. */
  void tail(Expr call) {
    Code code = emit.code;
    int outer = emit.variables.scratch();
    invoke(
        call,
        true,
        () -> {
          code.callWithState(Calls.class, "beginTail");
          code.visitVarInsn(ISTORE, outer);
        });
    code.visitVarInsn(ILOAD, outer);
    code.callWithState(Calls.class, "endTail");
  }

  /** Pushes results as an {@link Unboxed} double. */
  void unboxedResults(Expr expr) {
    if (!Trees.isMathCall(expr)) {
      emit.results(expr);
      emit.code.callWithState(Unboxed.class, "of");
      return;
    }
    List<Expr> arguments = ((Expr.Call) expr).arguments();
    emit.value(((Expr.Call) expr).callee());
    callable(false);
    emit.code.state();
    pushArguments(arguments, emit::unboxed, this::unboxedResults);
    emit.sites.atCall(expr, false);
    emit.code.call(LuaFunction.class, "callUnboxed", 1 + arguments.size());
  }

  private void invoke(Expr call, boolean tail, Runnable justBefore) {
    Code code = emit.code;
    List<Expr> children = TreeWalk.children(call);
    List<Expr> arguments = children.subList(1, children.size());
    int count = call instanceof Expr.MethodCall ? children.size() : arguments.size();
    boolean open = Trees.endsInMultiple(arguments);
    boolean direct = count <= (open ? Varargs.MAX_SPREAD : LuaFunction.MAX_DIRECT_ARGUMENTS);
    pushTarget(call, tail);
    if (direct) {
      pushArguments(arguments, emit::value, emit::results);
    } else if (call instanceof Expr.MethodCall) {
      emit.array(arguments);
      code.callWithState(Varargs.class, "prepend");
    } else {
      emit.array(arguments);
    }
    emit.sites.atCall(call, tail);
    justBefore.run();
    Runnable plain = () -> code.call(LuaFunction.class, "call", 1 + count);
    if (!direct) {
      code.call(LuaFunction.class, "invoke");
    } else if (open) {
      code.either(this::jumpIfSeveral, plain, () -> code.call(Varargs.class, "spread", 2 + count));
    } else {
      plain.run();
    }
  }

  /** Pushes the function, the state, and any receiver. */
  private void pushTarget(Expr call, boolean tail) {
    Code code = emit.code;
    if (call instanceof Expr.MethodCall method) {
      emit.value(method.receiver());
      code.visitInsn(DUP);
      emit.sites.at(method.line(), method.receiver());
      emit.tables.access(method.name(), "get");
      callable(tail);
      code.visitInsn(SWAP);
      code.state();
      code.visitInsn(SWAP);
    } else {
      emit.value(((Expr.Call) call).callee());
      callable(tail);
      code.state();
    }
  }

  private void callable(boolean tail) {
    if (tail) {
      emit.code.callWithState(Calls.class, "tailTarget");
    } else {
      emit.code.call(Calls.class, "callable");
    }
  }

  private static void pushArguments(List<Expr> arguments, Consumer<Expr> one, Consumer<Expr> all) {
    for (int i = 0; i < arguments.size(); i++) {
      Expr argument = arguments.get(i);
      (i == arguments.size() - 1 && argument.isMultiple() ? all : one).accept(argument);
    }
  }

  private void jumpIfSeveral(Label target) {
    emit.code.visitInsn(DUP);
    emit.code.visitTypeInsn(INSTANCEOF, Type.getInternalName(Object[].class));
    emit.code.jumpIf(true, target);
  }
}
