package dev.hatchery.server.stream.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.model.Filter;
import dev.hatchery.engine.model.Query;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WhereReadsTest {
  private static WhereReads of(String where) {
    return WhereReads.of(new Filter(Query.ALL, where));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "X", "f(1, X)", "X()", "X:f()", "f:g(X)", "X + 1", "1 + X", "X and 1", "1 and X", "X or 1",
        "1 or X", "not X", "-X", "#X", "(f(X))", "{X}", "{[X] = 1}", "t[X]", "X.y", "_ENV and X"
      })
  void aReadIsFoundInAnyExpression(String shape) {
    assertThat(of(shape.replace("X", "player"))).isEqualTo(new WhereReads(true, List.of()));
    assertThat(of(shape.replace("X", "e.x"))).isEqualTo(new WhereReads(false, List.of("x")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "return X",
        "local a = X",
        "local function f() return X end",
        "a = X",
        "t[X] = 1",
        "a += X",
        "t[X] += 1",
        "f(X)",
        "do f(X) end",
        "if X then end",
        "if a then f(X) end",
        "if a then elseif X then end",
        "if a then else f(X) end",
        "while X do break end",
        "while a do f(X) end",
        "repeat until X",
        "repeat f(X) until a",
        "for i = X, 2 do end",
        "for i = 1, X do end",
        "for i = 1, 2, X do end",
        "for i = 1, 2 do f(X) end",
        "for k in X do end",
        "for k in a do f(X) end",
        "goto on ::on:: return ..., X"
      })
  void aReadIsFoundInAnyStatement(String body) {
    aReadIsFoundInAnyExpression("(function(...) " + body + " end)()");
  }

  @ParameterizedTest
  @ValueSource(strings = {"e", "f(e)", "e[k]", "e:f()", "e['a' .. 'b']", "e['größe']"})
  void anyOtherUseOfTheEntityMayReadAnyField(String where) {
    assertThat(of(where)).isEqualTo(new WhereReads(false, null));
  }

  @Test
  void stringsCommentsFieldsAndOtherVariablesAreNotReads() {
    assertThat(of("e.player == 'player e' and e['b'] --[[ player, e ]]"))
        .isEqualTo(new WhereReads(false, List.of("b", "player")));
    assertThat(of("(function(e, player) return e[player] end)(t, 1)"))
        .isEqualTo(new WhereReads(false, List.of()));
  }

  @Test
  void aBlankFilterReadsNothingAndAMalformedOneEverything() {
    assertThat(of(" ")).isEqualTo(new WhereReads(false, List.of()));
    assertThat(of("e.x >")).isEqualTo(new WhereReads(true, null));
  }
}
