package io.splout.hadoop.command;

import io.splout.cli.CommonOptions;
import io.splout.cli.QNodeOptions;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.Descriptor;
import io.splout.hadoop.descriptor.TablespaceSpec;
import io.splout.hadoop.filesystem.PlainFiles;
import io.splout.hadoop.generate.Generator;
import io.splout.hadoop.generate.TablespaceErrors;
import io.splout.hadoop.logging.HadoopLogs;
import io.splout.hadoop.sample.SamplingType;
import io.splout.key.PartitionMap;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code splout generate}: descriptors in, tablespace folders out. */
@Command(
    name = "generate",
    description = "Builds tablespaces from their descriptors.",
    footer =
        "%nWith -q, a tablespace keeps the partition map that is deployed there. Without it, no QNode is asked.",
    sortOptions = false)
final class GenerateCommand implements Callable<Integer> {
  @Option(
      names = {"-tf", "--tablespacefile"},
      required = true,
      paramLabel = "FILE",
      description = "A tablespace's JSON descriptor: a path or a URI. Repeat it for several.")
  private List<String> descriptors;

  @Mixin private OutputOption output;

  @Option(
      names = {"-p", "--parallelism"},
      paramLabel = "N",
      description = "How many tablespaces to build at once (default: 1).")
  private int parallelism = 1;

  @Option(
      names = {"-st", "--sampling-type"},
      paramLabel = "TYPE",
      description = "RANDOM (the default) samples the keys; FULL_SCAN reads them all.")
  private SamplingType sampling = SamplingType.RANDOM;

  @Mixin private QNodeOptions qnodes;
  @Mixin private HadoopOptions hadoop;
  @Mixin private CommonOptions common;
  @Spec private CommandSpec command;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (parallelism < 1 || descriptors.contains("")) {
      throw SploutException.usage(
          "--parallelism must be at least 1, and --tablespacefile must name a file.");
    }
    HadoopLogs.configure(common.verbose());
    Configuration conf = hadoop.configuration(common);
    List<TablespaceSpec> specs = new ArrayList<>();
    TablespaceErrors errors = new TablespaceErrors();
    for (String descriptor : descriptors) {
      try {
        specs.add(read(descriptor, conf));
      } catch (SploutException e) {
        errors.add(descriptor, e);
      }
    }
    errors.throwIfAny();
    Generator generator = new Generator(conf, sampling, parallelism);
    if (qnodes.given()) {
      Map<String, PartitionMap> maps =
          new DeployedMaps(qnodes.client(common.settingsBesideHadoop()))
              .fetch(specs, command.commandLine().getErr());
      generator.reusing(name -> Optional.ofNullable(maps.get(name)));
    }
    output.write(generator, specs, command.commandLine());
    return 0;
  }

  static TablespaceSpec read(String descriptor, Configuration conf) throws IOException {
    if (descriptor.isEmpty()) {
      throw SploutException.usage("--tablespacefile must name a file.");
    }
    Path path = new Path(descriptor);
    FileSystem fileSystem = PlainFiles.fileSystem(path, conf);
    try {
      return Descriptor.parse(PlainFiles.read(fileSystem, path), descriptor);
    } catch (FileNotFoundException e) {
      throw new SploutException(
          ErrorCode.BAD_INPUT,
          "Cannot read the descriptor %s. Check its path."
              .formatted(fileSystem.makeQualified(path)),
          e);
    }
  }
}
