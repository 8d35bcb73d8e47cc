package io.splout.server.command;

import io.splout.cli.CommandRunner;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** The entry point of the commands that start nodes and talk to them. */
@Command(
    name = "splout",
    subcommands = {
      DemoCommand.class,
      ServeCommand.class,
      NodeCommand.QNodeOnly.class,
      NodeCommand.DNodeOnly.class,
      QueryCommand.class,
      TokenCommand.class,
      StatusCommand.class,
      ChangeCommand.Rollback.class,
      ChangeCommand.Cancel.class,
      ChangeCommand.Drop.class,
      ChangeCommand.Drain.class,
      RecoverCommand.class
    })
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    CommandRunner.exit(CommandRunner.commandLine(rootFor(args)).execute(args));
  }

  /**
   * Gives picocli only the command that the arguments name, since reading the options of all the
   * others would delay every start.
   */
  private static Object rootFor(String[] args) {
    Command root = Main.class.getAnnotation(Command.class);
    for (Class<?> command : root.subcommands()) {
      if (args.length > 0 && command.getAnnotation(Command.class).name().equals(args[0])) {
        return CommandSpec.create()
            .name(root.name())
            .addSubcommand(args[0], new CommandLine(command));
      }
    }
    return new Main();
  }
}
