package io.splout.cli;

import io.splout.settings.Settings;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** The flags of every command, as a picocli mixin. */
public final class CommonOptions {
  static final String VERBOSE = "--verbose";

  @Option(names = "-D", paramLabel = "KEY=VALUE", description = "Overrides a setting.")
  private Map<String, String> definitions = new LinkedHashMap<>();

  @Option(names = VERBOSE, description = "Shows logs and stack traces.")
  private boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  public boolean verbose() {
    return verbose;
  }

  /** Loads the settings, and refuses any {@code -D} key that is not one of them. */
  public Settings settings() {
    return load(definitions);
  }

  /** Loads the settings for a command that passes {@link #hadoopDefinitions} on to Hadoop. */
  public Settings settingsBesideHadoop() {
    Map<String, String> ours = new LinkedHashMap<>(definitions);
    ours.keySet().removeIf(key -> !Settings.isKnown(key));
    return load(ours);
  }

  /** The {@code -D} values that are not Splout's settings. */
  public Map<String, String> hadoopDefinitions() {
    Map<String, String> theirs = new LinkedHashMap<>(definitions);
    theirs.keySet().removeIf(Settings::isKnown);
    return theirs;
  }

  private static Settings load(Map<String, String> overrides) {
    Path home = Path.of(System.getProperty("splout.home", "")).toAbsolutePath();
    return Settings.load(home, System.getenv(), overrides);
  }
}
