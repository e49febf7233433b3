package dev.hatchery.server.worldfile;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Transcribes a YAML file, as YAML 1.2: {@code y}, {@code no} and {@code on} are strings. */
final class YamlSource {
  /** Aliases of aliases can blow a few lines up into gigabytes. */
  private static final int MAX_GROWTH_BYTES = 64 << 20;

  private static final LoadSettings SETTINGS =
      LoadSettings.builder()
          .setSchema(new CoreSchema())
          .setCodePointLimit(Integer.MAX_VALUE)
          .setMaxAliasesForCollections(Integer.MAX_VALUE)
          .build();
  private static final Pattern COMMENTED_COLOR = Pattern.compile(" +#\\p{XDigit}{3,8} *(\n|$)");
  private static final Set<Tag> TEXT_TAGS = Set.of(Tag.STR, Tag.ENV_TAG, Tag.MERGE);

  private final String text;
  private final Transcript out;

  private YamlSource(String text, Transcript out) {
    this.text = text;
    this.out = out;
  }

  static void transcribe(String text, Transcript out) throws IOException {
    try {
      Optional<Node> root = new Compose(SETTINGS).composeString(text);
      if (root.isPresent()) {
        new YamlSource(text, out).copy(root.get());
      }
    } catch (MarkedYamlEngineException e) {
      throw out.mistake(lineOf(e.getProblemMark()), describe(e, text));
    } catch (ReaderException e) {
      long lineEnds = text.codePoints().limit(e.getPosition()).filter(c -> c == '\n').count();
      throw out.mistake(
          (int) lineEnds + 1,
          "the character U+%04X is not allowed; save the file as UTF-8"
              .formatted(e.getCodePoint()));
    } catch (YamlEngineException e) {
      throw out.mistake("not valid YAML: " + e.getMessage());
    } catch (StackOverflowError e) {
      // The library composes by recursion, and has no limit of its own.
      throw out.mistake("the values are nested too deeply");
    }
  }

  private static String describe(MarkedYamlEngineException e, String text) {
    String context =
        e.getContext() == null || e.getContext().isEmpty() ? "" : e.getContext() + ", ";
    // These come with text that is copied from a web page, and cannot be seen.
    int noBreakSpace = text.indexOf('\u00a0');
    String hint =
        noBreakSpace < 0
            ? ""
            : "; line "
                + text.substring(0, noBreakSpace + 1).lines().count()
                + " has a no-break space, which YAML does not take for a space";
    return "not valid YAML: " + context + e.getProblem() + hint;
  }

  private void copy(Node node) throws IOException {
    out.moveTo(lineOf(node.getStartMark()));
    if (out.size() > 2L * text.length() + MAX_GROWTH_BYTES) {
      throw out.mistake("aliases add more than " + (MAX_GROWTH_BYTES >> 20) + " MiB to the file");
    }
    if (node instanceof MappingNode mapping) {
      out.other().writeStartObject();
      for (NodeTuple member : mapping.getValue()) {
        copyName(member.getKeyNode());
        copy(member.getValueNode());
      }
      out.other().writeEndObject();
    } else if (node instanceof SequenceNode sequence) {
      out.other().writeStartArray();
      for (Node element : sequence.getValue()) {
        copy(element);
      }
      out.other().writeEndArray();
    } else {
      copyScalar((ScalarNode) node);
    }
  }

  private void copyName(Node key) throws IOException {
    out.moveTo(lineOf(key.getStartMark()));
    if (!(key instanceof ScalarNode name)) {
      throw out.mistake("a key must be plain text");
    }
    out.name(name.getValue());
  }

  private void copyScalar(ScalarNode scalar) throws IOException {
    Tag tag = scalar.getTag();
    String value = scalar.getValue();
    if (TEXT_TAGS.contains(tag)) {
      out.string(value, scalar.getScalarStyle() == ScalarStyle.LITERAL);
    } else if (tag.equals(Tag.BOOL)) {
      out.other().writeBoolean(Boolean.parseBoolean(value));
    } else if (tag.equals(Tag.INT) || tag.equals(Tag.FLOAT)) {
      out.other().writeNumber(number(value));
    } else if (tag.equals(Tag.NULL)) {
      refuseCommentedColor(scalar);
      out.other().writeNull();
    } else {
      throw out.mistake("YAML reads '" + tag.getValue() + "' as a type; put the value in quotes");
    }
  }

  /** The same number as JSON spells it, with no digit lost. */
  private String number(String value) {
    try {
      if (value.startsWith("0x") || value.startsWith("0o")) {
        return new BigInteger(value.substring(2), value.charAt(1) == 'x' ? 16 : 8).toString();
      }
      return new BigDecimal(value).toString();
    } catch (NumberFormatException e) {
      throw out.mistake("'" + value + "' is not a finite number");
    }
  }

  /** Otherwise {@code color: #f00} would quietly mean no colour at all. */
  private void refuseCommentedColor(ScalarNode empty) {
    Mark end = empty.getEndMark().orElseThrow();
    int[] buffer = end.getBuffer();
    String next =
        new String(buffer, end.getPointer(), Math.min(40, buffer.length - end.getPointer()));
    if (empty.getValue().isEmpty() && COMMENTED_COLOR.matcher(next).lookingAt()) {
      throw out.mistake("'#' starts a comment in YAML; put the colour in quotes");
    }
  }

  private static int lineOf(Optional<Mark> mark) {
    return mark.map(place -> place.getLine() + 1).orElse(WorldFileException.NO_LINE);
  }
}
