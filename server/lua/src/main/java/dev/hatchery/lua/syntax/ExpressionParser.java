package dev.hatchery.lua.syntax;

import dev.hatchery.lua.cost.Costs;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses expressions, by precedence climbing. */
final class ExpressionParser {
  static final String ENVIRONMENT = "_ENV";

  private static final int UNARY_PRECEDENCE = 7;
  private static final int MAX_HEIGHT = 2_000;
  private static final int MAX_LIST = 250;

  private final TokenStream tokens;
  private final Scopes scopes;
  private final IntFunction<Expr> functionBody;

  /** The height of the tallest operand finished within the current expression. */
  private int height;

  /** Takes the parser of what follows the word {@code function} on a given line. */
  ExpressionParser(TokenStream tokens, Scopes scopes, IntFunction<Expr> functionBody) {
    this.tokens = tokens;
    this.scopes = scopes;
    this.functionBody = functionBody;
  }

  Expr expression() {
    return expression(0);
  }

  /** One or more of something, separated by commas. */
  <T> List<T> separated(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
      tokens.checkLimit(items.size(), MAX_LIST, "items in one list");
    } while (tokens.accept(Token.COMMA));
    return List.copyOf(items);
  }

  List<Expr> list() {
    return separated(this::expression);
  }

  /** A name or a parenthesised expression, with any indexes and calls after it. */
  Expr suffixed() {
    int outer = height;
    height = 0;
    int line = tokens.line();
    Expr result = primary();
    for (Expr longer = suffix(result, line); longer != null; longer = suffix(result, line)) {
      result = longer;
      grow();
    }
    height = Math.max(outer, height);
    return result;
  }

  /** The variable named by the next token. */
  Expr variable() {
    int line = tokens.line();
    String name = tokens.name();
    Variable local = scopes.resolve(name);
    if (local != null) {
      return node(new Expr.Name(local, line));
    }
    Variable environment = scopes.resolve(ENVIRONMENT);
    scopes.weigh(Costs.INDEX_STEPS + literalWeight(name));
    return environment == null
        ? new Expr.Global(name, line)
        : new Expr.Index(new Expr.Name(environment, line), new Expr.Str(name, line), line);
  }

  /** The field of a target named by the next token. */
  Expr.Index field(Expr target) {
    int line = tokens.line();
    scopes.weigh(Costs.INDEX_STEPS);
    return new Expr.Index(target, literal(Token.NAME), line);
  }

  private Expr expression(int tighterThan) {
    tokens.nest();
    int outer = height;
    height = 0;
    Expr left = unary();
    while (tokens.token().precedence() > tighterThan) {
      left = tokens.token() == Token.CONCAT ? concatenation(left) : binary(left);
    }
    height = Math.max(outer, height);
    tokens.unnest();
    return left;
  }

  private Expr binary(Expr left) {
    int line = tokens.line();
    Token token = tokens.take().token();
    Expr right = expression(token == Token.CARET ? UNARY_PRECEDENCE : token.precedence());
    grow();
    scopes.weigh(token == Token.CARET ? Costs.POWER_STEPS : Costs.NODE_STEPS);
    return switch (token) {
      case AND -> new Expr.And(left, right, line);
      case OR -> new Expr.Or(left, right, line);
      default -> new Expr.Binary(token.binaryOperator(), left, right, line);
    };
  }

  /** Associates to the right, but is read in a loop so that a long one is not a deep nesting. */
  private Expr concatenation(Expr first) {
    Deque<Expr> operands = new ArrayDeque<>(List.of(first));
    int line = tokens.line();
    while (tokens.accept(Token.CONCAT)) {
      operands.push(expression(Token.CONCAT.precedence()));
    }
    Expr result = operands.pop();
    for (Expr operand : operands) {
      result = node(new Expr.Binary(BinaryOp.CONCAT, operand, result, line));
      grow();
    }
    return result;
  }

  private Expr unary() {
    Token token = tokens.token();
    if (token != Token.NOT && token != Token.MINUS && token != Token.HASH) {
      return simple();
    }
    int line = tokens.take().line();
    Expr operand = expression(UNARY_PRECEDENCE);
    if (token == Token.MINUS && operand instanceof Expr.Num number) {
      return new Expr.Num(-number.value(), line);
    }
    grow();
    return node(
        switch (token) {
          case NOT -> new Expr.Not(operand, line);
          case MINUS -> new Expr.Negate(operand, line);
          default -> new Expr.Length(operand, line);
        });
  }

  private Expr simple() {
    int line = tokens.line();
    return switch (tokens.token()) {
      case NUMBER -> datum(new Expr.Num(tokens.take().number(), line));
      case STRING -> literal(Token.STRING);
      case NIL -> datum(new Expr.Nil(tokens.take().line()));
      case TRUE, FALSE -> datum(new Expr.Bool(tokens.take().token() == Token.TRUE, line));
      case ELLIPSIS -> vararg();
      case OPEN_BRACE -> table();
      case FUNCTION -> functionBody.apply(tokens.take().line());
      default -> suffixed();
    };
  }

  private Expr vararg() {
    if (!scopes.inVarargFunction()) {
      throw tokens.unexpected("cannot use '...' outside a vararg function");
    }
    return node(new Expr.Vararg(tokens.take().line()));
  }

  private Expr primary() {
    if (tokens.token() == Token.NAME) {
      return variable();
    }
    int line = tokens.line();
    if (!tokens.accept(Token.OPEN_PAREN)) {
      throw tokens.unexpected("unexpected symbol");
    }
    Expr inner = expression();
    tokens.close(Token.CLOSE_PAREN, Token.OPEN_PAREN, line);
    return inner.isMultiple() ? new Expr.First(inner, line) : inner;
  }

  private @Nullable Expr suffix(Expr target, int line) {
    return switch (tokens.token()) {
      case DOT -> {
        tokens.take();
        yield field(target);
      }
      case OPEN_BRACKET -> {
        int keyLine = tokens.line();
        scopes.weigh(Costs.INDEX_STEPS);
        yield new Expr.Index(target, bracketed(), keyLine);
      }
      case COLON -> {
        tokens.take();
        scopes.weigh(Costs.INDEX_STEPS);
        yield new Expr.MethodCall(target, literal(Token.NAME).value(), arguments(), line);
      }
      case OPEN_PAREN, OPEN_BRACE, STRING -> new Expr.Call(target, arguments(), line);
      default -> null;
    };
  }

  private List<Expr> arguments() {
    scopes.weigh(Costs.CALL_STEPS);
    if (tokens.token() == Token.STRING || tokens.token() == Token.OPEN_BRACE) {
      return List.of(simple());
    }
    int line = tokens.line();
    if (!tokens.accept(Token.OPEN_PAREN)) {
      throw tokens.unexpected("function arguments expected");
    }
    List<Expr> arguments = tokens.token() == Token.CLOSE_PAREN ? List.of() : list();
    tokens.close(Token.CLOSE_PAREN, Token.OPEN_PAREN, line);
    return arguments;
  }

  private Expr table() {
    int line = tokens.take().line();
    List<Expr.Field> fields = new ArrayList<>();
    while (tokens.token() != Token.CLOSE_BRACE) {
      Expr key = null;
      if (tokens.token() == Token.OPEN_BRACKET) {
        key = bracketed();
      } else if (tokens.token() == Token.NAME && tokens.lookAhead() == Token.ASSIGN) {
        key = literal(Token.NAME);
      }
      if (key != null) {
        tokens.expect(Token.ASSIGN);
      }
      fields.add(new Expr.Field(key, expression()));
      if (!tokens.accept(Token.COMMA) && !tokens.accept(Token.SEMICOLON)) {
        break;
      }
    }
    tokens.close(Token.CLOSE_BRACE, Token.OPEN_BRACE, line);
    scopes.weighData(Costs.TABLE_STEPS);
    return new Expr.Table(List.copyOf(fields), line);
  }

  private Expr bracketed() {
    tokens.take();
    Expr key = expression();
    tokens.expect(Token.CLOSE_BRACKET);
    return key;
  }

  private Expr.Str literal(Token token) {
    Lexer.Lexeme lexeme = tokens.expect(token);
    scopes.weighData(literalWeight(lexeme.text()));
    return new Expr.Str(lexeme.text(), lexeme.line());
  }

  private Expr node(Expr expr) {
    scopes.weigh(Costs.NODE_STEPS);
    return expr;
  }

  private Expr datum(Expr literal) {
    scopes.weighData(Costs.NODE_STEPS);
    return literal;
  }

  private void grow() {
    tokens.checkLimit(++height, MAX_HEIGHT, "operators in one chain");
  }

  private static int literalWeight(String text) {
    return Costs.NODE_STEPS + text.length() / Costs.LITERAL_BYTES_PER_STEP;
  }
}
