package io.splout.hadoop.input.guess;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.splout.hadoop.descriptor.ColumnFormats;
import io.splout.hadoop.descriptor.InputSpec;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.descriptor.TextSpec;

/** Writes a guessed input as one of a descriptor's {@code tableInputs}. */
final class InputJson {
  private InputJson() {}

  static void write(InputSpec input, ObjectNode json) {
    input.paths().forEach(json.putArray("paths")::add);
    json.put("inputType", input.type().name());
    if (input.type() != InputType.TEXT) {
      return;
    }
    TextSpec text = input.textSpec();
    ObjectNode specs = json.putObject("inputSpecs").put("separatorChar", "" + text.separator());
    if (text.quotes() != TextSpec.NONE) {
      specs.put("quotesChar", "" + text.quotes());
    }
    if (text.escape() != TextSpec.NONE) {
      specs.put("escapeChar", "" + text.escape());
    }
    if (text.quoteEscape() != TextSpec.NONE) {
      specs.put("quoteEscapeChar", "" + text.quoteEscape());
    }
    if (text.skipLines() > 0) {
      specs.put("skipLines", text.skipLines());
    }
    specs.put("skipHeader", text.skipHeader());
    if (text.nullString() != null) {
      specs.put("nullString", text.nullString());
    }
    if (!text.encoding().equals(TextSpec.DEFAULT.encoding())) {
      specs.put("encoding", text.encoding());
    }
    if (text.ignoreExtraFields()) {
      specs.put("ignoreExtraFields", true);
    }
    specs.put("emptyIsNull", text.emptyIsNull());
    if (!text.columnFormats().isEmpty()) {
      specs.set("columnFormats", ColumnFormats.toJson(text.columnFormats()));
    }
  }
}
