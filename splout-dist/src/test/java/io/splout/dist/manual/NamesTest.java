package io.splout.dist.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.splout.json.Json;
import io.splout.settings.Keys;
import io.splout.settings.Setting;
import io.splout.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Settings, routes and descriptor properties. That every setting and route is documented is tested
 * where they are defined.
 */
class NamesTest {
  private static final String SETTING =
      "(?:-D|(?<![\\w./-]))((?:[qd]node|auth|tls|zookeeper|fetcher|data|log)(?:\\.[a-z0-9*]+)+)";

  /** The variables that Java code reads although they are not settings. */
  private static final Set<String> SECRETS =
      Set.of(
          "SPLOUT_TOKEN",
          "SPLOUT_JDBC_PASSWORD",
          "SPLOUT_ICEBERG_TOKEN",
          "SPLOUT_ICEBERG_CREDENTIAL");

  private static final Page FROM_03 = Page.of("docs/from-splout-0.3.md");

  @ParameterizedTest
  @MethodSource("io.splout.dist.manual.Page#all")
  void settingsExist(Page page) {
    List<String> retired = page.equals(FROM_03) ? retiredSettings() : List.of();
    assertThat(page.inCode(SETTING))
        .filteredOn(name -> !retired.contains(name))
        .filteredOn(
            name -> {
              String keyOrGroup = name.replace(".*", "") + ".";
              return Keys.all().stream().noneMatch(s -> (s.key() + ".").startsWith(keyOrGroup));
            })
        .as("unknown settings in %s", page)
        .isEmpty();
  }

  @Test
  void settingsThatAreGoneAreRefusedWithAdvice() {
    assertThat(retiredSettings())
        .isNotEmpty()
        .allSatisfy(
            name ->
                assertThatThrownBy(() -> Settings.of(Map.of(name, "1")))
                    .hasMessageContaining("It belongs to Splout 0.3."));
  }

  @Test
  void environmentVariablesExistAndAreDocumented() throws IOException {
    String variable = "\\b(SPLOUT_[A-Z_]+)";
    Set<String> ofScripts = new HashSet<>();
    try (Stream<Path> bin = Files.walk(Page.HOME.resolve("bin"))) {
      bin.filter(Files::isRegularFile)
          .forEach(script -> ofScripts.addAll(Page.find(variable, Page.read(script).text())));
    }
    Set<String> known = new HashSet<>(SECRETS);
    Keys.all().stream().map(Setting::environmentName).forEach(known::add);
    ofScripts.removeAll(known);
    known.addAll(ofScripts);
    assertThat(Page.all().stream().flatMap(page -> page.inCode(variable).stream()).distinct())
        .containsAll(ofScripts)
        .isSubsetOf(known);
  }

  @ParameterizedTest
  @MethodSource("io.splout.dist.manual.Page#all")
  void routesExist(Page page) throws IOException {
    List<String> routes = new ArrayList<>();
    try (InputStream json =
        getClass().getResourceAsStream("/io/splout/server/qnode/admin/openapi.json")) {
      for (var route : Json.MAPPER.readTree(json).get("paths").properties()) {
        // The manual may leave out a last parameter, as in /api/sql.
        routes.add(
            route.getKey().replaceFirst("/\\{\\w+}$", "(/*)?").replaceAll("\\{\\w+}|\\*", "[^/]+"));
      }
    }
    assertThat(page.inCode("(/(?:api|health)/[\\w./{}]+)"))
        .filteredOn(path -> routes.stream().noneMatch(path::matches))
        .as("unknown routes in %s", page)
        .isEmpty();
  }

  /** Another test keeps the JSON Schema and the parser alike. */
  @Test
  void descriptorPropertiesAreDocumented() throws IOException {
    JsonNode schema = Json.MAPPER.readTree(Page.of("conf/tablespace.schema.json").text());
    Set<String> documented = new HashSet<>(Page.of("docs/generate.md").spans());
    documented.addAll(Page.of("docs/inputs.md").spans());
    assertThat(schema.findValues("properties"))
        .flatMap(properties -> properties.properties().stream().map(Map.Entry::getKey).toList())
        .contains("nPartitions", "tableInputs", "paths", "skipHeader")
        .filteredOn(property -> !documented.contains(property))
        .as("undocumented properties")
        .isEmpty();
  }

  /** The first column of the table of settings that are gone. */
  private static List<String> retiredSettings() {
    String table = FROM_03.text().substring(FROM_03.text().indexOf("| Gone |"));
    return Page.find("`([^`]+)`", String.join(" ", Page.find("(?m)^\\|([^|]+)", table)));
  }
}
