package dev.hatchery.engine.json;

import dev.hatchery.engine.model.Definition;
import dev.hatchery.engine.model.Definitions;
import dev.hatchery.engine.model.Limit;
import dev.hatchery.engine.model.Limits;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.model.Settings;
import dev.hatchery.engine.value.Amount;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The part of a world document that can be applied to a live world. */
public final class RulesJson {
  public static final Member<Long> SEED = new Member<>("seed", JsonInput::wholeOrDigits);
  public static final Member<Double> HZ =
      new Member<>("hz", in -> Settings.DEFAULT.withHz(in.number()).hz());

  /** Resources by name; one that is null is kept as {@link JsonObject#NULL}. */
  public static final Member<JsonObject> RESOURCES =
      new Member<>("resources", in -> readValues(in, name -> Names.check("resource", name)));

  /** Values by their paths; one that is null is kept as {@link JsonObject#NULL}. */
  public static final Member<JsonObject> SET =
      new Member<>("set", in -> readValues(in, path -> path));

  private static final Member<List<String>> STAGES = new Member<>("stages", JsonInput::words);
  private static final Member<List<String>> POSITION =
      new Member<>("position", in -> in.strings(FilterJson::splitFields));
  private static final Member<List<Amount>> WRAP =
      new Member<>("wrap", in -> in.list(AmountJson::read));

  /** In an export, what the resources in {@code wrap} held when they were read. */
  private static final Member<List<Double>> WRAP_SIZES =
      new Member<>("wrapSizes", in -> in.list(JsonInput::number));

  private static final Member<Limits> LIMITS = new Member<>("limits", RulesJson::readLimits);
  private static final Member<Long> TICKS = Member.natural("ticks");
  private static final Member<Members> HISTORY = new Member<>("history", in -> in.object(TICKS));
  private static final Member<Boolean> DURABLE = Member.bool("durable");
  private static final Member<List<String>> VIEWS = new Member<>("views", JsonInput::words);
  private static final Member<Settings.Guests> GUESTS =
      new Member<>("guests", in -> new Settings.Guests(in.object(VIEWS).require(VIEWS)));
  private static final Member<Long> MAX_PLAYERS = Member.whole("maxPlayers");
  private static final Member<Double> IDLE_SECONDS = Member.number("idleSeconds");
  private static final Member<Settings.Rooms> ROOMS = new Member<>("rooms", RulesJson::readRooms);
  private static final Member<List<String>> ACCEPTS = new Member<>("accepts", JsonInput::words);
  private static final Member<Double> GRACE_SECONDS = Member.number("graceSeconds");
  private static final Member<List<String>> FIELDS =
      new Member<>("fields", in -> in.strings(FilterJson::splitFields));
  private static final Member<Settings.LookBack> LOOK_BACK =
      new Member<>("lookBack", RulesJson::readLookBack);

  static final List<Member<?>> MEMBERS =
      Stream.<Member<?>>concat(
              Stream.of(
                  SEED,
                  HZ,
                  STAGES,
                  POSITION,
                  WRAP,
                  WRAP_SIZES,
                  LIMITS,
                  HISTORY,
                  DURABLE,
                  GUESTS,
                  ROOMS,
                  ACCEPTS,
                  SystemJson.ON_ERROR,
                  GRACE_SECONDS,
                  LOOK_BACK,
                  RESOURCES),
              DefinitionJson.COLLECTIONS.stream())
          .toList();

  private RulesJson() {}

  static Settings settings(Members members) {
    Settings defaults = Settings.DEFAULT;
    Members history = members.get(HISTORY);
    return new Settings(
        members.get(SEED, defaults.seed()),
        members.get(HZ, defaults.hz()),
        members.get(STAGES, defaults.stages()),
        members.get(POSITION, defaults.position()),
        members.get(LIMITS, defaults.limits()),
        history == null ? null : history.get(TICKS),
        members.get(DURABLE, defaults.durable()),
        new Settings.Wrap(
            members.get(WRAP, List.of()),
            members.has(WRAP) ? members.get(WRAP_SIZES, List.of()) : List.of()),
        members.get(GUESTS),
        members.get(ROOMS),
        members.get(ACCEPTS, List.of()),
        members.get(SystemJson.ON_ERROR, defaults.onError()),
        members.get(GRACE_SECONDS, defaults.graceSeconds()),
        members.get(LOOK_BACK));
  }

  static JsonObject resources(Members members) {
    return JsonObject.EMPTY.merge(members.get(RESOURCES, JsonObject.EMPTY));
  }

  static JsonOutput writeMembers(
      JsonOutput out, Settings settings, Definitions definitions, JsonObject resources) {
    long seed = settings.seed();
    out.put(
            "seed",
            seed >= -Values.MAX_EXACT && seed <= Values.MAX_EXACT ? seed : Long.toString(seed))
        .put("hz", settings.hz())
        .put("stages", settings.stages())
        .put("position", settings.position());
    Settings.Wrap wrap = settings.wrap();
    if (!wrap.declared().isEmpty()) {
      out.putArray(WRAP.name(), wrap.declared(), AmountJson::write);
    }
    if (wrap.declared().stream().anyMatch(Amount.OfResource.class::isInstance)) {
      out.putIfAny(WRAP_SIZES.name(), wrap.sizes());
    }
    out.name("limits").begin();
    settings.limits().values().forEach((limit, value) -> out.put(limit.key(), value));
    out.end()
        .put("history", settings.historyTicks(), (o, ticks) -> o.begin().put("ticks", ticks).end())
        .put("durable", settings.durable())
        .put(
            GUESTS.name(),
            settings.guests(),
            (o, guests) -> o.begin().put(VIEWS.name(), guests.views()).end())
        .put(ROOMS.name(), settings.rooms(), RulesJson::writeRooms)
        .putIfAny(ACCEPTS.name(), settings.accepts())
        .put(
            "onError",
            settings.onError() == Settings.DEFAULT.onError() ? null : settings.onError().word())
        .put(GRACE_SECONDS.name(), settings.graceSeconds() == 0 ? null : settings.graceSeconds())
        .put(
            LOOK_BACK.name(),
            settings.lookBack(),
            (o, back) ->
                o.begin().put(TICKS.name(), back.ticks()).put(FIELDS.name(), back.fields()).end());
    for (Definition.Kind kind : Definition.Kind.values()) {
      DefinitionJson.writeCollection(out, kind, definitions);
    }
    return out.put("resources", resources);
  }

  private static Settings.LookBack readLookBack(JsonInput in) {
    Members members = in.object(TICKS, FIELDS);
    return new Settings.LookBack(members.require(TICKS), members.require(FIELDS));
  }

  private static Settings.Rooms readRooms(JsonInput in) {
    Members members = in.object(MAX_PLAYERS, IDLE_SECONDS);
    return new Settings.Rooms(
        members.require(MAX_PLAYERS),
        members.get(IDLE_SECONDS, Settings.Rooms.DEFAULT_IDLE_SECONDS));
  }

  private static void writeRooms(JsonOutput out, Settings.Rooms rooms) {
    out.begin()
        .put(MAX_PLAYERS.name(), rooms.maxPlayers())
        .put(IDLE_SECONDS.name(), rooms.idleSeconds())
        .end();
  }

  private static Limits readLimits(JsonInput in) {
    Members members =
        in.object(Arrays.stream(Limit.values()).<Member<?>>map(RulesJson::member).toList());
    Map<Limit, Long> values = new EnumMap<>(Limit.class);
    for (Limit limit : Limit.values()) {
      members.ifPresent(member(limit), value -> values.put(limit, value));
    }
    return new Limits(values);
  }

  private static Member<Long> member(Limit limit) {
    return Member.whole(limit.key());
  }

  private static JsonObject readValues(JsonInput in, UnaryOperator<String> checkName) {
    Map<String, Object> byName = new HashMap<>();
    in.patch()
        .forEach(
            (name, change) -> {
              Object value = JsonObject.patched(null, change);
              String normal = checkName.apply(name);
              if (byName.put(normal, value == null ? JsonObject.NULL : value) != null) {
                throw JsonInput.repeated(normal);
              }
            });
    return JsonObject.of(byName);
  }
}
