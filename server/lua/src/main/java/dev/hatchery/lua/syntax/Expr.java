package dev.hatchery.lua.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression. Nodes are immutable and may be 2,000 deep, so key maps by identity, and look at
 * {@link FunctionNode#size} before recursing on an ordinary thread.
 */
public sealed interface Expr {
  int line();

  /** Whether it gives all of its values when it ends a list. */
  default boolean isMultiple() {
    return this instanceof Call || this instanceof MethodCall || this instanceof Vararg;
  }

  /** Whether it is a number, a string, a boolean or nil. */
  default boolean isLiteral() {
    return this instanceof Num
        || this instanceof Str
        || this instanceof Bool
        || this instanceof Nil;
  }

  /** {@code nil}. */
  record Nil(int line) implements Expr {}

  /** {@code true} or {@code false}. */
  record Bool(boolean value, int line) implements Expr {}

  /** A number literal, with any minus sign folded in. */
  record Num(double value, int line) implements Expr {}

  /** A string literal: interned, one byte a char. */
  record Str(String value, int line) implements Expr {}

  /** {@code ...}. */
  record Vararg(int line) implements Expr {}

  /** A local variable of this function, or one of its {@link FunctionNode#upvalues}. */
  record Name(Variable variable, int line) implements Expr {}

  /** A global variable. A chunk that mentions {@code _ENV} indexes that variable instead. */
  record Global(String name, int line) implements Expr {}

  /** The table of globals, as the first value of {@code _ENV}. */
  record Globals(int line) implements Expr {}

  /** {@code target[key]}; in {@code target.name} the key is a {@link Str}. */
  record Index(Expr target, Expr key, int line) implements Expr {}

  /** {@code callee(arguments)}. */
  record Call(Expr callee, List<Expr> arguments, int line) implements Expr {}

  /** {@code receiver:name(arguments)}. */
  record MethodCall(Expr receiver, String name, List<Expr> arguments, int line) implements Expr {}

  /** {@code function ... end}. */
  record Closure(FunctionNode function, int line) implements Expr {}

  /** {@code left op right}, evaluated left to right. */
  record Binary(BinaryOp op, Expr left, Expr right, int line) implements Expr {}

  /** {@code left and right}. */
  record And(Expr left, Expr right, int line) implements Expr {}

  /** {@code left or right}. */
  record Or(Expr left, Expr right, int line) implements Expr {}

  /** {@code not operand}. */
  record Not(Expr operand, int line) implements Expr {}

  /** {@code -operand}. */
  record Negate(Expr operand, int line) implements Expr {}

  /** {@code #operand}. */
  record Length(Expr operand, int line) implements Expr {}

  /** A call or {@code ...} in parentheses, cut to one value. Other parentheses leave no node. */
  record First(Expr operand, int line) implements Expr {}

  /** A table constructor. */
  record Table(List<Field> fields, int line) implements Expr {}

  /** An entry of a table constructor; a list item has no key. */
  record Field(@Nullable Expr key, Expr value) {}
}
