package io.splout.hadoop.input.guess;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.splout.cli.FileOptions;
import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.ColumnFormats;
import io.splout.hadoop.descriptor.InputSpec;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.descriptor.TableBuilder;
import io.splout.hadoop.descriptor.TableSpec;
import io.splout.hadoop.descriptor.TextSpec;
import io.splout.hadoop.filesystem.Buckets;
import io.splout.hadoop.filesystem.PlainFiles;
import io.splout.hadoop.generate.plan.TableColumns;
import io.splout.hadoop.input.InputFiles;
import io.splout.hadoop.input.TableFolders;
import io.splout.hadoop.input.source.GroupedFiles;
import io.splout.hadoop.input.source.RowSources;
import io.splout.hadoop.input.text.HeaderNames;
import io.splout.hadoop.row.BadValueException;
import io.splout.json.Json;
import io.splout.key.KeyType;
import io.splout.schema.Column;
import io.splout.schema.Schema;
import io.splout.schema.SqlNames;
import java.io.IOException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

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
