package io.splout.hadoop.input.iceberg;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.SessionCatalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.jspecify.annotations.Nullable;

/** Asks a REST catalog for a table's metadata. The catalog's secrets never leave this class. */
final class RestTables {
  private static final Map<String, String> VARIABLES =
      Map.of("token", "SPLOUT_ICEBERG_TOKEN", "credential", "SPLOUT_ICEBERG_CREDENTIAL");
  private static final String FROM_ENVIRONMENT = "env:";
  private static final Pattern SECRET =
      Pattern.compile(
          "(?i).*(token|credential|secret|password|authorization|cookie|(access|api)[-_.]?key)|.*:token-type:.*");
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "rest.client.connection-timeout-ms", "20000",
          "rest.client.socket-timeout-ms", "120000",
          "token-refresh-enabled", "false");

  private final String uri;
  private final Map<String, String> properties = new HashMap<>(DEFAULTS);
  private final List<String> secrets = new ArrayList<>();

  RestTables(
      String uri, Map<String, String> given, Function<String, @Nullable String> environment) {
    if (URI.create(uri).getRawUserInfo() != null) {
      throw SploutException.badInput(
          "'catalogUri' must hold no user or password. Set SPLOUT_ICEBERG_TOKEN or SPLOUT_ICEBERG_CREDENTIAL.");
    }
    this.uri = uri;
    if (VARIABLES.keySet().stream().noneMatch(given::containsKey)) {
      VARIABLES.forEach((key, variable) -> putSecret(key, environment.apply(variable)));
    }
    given.forEach((key, value) -> put(key, value, environment));
    properties.put("uri", uri);
  }

  private void put(String key, String value, Function<String, @Nullable String> environment) {
    if (value.startsWith(FROM_ENVIRONMENT)) {
      String variable = value.substring(FROM_ENVIRONMENT.length());
      if (!putSecret(key, environment.apply(variable))) {
        throw SploutException.badInput(
            "The catalog property '%s' is to come from %s. Set that variable."
                .formatted(key, variable));
      }
    } else if (SECRET.matcher(key).matches()) {
      throw SploutException.badInput(
          "The catalog property '%s' is a secret, which a descriptor must not hold. Write \"env:NAME\" as its value, and set the variable NAME."
              .formatted(key));
    } else {
      properties.put(key, value);
    }
  }

  private boolean putSecret(String key, @Nullable String value) {
    if (value == null || value.isBlank()) {
      return false;
    }
    String secret = value.strip();
    properties.put(key, secret);
    secrets.add(secret);
    // A credential is an id, a colon and the secret itself, which is also sent alone.
    secrets.add(secret.substring(secret.indexOf(':') + 1));
    return true;
  }

  TableMetadata metadata(String name, FileIO files) throws IOException {
    try (RESTSessionCatalog catalog =
        new RESTSessionCatalog(
            config ->
                HTTPClient.builder(config)
                    .uri(config.get("uri"))
                    .withHeaders(RESTUtil.configHeaders(config))
                    .build(),
            (context, config) -> files)) {
      catalog.initialize("splout", properties);
      Table table =
          catalog.loadTable(
              SessionCatalog.SessionContext.createEmpty(), TableIdentifier.parse(name));
      if (table.getClass() != BaseTable.class) {
        throw SploutException.badInput(
            "%s is a metadata table, or one whose catalog requires server-side scan planning. Splout can read neither."
                .formatted(name));
      }
      TableMetadata metadata = ((BaseTable) table).operations().current();
      // A catalog may send older snapshots only when asked, which must be before it is closed.
      metadata.snapshots();
      return metadata;
    } catch (SploutException e) {
      throw e;
    } catch (NoSuchTableException | NoSuchNamespaceException e) {
      throw SploutException.badInput(
          "The catalog at %s has no table '%s'. Write 'table' as NAMESPACE.TABLE."
              .formatted(uri, name));
    } catch (NotAuthorizedException | ForbiddenException e) {
      throw SploutException.badInput(
          "The catalog at %s denies access to '%s': %s. Set SPLOUT_ICEBERG_TOKEN to a token, or SPLOUT_ICEBERG_CREDENTIAL to ID:SECRET, that may read it."
              .formatted(uri, name, reason(e)));
    } catch (RuntimeException e) {
      throw new SploutException(
          ErrorCode.UNAVAILABLE,
          "The catalog at %s did not describe '%s': %s. Check 'catalogUri' and 'catalogProperties'."
              .formatted(uri, name, reason(e)));
    }
  }

  /** A catalog's answer may repeat a secret, so the failure itself is not passed on as a cause. */
  private String reason(RuntimeException failure) {
    String text =
        failure.getMessage()
            + (failure.getCause() == null ? "" : ": " + failure.getCause().getMessage());
    for (String secret : secrets) {
      text = secret.isEmpty() ? text : text.replace(secret, "***");
    }
    return text.lines().findFirst().orElse("").replaceFirst("[.\\s]+$", "");
  }
}
