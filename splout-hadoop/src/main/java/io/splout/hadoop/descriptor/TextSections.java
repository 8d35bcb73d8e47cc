package io.splout.hadoop.descriptor;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** Reads the {@code inputSpecs} of one of a descriptor's inputs. */
final class TextSections {
  /** The properties of {@code inputSpecs}. */
  static final List<String> PROPERTIES =
      List.of(
          "separatorChar",
          "quotesChar",
          "escapeChar",
          "quoteEscapeChar",
          "skipLines",
          "skipHeader",
          "strictQuotes",
          "nullString",
          "fixedWidthFields",
          "encoding",
          "ignoreExtraFields",
          "emptyIsNull",
          "columnFormats");

  private TextSections() {}

  /** Reads a section whose known properties are {@link #PROPERTIES}. */
  static TextSpec parse(Section section) {
    TextSpec.Builder spec =
        TextSpec.builder()
            .separator(character(section, "separatorChar", TextSpec.DEFAULT.separator()))
            .quotes(character(section, "quotesChar", TextSpec.NONE))
            .escape(character(section, "escapeChar", TextSpec.NONE))
            .quoteEscape(character(section, "quoteEscapeChar", TextSpec.NONE))
            .skipLines(section.has("skipLines") ? section.integer("skipLines") : 0)
            .skipHeader(flag(section, "skipHeader"))
            .strictQuotes(flag(section, "strictQuotes"))
            .nullString(section.has("nullString") ? section.text("nullString") : null)
            .fixedWidthFields(offsets(section, section.json().path("fixedWidthFields")))
            .encoding(
                section.has("encoding") ? section.text("encoding") : TextSpec.DEFAULT.encoding())
            .ignoreExtraFields(flag(section, "ignoreExtraFields"))
            .emptyIsNull(flag(section, "emptyIsNull"))
            .columnFormats(ColumnFormats.parse(section));
    return section.here(spec::build);
  }

  private static boolean flag(Section section, String name) {
    if (section.has(name) && !section.json().path(name).isBoolean()) {
      throw section.refusal("'%s' must be true or false.".formatted(name));
    }
    return section.json().path(name).asBoolean();
  }

  private static List<Integer> offsets(Section section, JsonNode list) {
    if (section.has("fixedWidthFields")
        && !(list.isArray() && list.valueStream().allMatch(JsonNode::isInt))) {
      throw section.refusal("'fixedWidthFields' must be a list of whole numbers.");
    }
    return list.valueStream().map(JsonNode::asInt).toList();
  }

  private static char character(Section section, String name, char otherwise) {
    String text = section.has(name) ? section.text(name) : "";
    if (text.equals("\\t")) {
      return '\t';
    }
    if (text.length() > 1) {
      throw section.refusal("'%s' must be one character, not '%s'.".formatted(name, text));
    }
    return text.isEmpty() ? otherwise : text.charAt(0);
  }
}
