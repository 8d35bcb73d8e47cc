package io.splout.hadoop.command;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.TablespaceSpec;
import io.splout.hadoop.generate.Generator;
import io.splout.hadoop.progress.BuildProgress;
import io.splout.hadoop.progress.ProgressDisplay;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** Where a command's tablespaces go, as a picocli mixin, and how their builds are reported. */
final class OutputOption {
  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "DIR",
      description = "Each tablespace is written to DIR/NAME.")
  private String output;

  Path folder() {
    if (output.isBlank()) {
      throw SploutException.usage("--output must name a folder.");
    }
    return new Path(output);
  }

  void write(Generator generator, List<TablespaceSpec> specs, CommandLine console)
      throws IOException, InterruptedException {
    Path folder = folder();
    try (ProgressDisplay display = ProgressDisplay.on(console.getErr())) {
      generator
          .reportingTo(BuildProgress.shownOn(display))
          .generate(
              specs,
              folder,
              summary -> display.print(() -> console.getOut().printf("%s", summary.describe())));
    }
  }
}
