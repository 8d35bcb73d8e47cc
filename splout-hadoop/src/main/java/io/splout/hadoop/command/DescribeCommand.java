package io.splout.hadoop.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import io.splout.cli.CommonOptions;
import io.splout.cli.FileOptions;
import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.Descriptor;
import io.splout.hadoop.input.guess.DescriptorGuess;
import io.splout.hadoop.input.guess.Dialect;
import io.splout.hadoop.logging.HadoopLogs;
import io.splout.json.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code splout describe}: a file in, its descriptor out. {@code serve FILE} begins with it. */
@Command(
    name = "describe",
    description =
        "Prints a descriptor for a file, a folder or a database, guessing formats and schemas.",
    sortOptions = false,
    abbreviateSynopsis = true)
final class DescribeCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE_OR_FOLDER", description = "A path, a glob, a URI or a JDBC URL.")
  private String input;

  @Mixin private FileOptions file;
  @Mixin private HadoopOptions hadoop;
  @Mixin private CommonOptions common;
  @Spec private CommandSpec command;

  @Override
  public Integer call() throws IOException {
    if (input.isBlank()) {
      throw SploutException.usage("Name a file or a folder.");
    }
    HadoopLogs.configure(common.verbose());
    PrintWriter err = command.commandLine().getErr();
    Dialect dialect =
        TextOptions.dialect(file.separator, file.quotes, file.escape, file.quoteEscape);
    Separators spacing =
        Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER);
    try {
      String json =
          Json.MAPPER
              .writer(new DefaultPrettyPrinter(spacing))
              .writeValueAsString(
                  new DescriptorGuess(
                          file,
                          dialect,
                          hadoop.configuration(common),
                          note -> err.println(FlagNames.in(note)))
                      .of(input));
      if (file.key.isEmpty()) {
        Descriptor.parseTable(json.getBytes(UTF_8), input);
      } else {
        Descriptor.parse(json.getBytes(UTF_8), input);
      }
      command.commandLine().getOut().println(json);
    } catch (SploutException e) {
      throw FlagNames.in(e);
    }
    return 0;
  }
}
