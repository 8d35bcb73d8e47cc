package io.splout.hadoop.update;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.InputSpec;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.descriptor.TableBuilder;
import io.splout.hadoop.descriptor.TableSpec;
import io.splout.hadoop.descriptor.TextSpec;
import io.splout.hadoop.generate.plan.TableChange;
import io.splout.hadoop.generate.plan.TableColumns;
import io.splout.hadoop.input.InputFiles;
import io.splout.hadoop.input.RowSource;
import io.splout.hadoop.input.guess.FileTypes;
import io.splout.hadoop.input.source.RowSources;
import io.splout.schema.Schema;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;

/**
 * The rows of one change. Its files may be of any format, and text is read with the table's own
 * settings.
 *
 * @param schema the table's, or only the matching columns if the rows are to be deleted
 */
record ChangeInput(RowSource source, Schema schema) {

  static ChangeInput open(
      Change change, TableSpec table, Schema whole, List<String> by, Configuration conf)
      throws IOException {
    List<FileStatus> files;
    try {
      files = InputFiles.list(InputSpec.text(TextSpec.DEFAULT, change.path()), conf);
    } catch (SploutException e) {
      throw change.refusal(e.getMessage());
    }
    if (change.kind() == TableChange.Kind.REPLACE
        && files.stream().allMatch(file -> file.getLen() == 0)) {
      throw change.refusal(
          "this holds nothing, as after a failed export. To empty the table, give a header alone.");
    }
    InputType type = FileTypes.of(files, conf);
    Optional<InputSpec> own =
        table.inputs().stream().filter(input -> input.type() == type).findFirst();
    boolean deletes = change.kind() == TableChange.Kind.DELETE;
    Schema matching =
        new Schema(by.stream().map(name -> whole.columns().get(whole.indexOf(name))).toList());
    Schema schema = deletes ? matching : whole;
    TextSpec text = TextSpec.DEFAULT;
    if (type == InputType.TEXT) {
      text = ChangeText.dialect(own.map(InputSpec::textSpec), files, whole, conf);
      ChangeText.refusePartialHeader(change, files, text, whole, by, conf);
      if (deletes && ChangeText.width(files, text, conf) != by.size()) {
        schema = whole;
      }
      text =
          ChangeText.withHeaderOf(
              change, files, text, schema, !schema.equals(whole), own.isEmpty(), conf);
    }
    List<String> cascadingColumns = own.map(InputSpec::cascadingColumns).orElse(List.of());
    InputSpec input = new InputSpec(type, List.of(change.path()), text, cascadingColumns, null);

    TableBuilder read = new TableBuilder(table.name()).inputs(input);
    TableSpec undeclared = read.build();
    TableSpec declared = read.schema(schema).build();
    // A table that declares no schema has all the columns of its files, and keeps decimals exact.
    boolean inferred = table.schema() == null && type != InputType.TEXT && !deletes;
    List<RowSource> sources = RowSources.open(inferred ? undeclared : declared, conf);
    try {
      TableColumns.of(declared, sources);
    } catch (SploutException e) {
      throw change.refusal(
          e.getMessage().replaceFirst(" Did you mean .*", "")
              + " It needs all of: "
              + String.join(", ", schema.names())
              + ".");
    }
    if (inferred) {
      refuseNewColumns(change, TableColumns.of(undeclared, sources).schema(), whole);
    }
    return new ChangeInput(sources.get(0), schema);
  }

  private static void refuseNewColumns(Change change, Schema found, Schema stored) {
    for (String name : found.names()) {
      if (stored.indexOf(name) < 0) {
        throw change.refusal(
            "it has the column '%s', which the table lacks. Run generate to change the schema."
                .formatted(name));
      }
    }
  }
}
