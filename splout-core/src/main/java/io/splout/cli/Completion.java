package io.splout.cli;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code splout completion}: a shell script made from the commands' own definitions. */
@Command(
    name = "completion",
    description = "Prints a script that completes commands and flags.",
    footer = "Load it with: source <(splout completion bash)")
public final class Completion implements Callable<Integer> {
  /**
   * One script serves both shells: it sets up zsh's emulation of bash when it finds itself there.
   */
  enum Shell {
    bash,
    zsh
  }

  @Parameters(paramLabel = "SHELL", description = "bash or zsh.")
  Shell shell = Shell.bash;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  @Spec private CommandSpec spec;

  private Completion() {}

  /**
   * Takes the names of the main classes of the server and of the Hadoop tools, which this module
   * cannot import, and then the user's arguments.
   */
  public static void main(String[] args) throws ClassNotFoundException {
    CommandSpec splout = withFlags("splout", "--help", "--version");
    for (String entryPoint : List.of(args[0], args[1])) {
      new CommandLine(Class.forName(entryPoint)).getSubcommands().forEach(splout::addSubcommand);
    }
    // picocli does not know these two commands, since Pig and a shell script parse them.
    splout.addSubcommand("pig", withFlags("pig", "-p", "-e", "-c", "-x", "--verbose", "--help"));
    CommandSpec connector = withFlags("connector", "--help");
    for (String action : List.of("add", "remove", "list")) {
      connector.addSubcommand(action, withFlags(action));
    }
    splout.addSubcommand("connector", connector);
    splout.addSubcommand("completion", new CommandLine(new Completion()));
    args[1] = "completion";
    System.exit(
        CommandRunner.commandLine(splout).execute(Arrays.copyOfRange(args, 1, args.length)));
  }

  @Override
  public Integer call() {
    String script = AutoComplete.bash("splout", spec.root().commandLine());
    // picocli turns off the completion of file names, but most of our paths are strings to it.
    spec.commandLine().getOut().println(script.replace("compopt +o default", "compopt -o default"));
    return 0;
  }

  private static CommandSpec withFlags(String name, String... flags) {
    CommandSpec command = CommandSpec.create().name(name);
    for (String flag : flags) {
      command.addOption(OptionSpec.builder(flag).build());
    }
    return command;
  }
}
