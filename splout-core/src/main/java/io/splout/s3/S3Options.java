package io.splout.s3;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The properties that Splout adds to those of Hadoop's S3 file system.
 *
 * @param chosen gives a property's value if a user or a site file has set it, and null if it has
 *     only Hadoop's default
 */
public record S3Options(
    Function<String, @Nullable String> chosen, Map<String, String> environment, Properties jvm) {
  public static final String ENDPOINT = "fs.s3a.endpoint";

  /** These make two tries in place of about fifty. Hadoop accepts no timeout under 15 s. */
  private static final Map<String, String> IMPATIENT =
      Map.of(
          "fs.s3a.attempts.maximum", "0",
          "fs.s3a.retry.limit", "1",
          "fs.s3a.connection.establish.timeout", "15s",
          "fs.s3a.connection.timeout", "15s");

  public static S3Options ofThisProcess(Function<String, @Nullable String> chosen) {
    return new S3Options(chosen, System.getenv(), System.getProperties());
  }

  /**
   * Returns the properties for connecting. The JVM's {@code fs.s3a} properties come first, and
   * AWS's environment variables fill in what nobody has set.
   */
  public Map<String, String> connection() {
    Map<String, String> options = new HashMap<>();
    variable("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL")
        .ifPresent(url -> options.put(ENDPOINT, url));
    variable("AWS_REGION", "AWS_DEFAULT_REGION")
        .ifPresent(region -> options.put("fs.s3a.endpoint.region", region));
    String endpoint = value(ENDPOINT).orElse(options.getOrDefault(ENDPOINT, ""));
    // Other servers seldom have a host name for each bucket, and some refuse the checksum that
    // AWS's library puts on a bulk delete.
    if (!endpoint.isBlank() && !endpoint.contains(".amazonaws.com")) {
      options.put("fs.s3a.path.style.access", "true");
      options.put("fs.s3a.multiobjectdelete.enable", "false");
    }
    // Hadoop's default stream reads far ahead into the heap.
    options.put("fs.s3a.input.stream.type", "classic");
    options.keySet().removeIf(key -> value(key).isPresent());
    jvm.stringPropertyNames().stream()
        .filter(key -> key.startsWith("fs.s3a."))
        .forEach(key -> options.put(key, jvm.getProperty(key)));
    return options;
  }

  /**
   * Returns the properties that make a request fail quickly, apart from those that the user has
   * set.
   */
  public Map<String, String> impatience() {
    Map<String, String> options = new HashMap<>(IMPATIENT);
    options.keySet().removeIf(key -> value(key).isPresent());
    return options;
  }

  private Optional<String> value(String key) {
    return Optional.ofNullable(jvm.getProperty(key, chosen.apply(key)));
  }

  private Optional<String> variable(String... names) {
    return Stream.of(names)
        .map(name -> environment.getOrDefault(name, ""))
        .filter(value -> !value.isBlank())
        .findFirst();
  }
}
