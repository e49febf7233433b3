package dev.hatchery.server.host.rooms;

import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.Variation;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Wording;
import dev.hatchery.engine.model.Settings;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerLimits;
import dev.hatchery.server.host.RoomWorlds;
import dev.hatchery.server.host.idempotency.ReceiptIssuer;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.store.rooms.RoomName;
import dev.hatchery.server.store.rooms.RoomTable;
import dev.hatchery.server.store.rooms.StoredRoom;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * A room that is about to be made, with its first seats.
 *
 * @param invitedOnly whether it will never seat anybody else
 */
record RoomPlan(
    String name, String code, StoredRoom.Entry entry, List<String> subjects, boolean invitedOnly) {
  /** 80 bits. */
  private static final int CODE_DIGITS = 16;

  private static final Pattern CODE = Pattern.compile("[0-9a-v]{" + CODE_DIGITS + "}");
  private static final SecureRandom RANDOM = new SecureRandom();

  static RoomPlan of(String pattern, StoredRoom.Entry entry, List<String> subjects) {
    return new RoomPlan(RoomName.of(pattern, randomBytes()), newCode(), entry, subjects, false);
  }

  /** A room whose name follows from a key, and which is public unless it has subjects. */
  static RoomPlan under(String pattern, String key, List<String> subjects) {
    StoredRoom.Entry entry =
        subjects.isEmpty() ? StoredRoom.Entry.PUBLIC : StoredRoom.Entry.PRIVATE;
    return new RoomPlan(
        RoomName.of(pattern, DigestUtils.sha256(key)), newCode(), entry, subjects, true);
  }

  static boolean isCode(String text) {
    return CODE.matcher(text).matches();
  }

  /** A larger one would be exported as a string, where generated clients expect a number. */
  private static long freshSeed() {
    return RANDOM.nextLong(Values.MAX_EXACT);
  }

  static long randomLong() {
    return RANDOM.nextLong();
  }

  /** The pattern's terms for its rooms, or a refusal if it is no pattern. */
  static Settings.Rooms termsOf(String pattern, Settings settings) {
    Settings.Rooms terms = settings.rooms();
    if (terms == null) {
      throw new HatcheryException(
          ErrorCode.CONFLICT,
          "the world " + Wording.quote(pattern) + " has no 'rooms', so it is not a pattern");
    }
    return terms;
  }

  static long idleMillis(Settings.Rooms terms) {
    return Math.round(terms.idleSeconds() * 1000);
  }

  static HatcheryException tooMany(ServerLimits limits) {
    return new HatcheryException(ErrorCode.RATE_LIMITED, limits.exceeded(Limit.MAX_ROOMS));
  }

  /**
   * Makes the room from the pattern's state, and moves its subjects from any other.
   *
   * @param former hears the rooms that they were in, on another thread
   */
  CompletableFuture<Summary> make(
      RoomWorlds worlds,
      Snapshot pattern,
      JsonObject resources,
      ReceiptIssuer<Summary> issuer,
      Consumer<String> former) {
    Settings.Rooms terms =
        termsOf(Objects.requireNonNull(RoomName.patternOf(name)), pattern.settings());
    if (subjects.size() > terms.maxPlayers()) {
      throw new HatcheryException(
          ErrorCode.CONFLICT,
          subjects.size()
              + " subjects do not fit a room whose 'maxPlayers' is "
              + terms.maxPlayers());
    }
    StoredRoom room =
        new StoredRoom(
            name,
            code,
            entry,
            (int) terms.maxPlayers(),
            idleMillis(terms),
            invitedOnly ? subjects : List.of());
    ServerLimits limits = worlds.context().limits();
    return worlds.create(
        name,
        pattern,
        new Variation(freshSeed(), resources, JsonObject.EMPTY),
        issuer,
        table -> {
          if (table.count() >= limits.get(Limit.MAX_ROOMS)) {
            throw tooMany(limits);
          }
          table.put(room);
          for (String subject : subjects) {
            table.seatOf(subject).ifPresent(seat -> former.accept(seat.room()));
            table.give(new RoomTable.Seat(subject, name, randomLong(), /* claimed= */ false));
          }
        });
  }

  private static String newCode() {
    return RoomName.digits(new BigInteger(1, randomBytes()), CODE_DIGITS);
  }

  private static byte[] randomBytes() {
    byte[] bytes = new byte[16];
    RANDOM.nextBytes(bytes);
    return bytes;
  }
}
