package dev.hatchery.lua.library;

import static java.util.Objects.requireNonNull;

import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.runtime.LuaValues;
import dev.hatchery.lua.value.JsonNull;
import dev.hatchery.lua.value.LuaStrings;

/**
 * One call of {@code json.decode}. As in stored values, a null member of an object is absent, and
 * any other null is {@code json.null}.
 */
final class JsonDecoder {
  private static final String BYTE_ORDER_MARK = LuaStrings.fromText("\uFEFF");
  private static final int END = -1;

  private final String text;
  private final LuaState state;
  private int position;

  private JsonDecoder(String text, LuaState state) {
    this.text = text;
    this.state = state;
  }

  static Object decode(String text, LuaState state) {
    state.charge((long) Costs.JSON_STEPS_PER_BYTE * text.length());
    JsonDecoder decoder = new JsonDecoder(text, state);
    decoder.acceptWord(BYTE_ORDER_MARK);
    Object value = decoder.value(0);
    if (decoder.nextToken() != END) {
      throw decoder.expected("the end");
    }
    return value;
  }

  private Object value(int depth) {
    state.charge(Costs.JSON_VALUE_STEPS);
    int first = nextToken();
    if (first == '{' || first == '[') {
      if (depth == JsonLibrary.MAX_DEPTH) {
        throw expected("at most " + JsonLibrary.MAX_DEPTH + " levels of nesting");
      }
      position++;
      return first == '{' ? object(depth + 1) : array(depth + 1);
    } else if (first == '"') {
      return string();
    } else if (first == '-' || LuaStrings.isDigit(first)) {
      return number();
    } else if (acceptWord("true") || acceptWord("false")) {
      return first == 't';
    } else if (acceptWord("null")) {
      return JsonNull.VALUE;
    }
    throw expected("a value");
  }

  private LuaTable array(int depth) {
    LuaTable array = LuaTable.newArray(state);
    if (!acceptToken(']')) {
      do {
        array.add(value(depth));
      } while (acceptToken(','));
      expectToken(']', "',' or ']'");
    }
    return array;
  }

  private LuaTable object(int depth) {
    LuaTable object = new LuaTable(state);
    if (!acceptToken('}')) {
      do {
        if (nextToken() != '"') {
          throw expected("a name in quotes");
        }
        String name = string();
        expectToken(':', "':'");
        Object value = value(depth);
        object.set(name, value == JsonNull.VALUE ? null : value);
      } while (acceptToken(','));
      expectToken('}', "',' or '}'");
    }
    return object;
  }

  private double number() {
    int start = position;
    accept('-');
    if (!accept('0')) {
      digits();
    }
    if (accept('.')) {
      digits();
    }
    if (accept('e') || accept('E')) {
      position += peek() == '+' || peek() == '-' ? 1 : 0;
      digits();
    }
    double number = requireNonNull(LuaValues.toNumber(text.substring(start, position), state));
    if (Double.isInfinite(number)) {
      position = start;
      throw expected("a finite number");
    }
    return number;
  }

  private void digits() {
    if (!LuaStrings.isDigit(peek())) {
      throw expected("a digit");
    }
    while (LuaStrings.isDigit(peek())) {
      position++;
    }
  }

  private String string() {
    Buffer out = new Buffer(state);
    int copied = ++position;
    while (peek() != '"') {
      if (peek() < ' ') {
        throw expected("the closing quote");
      }
      if (accept('\\')) {
        out.add(text, copied, position - 1).add(escape());
        copied = position;
      } else {
        position++;
      }
    }
    return out.add(text, copied, position++).finish();
  }

  private String escape() {
    state.charge(Costs.JSON_VALUE_STEPS);
    int letter = JsonLibrary.ESCAPES.indexOf(peek());
    if (letter >= 0) {
      position++;
      return LuaStrings.ofByte(JsonLibrary.ESCAPED.charAt(letter));
    } else if (accept('/')) {
      return "/";
    } else if (!accept('u')) {
      throw expected("an escape");
    }
    char unit = codeUnit();
    if (!Character.isSurrogate(unit)) {
      return LuaStrings.fromText(String.valueOf(unit));
    }
    char low = acceptWord("\\u") ? codeUnit() : 0;
    if (!Character.isSurrogatePair(unit, low)) {
      throw expected("a whole surrogate pair");
    }
    return LuaStrings.fromText(new String(new char[] {unit, low}));
  }

  private char codeUnit() {
    int unit = 0;
    for (int i = 0; i < 4; i++) {
      if (LuaStrings.digit(peek(), 16) < 0) {
        throw expected("a hexadecimal digit");
      }
      unit = unit * 16 + LuaStrings.digit(text.charAt(position++), 16);
    }
    return (char) unit;
  }

  private int nextToken() {
    while (peek() == ' ' || peek() == '\n' || peek() == '\r' || peek() == '\t') {
      position++;
    }
    return peek();
  }

  private void expectToken(char token, String description) {
    if (!acceptToken(token)) {
      throw expected(description);
    }
  }

  private boolean acceptToken(char token) {
    return nextToken() == token && accept(token);
  }

  private boolean accept(char c) {
    boolean found = peek() == c;
    position += found ? 1 : 0;
    return found;
  }

  private boolean acceptWord(String word) {
    boolean found = text.startsWith(word, position);
    position += found ? word.length() : 0;
    return found;
  }

  private int peek() {
    return position < text.length() ? text.charAt(position) : END;
  }

  private LuaError expected(String what) {
    return new LuaError("invalid JSON at byte " + (position + 1) + ": expected " + what);
  }
}
