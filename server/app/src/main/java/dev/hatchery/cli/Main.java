package dev.hatchery.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hatchery.engine.error.Wording;
import dev.hatchery.server.worldfile.TextFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code hatchery} command. */
@Command(
    name = "hatchery",
    description = "Hosts worlds of entities, and the Lua systems that run them.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.Version.class)
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          InitCommand.class,
          ServeCommand.class,
          ApplyCommand.class,
          RunCommand.class,
          TestCommand.class,
          WorldsCommand.class,
          QueryCommand.class,
          TickCommand.class,
          EvalCommand.class,
          WatchCommand.class,
          ExportCommand.class,
          TokenCommand.class,
          BackupCommand.class,
          VerifyCommand.class);

  private Main() {}

  public static void main(String[] args) {
    // No flag has one of these types, whose classes picocli would load to find their converters.
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    // Netty would look for a hardware address to name its channels by, and warn if there is none.
    System.setProperty("io.netty.machineId", "02:00:00:00:00:01");
    System.exit(
        commandLine(args)
            .setOut(new PrintWriter(System.out, true, UTF_8))
            .setErr(new PrintWriter(System.err, true, UTF_8))
            .execute(args));
  }

  /** A parser that is fit for these arguments. */
  static CommandLine commandLine(String... args) {
    CommandLine parser = new CommandLine(new Main());
    for (Class<?> command : commandsFor(args)) {
      // Given only the class, picocli would not apply its model transformer.
      parser.addSubcommand(new CommandLine(command));
    }
    return parser
        // A script or a token may start with '@'.
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setUsageHelpAutoWidth(true)
        .setParameterExceptionHandler(Main::reportMisuse)
        .setExecutionExceptionHandler(Main::reportFileTrouble);
  }

  /** Reading a command's flags is slow, so where the arguments name one, the rest are left out. */
  private static List<Class<?>> commandsFor(String[] args) {
    for (Class<?> command : COMMANDS) {
      if (args.length > 0 && command.getAnnotation(Command.class).name().equals(args[0])) {
        return List.of(command);
      }
    }
    List<Class<?>> all = new ArrayList<>(COMMANDS);
    all.add(AutoComplete.GenerateCompletion.class);
    all.add(HelpCommand.class);
    return all;
  }

  private static int reportFileTrouble(Exception failure, CommandLine command, ParseResult parsed)
      throws Exception {
    Throwable cause = failure instanceof UncheckedIOException ? failure.getCause() : failure;
    if (!(cause instanceof IOException trouble)) {
      throw failure;
    }
    Terminal.line(command.getErr(), "hatchery: " + TextFiles.describeWithName(trouble));
    return ExitCode.FAILED;
  }

  private static int reportMisuse(ParameterException misuse, String[] args) {
    CommandLine command = misuse.getCommandLine();
    if (args.length == 0) {
      command.usage(command.getErr());
    } else {
      String advice = "see '" + command.getCommandSpec().qualifiedName() + " --help'";
      if (misuse instanceof UnmatchedArgumentException unknown) {
        CommandSpec spec = command.getCommandSpec();
        List<String> known =
            Stream.concat(spec.optionsMap().keySet().stream(), spec.subcommands().keySet().stream())
                .toList();
        String nearest =
            Wording.nearest(unknown.getUnmatched().get(0).replaceFirst("=.*", ""), known);
        advice = nearest == null ? advice : "did you mean " + nearest + "?";
      }
      String message = String.valueOf(misuse.getMessage());
      for (String word : args) {
        // A database URL may hold a password.
        message =
            message.replace(word, word.replaceFirst("(?s)(jdbc:|postgres(?:ql)?://).*", "$1..."));
      }
      Terminal.line(command.getErr(), "hatchery: " + message + "; " + advice);
    }
    return command.getCommandSpec().exitCodeOnInvalidInput();
  }

  /** The version in the jar's manifest. */
  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"hatchery " + Objects.requireNonNullElse(version, "(unpackaged)")};
    }
  }
}
