package dev.hatchery.engine.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hatchery.engine.model.Diff;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Arrays and objects of any size behave as plain lists and sorted maps do. */
class LargeValuesTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 128, 129, 256, 16_384, 16_385, 40_000})
  void anArrayIsItsItems(int size) {
    List<Object> items = IntStream.range(0, size).<Object>mapToObj(i -> (double) i).toList();
    JsonArray array = JsonArray.of(items);
    assertThat(array.items()).isEqualTo(items);
    assertThat(array.hashCode()).isEqualTo(items.hashCode());
    assertThat(array.toString()).isEqualTo(items.toString());
    assertThat(Values.bytes(array)).isEqualTo(48 + 20L * size);
    assertThat(array).isEqualTo(JsonArray.of(items)).isNotEqualTo(JsonArray.EMPTY);
    for (int index : new int[] {0, size / 2, size - 1}) {
      List<Object> other = new ArrayList<>(items);
      other.set(index, -1.0);
      assertThat(array).isNotEqualTo(JsonArray.of(other));
    }
    for (int index : new int[] {-1, size, size + 128, 200 * size}) {
      assertThatThrownBy(() -> array.get(index)).isInstanceOf(IndexOutOfBoundsException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 120, 129, 1000, 16_384})
  void anObjectFollowsAMapAndKeepsItsVersions(int size) {
    Random random = new Random(size);
    TreeMap<String, Object> model = new TreeMap<>();
    IntStream.range(0, size).forEach(i -> model.put(key(2 * i), (double) i));
    JsonObject object = JsonObject.of(model);
    for (int round = 0; round < 30; round++) {
      JsonObject before = object;
      Map<String, Object> modelBefore = new TreeMap<>(model);
      Map<String, Object> patch = new HashMap<>();
      boolean removes = random.nextInt(3) == 0;
      int first = random.nextInt(2 * size + 1);
      for (int i = random.nextInt(random.nextBoolean() ? 4 : 600); i >= 0; i--) {
        String key = key(first + i);
        Object value = removes ? null : value(random);
        model.compute(key, (unused, old) -> value);
        patch.put(key, removes ? JsonObject.NULL : value);
        object = object.with(key, value);
      }
      assertHolds(object, model);
      assertHolds(before.merge(JsonObject.of(patch)), model);
      assertHolds(before, modelBefore);
      assertThat(object.equals(before)).isEqualTo(model.equals(modelBefore));

      patch
          .entrySet()
          .removeIf(
              change ->
                  change
                      .getValue()
                      .equals(modelBefore.getOrDefault(change.getKey(), JsonObject.NULL)));
      assertThat(Diff.ofResources(before, object)).isEqualTo(JsonObject.of(patch));
    }
  }

  private static String key(int number) {
    return "k" + (1_000_000 + number);
  }

  private static Object value(Random random) {
    return switch (random.nextInt(200)) {
      case 0 -> JsonArray.of(List.of(List.of()));
      case 1, 2, 3 -> "x".repeat(random.nextInt(9));
      default -> (double) random.nextInt(5);
    };
  }

  private static void assertHolds(JsonObject object, Map<String, Object> model) {
    List<String> keys = new ArrayList<>(model.keySet());
    assertThat(object.keys()).isEqualTo(keys);
    assertThat(IntStream.range(0, keys.size()).mapToObj(object::value).toList())
        .isEqualTo(new ArrayList<>(model.values()));
    for (int i = 0; i < keys.size(); i += 37) {
      assertThat(object.indexOf(keys.get(i))).isEqualTo(i);
      assertThat(object.indexOf(keys.get(i) + "!")).isEqualTo(~(i + 1));
    }
    assertThat(object.indexOf("a")).isEqualTo(Collections.binarySearch(keys, "a"));
    assertThat(Values.bytes(object))
        .isEqualTo(
            32 + keys.stream().mapToLong(key -> JsonObject.memberBytes(key, model.get(key))).sum());
    assertThat(Values.depth(object))
        .isEqualTo(1 + model.values().stream().mapToInt(Values::depth).max().orElse(0));
    JsonObject fresh = JsonObject.of(model);
    assertThat(object).isEqualTo(fresh).hasSameHashCodeAs(fresh);
    assertThat(fresh).isEqualTo(object);
  }
}
