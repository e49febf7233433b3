package dev.hatchery.cli;

import dev.hatchery.engine.EngineOptions;
import dev.hatchery.engine.model.Limits;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerConfig;
import dev.hatchery.server.config.WorldLimits;
import java.math.BigInteger;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.TypeConversionException;

/** Adds a flag for each limit of the server, and two for each limit of a world. */
final class LimitFlags implements IModelTransformer {
  private static final Pattern AMOUNT = Pattern.compile("(\\d[\\d_]*)\\s*(?:([kmg])(?:i?b|i)?)?");

  @Override
  public CommandSpec transform(CommandSpec command) {
    for (Limit limit : Limit.values()) {
      add(command, limit.flag(), "The most " + limit.counts(), limit.defaultValue());
    }
    EngineOptions standard = EngineOptions.standard();
    for (var limit : dev.hatchery.engine.model.Limit.values()) {
      String counts = "limit on " + limit.counts();
      add(
          command,
          WorldLimits.defaultFlag(limit),
          "A new world's " + counts,
          standard.defaults().get(limit));
      add(
          command,
          WorldLimits.maximumFlag(limit),
          "A world's highest " + counts,
          standard.maxima().get(limit));
    }
    return command;
  }

  /** Sets the limits that were given. */
  static void configure(CommandSpec command, ServerConfig.Builder config) {
    for (Limit limit : Limit.values()) {
      Long value = value(command, limit.flag());
      if (value != null) {
        config.limit(limit, value);
      }
    }
    config.worldLimits(
        new WorldLimits(
            given(command, WorldLimits::defaultFlag), given(command, WorldLimits::maximumFlag)));
  }

  private static Limits given(
      CommandSpec command, Function<dev.hatchery.engine.model.Limit, String> flag) {
    Limits limits = Limits.UNSET;
    for (var limit : dev.hatchery.engine.model.Limit.values()) {
      Long value = value(command, flag.apply(limit));
      limits = value == null ? limits : limits.with(limit, value);
    }
    return limits;
  }

  private static @Nullable Long value(CommandSpec command, String flag) {
    return command.findOption(flag).getValue();
  }

  private static void add(CommandSpec command, String flag, String description, long standard) {
    // picocli transforms a command again each time that it parses.
    if (command.findOption(flag) == null) {
      boolean bytes = flag.contains("bytes");
      command.addOption(
          OptionSpec.builder(flag)
              .type(Long.class)
              .paramLabel(bytes ? "BYTES" : "N")
              .converters(text -> amount(text, bytes ? 1024 : 1000))
              .description(description + " (default: " + standard + ").")
              .build());
    }
  }

  /** A number such as {@code 20_000}, {@code 5k} or {@code 64MiB}. */
  private static long amount(String text, int thousand) {
    Matcher parts = AMOUNT.matcher(text.toLowerCase(Locale.ROOT));
    if (parts.matches()) {
      int power = parts.group(2) == null ? 0 : "kmg".indexOf(parts.group(2)) + 1;
      BigInteger amount =
          new BigInteger(parts.group(1).replace("_", ""))
              .multiply(BigInteger.valueOf(thousand).pow(power));
      if (amount.signum() > 0 && amount.bitLength() < Long.SIZE) {
        return amount.longValue();
      }
    }
    throw new TypeConversionException(
        "'" + text + "' is not an amount of 1 or more, such as 500, 20k or 64M");
  }
}
