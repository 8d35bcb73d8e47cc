package io.splout.hadoop.command;

import io.splout.cli.CommandRunner;
import picocli.CommandLine.Command;

/** The entry point of the commands that run beside Hadoop. */
@Command(
    name = "splout",
    subcommands = {
      JobCommand.class,
      DescribeCommand.class,
      GenerateCommand.class,
      SimpleGenerateCommand.class,
      UpdateCommand.class,
      DeployCommand.class,
      InspectCommand.class
    })
public final class Main {
  Main() {}

  public static void main(String[] args) {
    CommandRunner.exit(CommandRunner.commandLine(new Main()).execute(args));
  }
}
