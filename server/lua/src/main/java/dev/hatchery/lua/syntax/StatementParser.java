package dev.hatchery.lua.syntax;

import dev.hatchery.lua.cost.Costs;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Parses statements and function bodies. */
final class StatementParser {
  private static final int MAX_NAME_PARTS = 200;

  private final TokenStream tokens;
  private final Scopes scopes;
  private final ExpressionParser expressions;
  private final String chunkName;

  StatementParser(TokenStream tokens, Scopes scopes, String chunkName) {
    this.tokens = tokens;
    this.scopes = scopes;
    this.chunkName = chunkName;
    this.expressions = new ExpressionParser(tokens, scopes, line -> closure(null, false, line));
  }

  Expr expression() {
    return expressions.expression();
  }

  /** Parses what follows the word {@code function} and any name. */
  Expr.Closure closure(@Nullable String name, boolean method, int line) {
    List<Variable> parameters = new ArrayList<>(method ? List.of(new Variable("self")) : List.of());
    boolean vararg = false;
    tokens.expect(Token.OPEN_PAREN);
    if (tokens.token() != Token.CLOSE_PAREN) {
      do {
        vararg = tokens.accept(Token.ELLIPSIS);
        if (!vararg) {
          parameters.add(newVariable());
        }
      } while (!vararg && tokens.accept(Token.COMMA));
    }
    tokens.expect(Token.CLOSE_PAREN);
    scopes.beginFunction(parameters, vararg);
    List<Stat> body = statements();
    tokens.close(Token.END, Token.FUNCTION, line);
    String title =
        "function " + (name == null ? "<" + chunkName + ":" + line + ">" : "'" + name + "'");
    FunctionNode function = scopes.endFunction(title, parameters, body, line);
    scopes.weigh(Costs.CLOSURE_STEPS + function.upvalues().size());
    return new Expr.Closure(function, line);
  }

  /** Parses to the end of the current block. */
  List<Stat> statements() {
    tokens.nest();
    List<Stat> body = new ArrayList<>();
    while (!tokens.token().endsBlock()) {
      if (tokens.token() == Token.DOUBLE_COLON) {
        labels(body);
      } else if (!tokens.accept(Token.SEMICOLON)) {
        scopes.weigh(Costs.NODE_STEPS, tokens.line());
        Stat stat = statement();
        body.add(stat);
        if (stat instanceof Stat.Return) {
          break;
        }
      }
    }
    tokens.unnest();
    return List.copyOf(body);
  }

  private Stat statement() {
    int line = tokens.line();
    Token first = tokens.token();
    if (first == Token.NAME || first == Token.OPEN_PAREN) {
      return assignmentOrCall(line);
    }
    IntFunction<Stat> rest =
        switch (first) {
          case IF -> this::ifStatement;
          case WHILE -> this::whileLoop;
          case DO -> at -> new Stat.Do(blockToEnd(List.of(), Token.DO, at), at);
          case FOR -> this::forLoop;
          case REPEAT -> this::repeatLoop;
          case FUNCTION -> this::functionStatement;
          case LOCAL -> this::local;
          case RETURN -> this::returnStatement;
          case BREAK -> this::breakStatement;
          case GOTO -> at -> new Stat.Goto(scopes.jump(tokens.name(), at), at);
          default -> throw tokens.unexpected("unexpected symbol");
        };
    tokens.take();
    return rest.apply(line);
  }

  private Stat assignmentOrCall(int line) {
    boolean parenthesised = tokens.token() == Token.OPEN_PAREN;
    Expr first = expressions.suffixed();
    BinaryOp op = tokens.token().compoundOperator();
    if (op != null) {
      assignable(first, parenthesised);
      tokens.take();
      scopes.weigh(Costs.NODE_STEPS + Costs.INDEX_STEPS);
      return new Stat.CompoundAssign(first, op, expression(), line);
    }
    if (tokens.token() != Token.ASSIGN && tokens.token() != Token.COMMA) {
      if (!(first instanceof Expr.Call || first instanceof Expr.MethodCall)) {
        throw tokens.unexpected("syntax error");
      }
      return new Stat.Call(first, line);
    }
    List<Expr> targets = new ArrayList<>(List.of(assignable(first, parenthesised)));
    if (tokens.accept(Token.COMMA)) {
      targets.addAll(expressions.separated(this::target));
    }
    tokens.expect(Token.ASSIGN);
    return new Stat.Assign(List.copyOf(targets), expressions.list(), line);
  }

  private Expr target() {
    boolean parenthesised = tokens.token() == Token.OPEN_PAREN;
    return assignable(expressions.suffixed(), parenthesised);
  }

  private Expr assignable(Expr target, boolean parenthesised) {
    boolean variable = target instanceof Expr.Name || target instanceof Expr.Global;
    if (variable ? parenthesised : !(target instanceof Expr.Index)) {
      throw tokens.unexpected("syntax error");
    }
    if (target instanceof Expr.Name name) {
      name.variable().markReassigned();
    }
    return target;
  }

  private Stat ifStatement(int line) {
    List<Stat.Branch> branches = new ArrayList<>();
    do {
      Expr condition = expression();
      tokens.expect(Token.THEN);
      branches.add(new Stat.Branch(condition, block(List.of())));
    } while (tokens.accept(Token.ELSEIF));
    List<Stat> otherwise = tokens.accept(Token.ELSE) ? block(List.of()) : List.of();
    tokens.close(Token.END, Token.IF, line);
    return new Stat.If(List.copyOf(branches), otherwise, line);
  }

  private Stat whileLoop(int line) {
    int before = scopes.weight();
    Expr condition = expression();
    int conditionWeight = scopes.weight() - before;
    // The condition counts both outside and inside, as it runs once more than the body.
    int start = scopes.weight();
    List<Stat> body = loopBody(List.of(), Token.WHILE, line);
    return new Stat.While(condition, body, conditionWeight + scopes.endLoop(start, line), line);
  }

  private Stat repeatLoop(int line) {
    int start = scopes.weight();
    scopes.beginLoop();
    scopes.beginBlock();
    List<Stat> body = statements();
    tokens.close(Token.UNTIL, Token.REPEAT, line);
    Expr condition = expression();
    scopes.endBlock();
    return new Stat.Repeat(body, condition, scopes.endLoop(start, line), line);
  }

  private Stat forLoop(int line) {
    List<Variable> variables = expressions.separated(this::newVariable);
    if (variables.size() == 1 && tokens.accept(Token.ASSIGN)) {
      Expr first = expression();
      tokens.expect(Token.COMMA);
      Expr limit = expression();
      Expr step = tokens.accept(Token.COMMA) ? expression() : new Expr.Num(1, line);
      int start = scopes.weight();
      List<Stat> body = loopBody(variables, Token.FOR, line);
      return new Stat.NumericFor(
          variables.get(0), first, limit, step, body, scopes.endLoop(start, line), line);
    }
    if (!tokens.accept(Token.IN)) {
      throw tokens.unexpected(variables.size() == 1 ? "'=' or 'in' expected" : "'in' expected");
    }
    int valuesLine = tokens.line();
    List<Expr> values = expressions.list();
    scopes.weigh(Costs.CALL_STEPS);
    int start = scopes.weight();
    scopes.weigh(Costs.INDEX_STEPS + variables.size());
    List<Stat> body = loopBody(variables, Token.FOR, line);
    return new Stat.GenericFor(
        variables, values, body, scopes.endLoop(start, line), line, valuesLine);
  }

  private List<Stat> loopBody(List<Variable> variables, Token opening, int line) {
    tokens.expect(Token.DO);
    scopes.beginLoop();
    return blockToEnd(variables, opening, line);
  }

  private Stat functionStatement(int line) {
    Expr target = expressions.variable();
    List<String> parts = new ArrayList<>();
    boolean method = false;
    while (!method && (tokens.token() == Token.DOT || tokens.token() == Token.COLON)) {
      method = tokens.take().token() == Token.COLON;
      parts.add(nameOf(target));
      tokens.checkLimit(parts.size(), MAX_NAME_PARTS, "parts in one name");
      target = expressions.field(target);
    }
    parts.add(nameOf(target));
    Expr function = closure(String.join(".", parts), method, line);
    return new Stat.Assign(List.of(assignable(target, false)), List.of(function), line);
  }

  private static String nameOf(Expr variable) {
    if (variable instanceof Expr.Index index) {
      return ((Expr.Str) index.key()).value();
    }
    return variable instanceof Expr.Name name
        ? name.variable().name()
        : ((Expr.Global) variable).name();
  }

  private Stat local(int line) {
    if (tokens.accept(Token.FUNCTION)) {
      Variable variable = newVariable();
      scopes.declare(variable);
      return new Stat.LocalFunction(
          variable, closure(variable.name(), false, line).function(), line);
    }
    List<Variable> variables = expressions.separated(this::newVariable);
    List<Expr> values = tokens.accept(Token.ASSIGN) ? expressions.list() : List.of();
    variables.forEach(scopes::declare);
    scopes.weigh(Costs.NODE_STEPS * variables.size());
    return new Stat.Local(variables, values, line);
  }

  private Stat returnStatement(int line) {
    boolean bare = tokens.token().endsBlock() || tokens.token() == Token.SEMICOLON;
    List<Expr> values = bare ? List.of() : expressions.list();
    tokens.accept(Token.SEMICOLON);
    return new Stat.Return(values, line);
  }

  private Stat breakStatement(int line) {
    if (!scopes.inLoop()) {
      throw tokens.error("<break> at line " + line + " not inside a loop", line);
    }
    return new Stat.Break(line);
  }

  /** Labels and semicolons in a row are read together, to see whether they end their block. */
  private void labels(List<Stat> body) {
    List<Lexer.Lexeme> names = new ArrayList<>();
    while (tokens.token() == Token.DOUBLE_COLON || tokens.token() == Token.SEMICOLON) {
      if (tokens.take().token() == Token.DOUBLE_COLON) {
        names.add(tokens.expect(Token.NAME));
        tokens.expect(Token.DOUBLE_COLON);
      }
    }
    boolean endsBlock = tokens.token().endsBlock() && tokens.token() != Token.UNTIL;
    names.forEach(name -> body.add(scopes.label(name.text(), name.line(), endsBlock)));
  }

  private List<Stat> blockToEnd(List<Variable> variables, Token opening, int line) {
    List<Stat> body = block(variables);
    tokens.close(Token.END, opening, line);
    return body;
  }

  private List<Stat> block(List<Variable> variables) {
    scopes.beginBlock();
    variables.forEach(scopes::declare);
    List<Stat> body = statements();
    scopes.endBlock();
    return body;
  }

  private Variable newVariable() {
    return new Variable(tokens.name());
  }
}
