package io.splout.cli;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs a command, and turns its failure into one message and an exit code. */
public final class CommandRunner {
  public static final int FAILED = 1;
  public static final int WRONG_USAGE = 2;

  private CommandRunner() {}

  /**
   * Returns a command line that writes results to standard output, and progress to standard error.
   */
  public static CommandLine commandLine(Object command) {
    return new CommandLine(command)
        .setOut(writer(System.out))
        .setErr(writer(System.err))
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionStrategy(CommandRunner::run)
        .setParameterExceptionHandler((failure, args) -> wrongUsage(failure))
        .setExecutionExceptionHandler(CommandRunner::failed);
  }

  /**
   * Ends the process. The JVM would wait 300 ms for an HTTP client's thread to come out of its
   * system call, and Java 17 has no way to close that client.
   */
  public static void exit(int code) {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().startsWith("HttpClient-")) {
        thread.interrupt();
      }
    }
    System.exit(code);
  }

  /** Java puts U+FFFD for the bytes of an argument that the locale's encoding lacks. */
  private static int run(ParseResult parsed) {
    if (!"UTF-8".equals(System.getProperty("native.encoding"))
        && parsed.originalArgs().stream().anyMatch(argument -> argument.contains("\uFFFD"))) {
      throw new ParameterException(
          parsed.commandSpec().commandLine(),
          "An argument has characters that this locale cannot spell. Set LC_ALL=C.UTF-8.");
    }
    return new CommandLine.RunLast().execute(parsed);
  }

  private static PrintWriter writer(OutputStream stream) {
    return new PrintWriter(stream, true, StandardCharsets.UTF_8);
  }

  private static int wrongUsage(ParameterException failure) {
    CommandLine command = failure.getCommandLine();
    command.getErr().println("Error: " + failure.getMessage());
    UnmatchedArgumentException.printSuggestions(failure, command.getErr());
    command.getErr().printf("See '%s --help'.%n", command.getCommandSpec().qualifiedName());
    return WRONG_USAGE;
  }

  private static int failed(Exception failure, CommandLine command, ParseResult parsed) {
    boolean verbose = parsed.originalArgs().contains(CommonOptions.VERBOSE);
    if (verbose) {
      failure.printStackTrace(command.getErr());
    }
    if (failure instanceof SploutException known) {
      command.getErr().println("Error: " + known.getMessage());
      return known.code() == ErrorCode.USAGE ? WRONG_USAGE : FAILED;
    }
    command.getErr().println("Error: " + failure + (verbose ? "" : " (--verbose shows more)"));
    return FAILED;
  }
}
