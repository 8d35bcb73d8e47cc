package io.splout.hadoop.command;

import io.splout.cli.CommonOptions;
import io.splout.cli.QNodeOptions;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.hadoop.deploy.DeploySpec;
import io.splout.hadoop.deploy.Deployer;
import io.splout.hadoop.deploy.Preload;
import io.splout.hadoop.filesystem.PlainFiles;
import io.splout.hadoop.logging.HadoopLogs;
import io.splout.hadoop.progress.DeployProgress;
import io.splout.hadoop.progress.ProgressDisplay;
import io.splout.manifest.TablespaceLayout;
import io.splout.settings.Settings;
import io.splout.wire.DeployStatus;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code splout deploy}: tablespace folders in, a new version being served out. */
@Command(
    name = "deploy",
    description = "Moves tablespaces to the DNodes, and switches to them all at once.",
    sortOptions = false)
final class DeployCommand implements Callable<Integer> {
  private static final Pattern HADOOP_KEY =
      Pattern.compile("(dfs|fs|hadoop|io|ipc|mapred|mapreduce|yarn)\\..*");

  @Mixin private QNodeOptions qnodes;

  @Option(
      names = {"-root", "--root"},
      paramLabel = "DIR",
      description = "Where the tablespaces are: a path or a URI.")
  private @Nullable String root;

  @Option(
      names = {"-ts", "--tablespaces"},
      paramLabel = "NAME",
      split = ",",
      description = "Deploys DIR/NAME. Repeat it for several.")
  private List<String> tablespaces = new ArrayList<>();

  @Option(
      names = {"-tn", "--tablespacename"},
      paramLabel = "NAME",
      description = "Deploys DIR itself, under this name.")
  private @Nullable String name;

  @Option(
      names = {"-r", "--replication"},
      paramLabel = "N",
      description = "How many DNodes hold each shard (default: 1).")
  private int replication = 1;

  @Option(
      names = {"-is", "--init-statements"},
      paramLabel = "PRAGMA",
      description = "Runs on every connection to the new version. Repeat it for several.")
  private List<String> initStatements = new ArrayList<>();

  @Option(
      names = {"-c", "--config-file"},
      paramLabel = "FILE",
      description = "A JSON list of what to deploy, in place of --root.")
  private @Nullable String configFile;

  @Option(
      names = "--force",
      description =
          "Deploys although the comparison with the live version objects. Checks still run.")
  private boolean force;

  @Mixin private HadoopOptions hadoop;
  @Mixin private CommonOptions common;
  @Spec private CommandSpec command;

  @Override
  public Integer call() throws IOException {
    Preload.start();
    HadoopLogs.configure(common.verbose());
    Settings settings = settings();
    Configuration conf = hadoop.configuration(common);
    List<DeploySpec> specs = specs(conf);
    DeployStatus status = deploy(new Deployer(conf, qnodes.client(settings)), specs);
    command
        .commandLine()
        .getOut()
        .printf(
            "Deployed %s as version %d.%n",
            String.join(", ", status.tablespaces()), status.version());
    status.changes().forEach(change -> command.commandLine().getErr().println("  " + change));
    if (!status.message().isEmpty()) {
      command.commandLine().getErr().println(status.message());
    }
    return 0;
  }

  private DeployStatus deploy(Deployer deployer, List<DeploySpec> specs) throws IOException {
    PrintWriter err = command.commandLine().getErr();
    try (ProgressDisplay display = ProgressDisplay.on(err)) {
      return deployer.deploy(
          specs,
          force,
          new DeployProgress(display),
          note -> display.print(() -> err.println(note)));
    }
  }

  /** Hadoop's keys go to Hadoop. Any other unknown key is refused, as a misspelt setting. */
  private Settings settings() {
    Map<String, String> unknown = common.hadoopDefinitions();
    unknown.keySet().removeIf(HADOOP_KEY.asMatchPredicate());
    Settings.of(unknown);
    return common.settingsBesideHadoop();
  }

  private List<DeploySpec> specs(Configuration conf) throws IOException {
    if (replication < 1) {
      throw SploutException.usage("--replication must be at least 1.");
    }
    if (configFile != null
        && root == null
        && name == null
        && tablespaces.isEmpty()
        && initStatements.isEmpty()) {
      Path file = new Path(configFile);
      try {
        return DeploySpec.parseList(
            PlainFiles.read(PlainFiles.fileSystem(file, conf), file), configFile, replication);
      } catch (FileNotFoundException e) {
        throw new SploutException(
            ErrorCode.BAD_INPUT, "Cannot read " + configFile + ". Check its path.", e);
      }
    }
    String folder = root;
    if (configFile != null
        || folder == null
        || folder.isEmpty()
        || (name == null) == tablespaces.isEmpty()) {
      throw SploutException.usage(
          "Give --root with either -ts or -tn, or give --config-file alone.");
    }
    if (name != null) {
      return List.of(new DeploySpec(name, folder, replication, initStatements));
    }
    return tablespaces.stream()
        .map(TablespaceLayout::checkName)
        .map(
            each ->
                new DeploySpec(
                    each, new Path(folder, each).toString(), replication, initStatements))
        .toList();
  }
}
