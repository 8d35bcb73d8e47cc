package io.splout.hadoop.command;

import io.splout.cli.CommonOptions;
import io.splout.error.SploutException;
import io.splout.hadoop.generate.plan.TableChange;
import io.splout.hadoop.logging.HadoopLogs;
import io.splout.hadoop.progress.BuildProgress;
import io.splout.hadoop.progress.ProgressDisplay;
import io.splout.hadoop.update.Change;
import io.splout.hadoop.update.Updater;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code splout update}: a tablespace folder and files of changes in, its next version out. */
@Command(
    name = "update",
    description =
        "Makes the next version of a tablespace from the present one and files of changes.",
    footer =
        "%nThe changes apply in the order in which they are given. Each of their flags can be repeated.",
    sortOptions = false)
final class UpdateCommand implements Callable<Integer> {
  private static final String BY = "--by";

  @Option(
      names = {"-tf", "--tablespacefile"},
      required = true,
      paramLabel = "FILE",
      description = "The descriptor that the tablespace was generated from.")
  private String descriptor;

  @Mixin private OutputOption output;

  @Option(
      names = "--upsert",
      paramLabel = "TABLE=PATH",
      description = "Removes the rows that match one in PATH, then adds the rows of PATH.")
  private List<String> upserts = new ArrayList<>();

  @Option(
      names = "--delete",
      paramLabel = "TABLE=PATH",
      description = "Removes the rows that match one in PATH.")
  private List<String> deletes = new ArrayList<>();

  @Option(
      names = BY,
      paramLabel = "COLUMNS",
      description =
          "The columns on which the --upsert or --delete before it matches rows (default: the partition key).")
  private List<String> matchingColumns = new ArrayList<>();

  @Option(
      names = "--replace",
      paramLabel = "TABLE=PATH",
      description = "Replaces all of a table's rows.")
  private List<String> replacements = new ArrayList<>();

  @Mixin private HadoopOptions hadoop;
  @Mixin private CommonOptions common;
  @Spec private CommandSpec command;

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Change> changes = changes();
    HadoopLogs.configure(common.verbose());
    Configuration conf = hadoop.configuration(common);
    Updater updater = new Updater(conf, GenerateCommand.read(descriptor, conf), output.folder());
    CommandLine console = command.commandLine();
    try (ProgressDisplay display = ProgressDisplay.on(console.getErr())) {
      updater.update(
          changes,
          BuildProgress.shownOn(display),
          summary -> display.print(() -> console.getOut().printf("%s", summary.describe())));
    }
    return 0;
  }

  /**
   * Goes through the flags in the order of the command line, which picocli's fields do not keep.
   */
  private List<Change> changes() {
    Map<String, Iterator<String>> values =
        Map.of(
            TableChange.Kind.UPSERT.flag(),
            upserts.iterator(),
            TableChange.Kind.DELETE.flag(),
            deletes.iterator(),
            TableChange.Kind.REPLACE.flag(),
            replacements.iterator(),
            BY,
            matchingColumns.iterator());
    List<Change> changes = new ArrayList<>();
    for (OptionSpec option : command.commandLine().getParseResult().matchedOptions()) {
      String flag = option.longestName();
      Iterator<String> given = values.get(flag);
      if (given != null && flag.equals(BY)) {
        setMatchingColumns(changes, given.next());
      } else if (given != null) {
        changes.add(change(flag, given.next()));
      }
    }
    if (changes.isEmpty()) {
      throw SploutException.usage("Give at least one --upsert, --delete or --replace.");
    }
    return changes;
  }

  private static Change change(String flag, String value) {
    String[] parts = value.split("=", 2);
    if (parts.length < 2 || parts[0].isBlank() || parts[1].isBlank()) {
      throw SploutException.usage(
          "%s takes TABLE=PATH, such as orders=changes.csv, and not '%s'.".formatted(flag, value));
    }
    TableChange.Kind kind = TableChange.Kind.valueOf(flag.substring(2).toUpperCase(Locale.ROOT));
    return new Change(kind, parts[0], parts[1], List.of());
  }

  private static void setMatchingColumns(List<Change> changes, String columns) {
    Change last = changes.isEmpty() ? null : changes.remove(changes.size() - 1);
    if (last == null || last.kind() == TableChange.Kind.REPLACE || !last.by().isEmpty()) {
      throw SploutException.usage(
          "Each --by must follow its own --upsert or --delete. Separate its columns with commas.");
    }
    List<String> by = Arrays.stream(columns.split(",", -1)).map(String::strip).toList();
    changes.add(new Change(last.kind(), last.table(), last.path(), by));
  }
}
