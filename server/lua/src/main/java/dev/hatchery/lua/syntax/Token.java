package dev.hatchery.lua.syntax;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The kinds of token. */
enum Token {
  AND("and"),
  BREAK("break"),
  DO("do"),
  ELSE("else"),
  ELSEIF("elseif"),
  END("end"),
  FALSE("false"),
  FOR("for"),
  FUNCTION("function"),
  GOTO("goto"),
  IF("if"),
  IN("in"),
  LOCAL("local"),
  NIL("nil"),
  NOT("not"),
  OR("or"),
  REPEAT("repeat"),
  RETURN("return"),
  THEN("then"),
  TRUE("true"),
  UNTIL("until"),
  WHILE("while"),
  PLUS("+"),
  MINUS("-"),
  STAR("*"),
  SLASH("/"),
  DOUBLE_SLASH("//"),
  PERCENT("%"),
  CARET("^"),
  HASH("#"),
  EQUAL("=="),
  NOT_EQUAL("~="),
  LESS("<"),
  LESS_EQUAL("<="),
  GREATER(">"),
  GREATER_EQUAL(">="),
  ASSIGN("="),
  PLUS_ASSIGN("+="),
  MINUS_ASSIGN("-="),
  STAR_ASSIGN("*="),
  SLASH_ASSIGN("/="),
  PERCENT_ASSIGN("%="),
  CONCAT_ASSIGN("..="),
  OPEN_PAREN("("),
  CLOSE_PAREN(")"),
  OPEN_BRACE("{"),
  CLOSE_BRACE("}"),
  OPEN_BRACKET("["),
  CLOSE_BRACKET("]"),
  SEMICOLON(";"),
  COLON(":"),
  DOUBLE_COLON("::"),
  COMMA(","),
  DOT("."),
  CONCAT(".."),
  ELLIPSIS("..."),
  NAME("<name>"),
  NUMBER("<number>"),
  STRING("<string>"),
  EOF("<eof>"),
  UNKNOWN("<symbol>");

  private static final Map<String, Token> BY_SPELLING = new HashMap<>(Map.of("!=", NOT_EQUAL));

  static {
    for (Token token : values()) {
      BY_SPELLING.put(token.spelling, token);
    }
  }

  private final String spelling;

  Token(String spelling) {
    this.spelling = spelling;
  }

  /** The keyword or symbol with this spelling, or null. */
  static @Nullable Token spelled(String text) {
    return BY_SPELLING.get(text);
  }

  /** How messages show it. */
  String quoted() {
    return compareTo(NAME) >= 0 ? spelling : "'" + spelling + "'";
  }

  boolean endsBlock() {
    return this == END || this == ELSE || this == ELSEIF || this == UNTIL || this == EOF;
  }

  /** The operator of a compound assignment, or null. */
  @Nullable BinaryOp compoundOperator() {
    return switch (this) {
      case PLUS_ASSIGN -> BinaryOp.ADD;
      case MINUS_ASSIGN -> BinaryOp.SUBTRACT;
      case STAR_ASSIGN -> BinaryOp.MULTIPLY;
      case SLASH_ASSIGN -> BinaryOp.DIVIDE;
      case PERCENT_ASSIGN -> BinaryOp.MODULO;
      case CONCAT_ASSIGN -> BinaryOp.CONCAT;
      default -> null;
    };
  }

  /** The operator of an infix token other than {@code and} and {@code or}. */
  BinaryOp binaryOperator() {
    return switch (this) {
      case PLUS -> BinaryOp.ADD;
      case MINUS -> BinaryOp.SUBTRACT;
      case STAR -> BinaryOp.MULTIPLY;
      case SLASH -> BinaryOp.DIVIDE;
      case DOUBLE_SLASH -> BinaryOp.FLOOR_DIVIDE;
      case PERCENT -> BinaryOp.MODULO;
      case CARET -> BinaryOp.POWER;
      default -> BinaryOp.valueOf(name());
    };
  }

  /** How tightly it binds as an infix operator; 0 if it is not one. */
  int precedence() {
    return switch (this) {
      case OR -> 1;
      case AND -> 2;
      case EQUAL, NOT_EQUAL, LESS, LESS_EQUAL, GREATER, GREATER_EQUAL -> 3;
      case CONCAT -> 4;
      case PLUS, MINUS -> 5;
      case STAR, SLASH, DOUBLE_SLASH, PERCENT -> 6;
      case CARET -> 8;
      default -> 0;
    };
  }
}
