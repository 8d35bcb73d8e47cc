package io.splout.hadoop.command;

import io.splout.cli.CommonOptions;
import io.splout.error.SploutException;
import io.splout.hadoop.logging.HadoopLogs;
import io.splout.hadoop.shipping.JobJars;
import io.splout.hadoop.shipping.SourceJar;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.hadoop.util.Tool;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;

/**
 * {@code splout job}: runs a user's Hadoop tool with Splout's classes and Hadoop's configuration.
 */
@Command(
    name = "job",
    description =
        "Runs a tuple job: a class that implements Hadoop's Tool. Options go before FILE.",
    modelTransformer = JobCommand.OptionsFirst.class)
final class JobCommand implements Callable<Integer> {
  /** Leaves every word after the file to the job, even one that looks like an option. */
  static final class OptionsFirst implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
      command.parser().stopAtPositional(true);
      return command;
    }
  }

  @Parameters(index = "0", paramLabel = "FILE", description = "A .java file, or a jar.")
  private Path file;

  @Parameters(
      index = "1..*",
      paramLabel = "ARG",
      description = "After a jar, the class to run. Then the job's arguments.")
  private List<String> words = new ArrayList<>();

  @Mixin private CommonOptions common;
  @Mixin private HadoopOptions hadoop;

  @Override
  public Integer call() throws Exception {
    HadoopLogs.configure(common.verbose());
    if (!Files.isRegularFile(file)) {
      throw SploutException.badInput("There is no file " + file + ". Check its path.");
    }
    Configuration conf = hadoop.configuration(common);

    if (file.toString().endsWith(".java")) {
      List<String> libraries =
          conf.getStringCollection(JobJars.UPLOADS).stream()
              .map(jar -> new org.apache.hadoop.fs.Path(jar).toUri().getPath())
              .toList();
      SourceJar compiled = SourceJar.compile(file, libraries);
      return run(conf, compiled.jar(), compiled.mainClass(), words);
    }
    if (words.isEmpty()) {
      throw SploutException.usage("Name the class to run: splout job " + file + " CLASS.");
    }
    return run(conf, file, words.get(0), words.subList(1, words.size()));
  }

  private int run(Configuration conf, Path jar, String className, List<String> arguments)
      throws Exception {
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {jar.toUri().toURL()}, conf.getClassLoader())) {
      conf.setClassLoader(loader);
      // The local runner's tasks find their classes through the thread that starts them.
      Thread.currentThread().setContextClassLoader(loader);
      Class<?> type = conf.getClassByNameOrNull(className);
      if (type == null) {
        throw SploutException.badInput(
            "%s has no class %s. Give its full name, with the package.".formatted(file, className));
      }
      if (!Tool.class.isAssignableFrom(type)) {
        throw SploutException.badInput(
            "%s must implement %s, which hands it the configuration."
                .formatted(className, Tool.class.getName()));
      }
      return ReflectionUtils.newInstance(type.asSubclass(Tool.class), conf)
          .run(arguments.toArray(String[]::new));
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }
}
