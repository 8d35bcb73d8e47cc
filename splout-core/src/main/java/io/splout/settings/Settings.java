package io.splout.settings;

import io.splout.error.ErrorCode;
import io.splout.error.Spelling;
import io.splout.error.SploutException;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** The settings of one process. All are checked when they are loaded, and never change. */
public final class Settings {
  private final Path home;
  private final Map<String, String> texts;

  private Settings(Path home, Map<String, String> texts) {
    this.home = home;
    this.texts = Map.copyOf(texts);
    Keys.all().forEach(this::get);
  }

  /**
   * Returns the defaults with these values on top. It reads no file and no environment variable.
   */
  public static Settings of(Map<String, String> values) {
    return new Settings(Path.of("").toAbsolutePath(), Map.of()).with(values);
  }

  /**
   * Reads {@code conf/splout.properties} under {@code home}. The environment overrides that file,
   * and the command line overrides both.
   */
  public static Settings load(
      Path home, Map<String, String> environment, Map<String, String> commandLine) {
    Map<String, String> texts = readFile(home.resolve("conf/splout.properties"));
    for (Setting<?> setting : Keys.all()) {
      String value = environment.get(setting.environmentName());
      if (value != null) {
        texts.put(setting.key(), value);
      }
    }
    commandLine.keySet().forEach(key -> requireKnown(key, "-D"));
    texts.putAll(commandLine);
    return new Settings(home, texts);
  }

  public static boolean isKnown(String key) {
    return knownKeys().contains(key);
  }

  public Settings with(Map<String, String> overrides) {
    overrides.keySet().forEach(key -> requireKnown(key, "the settings"));
    Map<String, String> merged = new HashMap<>(texts);
    merged.putAll(overrides);
    return new Settings(home, merged);
  }

  /**
   * Returns a setting's value. It is parsed on each call, so read it once at start and not for each
   * request.
   */
  public <T> T get(Setting<T> setting) {
    String text = texts.getOrDefault(setting.key(), setting.defaultText()).strip();
    try {
      return setting.parser().apply(text);
    } catch (IllegalArgumentException e) {
      throw new SploutException(
          ErrorCode.USAGE,
          "The setting %s is '%s', but must be %s.".formatted(setting.key(), text, e.getMessage()),
          e);
    }
  }

  /** The install folder, or the checkout. */
  public Path home() {
    return home;
  }

  public Path dataDir() {
    return get(Keys.DATA_DIR).map(Path::of).orElse(home.resolve("data")).toAbsolutePath();
  }

  private static Map<String, String> readFile(Path file) {
    Properties properties = new Properties();
    if (Files.exists(file)) {
      try (Reader reader = Files.newBufferedReader(file)) {
        properties.load(reader);
      } catch (IOException | IllegalArgumentException e) {
        throw new SploutException(
            ErrorCode.USAGE, "Cannot read " + file + " as UTF-8 properties: " + e, e);
      }
    }
    Map<String, String> texts = new HashMap<>();
    for (String key : properties.stringPropertyNames()) {
      requireKnown(key, file.toString());
      texts.put(key, properties.getProperty(key));
    }
    return texts;
  }

  private static void requireKnown(String key, String source) {
    if (!isKnown(key)) {
      throw SploutException.usage(
          "Unknown setting '%s' in %s.".formatted(key, source)
              + RetiredKeys.advice(key)
                  .map(advice -> " It belongs to Splout 0.3. " + advice)
                  .orElseGet(() -> Spelling.didYouMean(key, knownKeys())));
    }
  }

  private static List<String> knownKeys() {
    return Keys.all().stream().map(Setting::key).toList();
  }
}
