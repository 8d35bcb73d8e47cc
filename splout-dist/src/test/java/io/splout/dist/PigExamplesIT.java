package io.splout.dist;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.splout.client.Query;
import io.splout.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples of ranking and of maps, served, against values worked out from their input. */
@Tag("slow")
class PigExamplesIT {
  @TempDir Path folder;

  @Test
  void usersAreNumberedDenselyAndLeadBackToTheirIds() throws Exception {
    try (Demo demo = Demo.start(folder, "rank-user-ids")) {
      List<String[]> input = fields(demo.work().resolve("scores.tsv"));
      List<String> users = input.stream().map(row -> row[0]).distinct().sorted().toList();
      assertThat(users).hasSize(8);
      String sql =
          "SELECT original_id || ' ' || item || ' ' || score AS answer"
              + " FROM scores JOIN users USING (user) WHERE user = ?";
      for (String user : users) {
        assertThat(answers(demo, "rank_user_ids", sql, users.indexOf(user) + 1))
            .containsExactlyInAnyOrderElementsOf(
                input.stream()
                    .filter(row -> row[0].equals(user))
                    .map(row -> String.join(" ", row))
                    .toList());
      }
      List<String> mahout = new ArrayList<>();
      try (var parts = Files.newDirectoryStream(demo.work().resolve("mahout"), "part-*")) {
        for (Path part : parts) {
          mahout.addAll(Files.readAllLines(part));
        }
      }
      assertThat(mahout)
          .containsExactlyInAnyOrderElementsOf(
              input.stream()
                  .map(row -> (users.indexOf(row[0]) + 1) + "," + row[1] + "," + row[2])
                  .toList());
    }
  }

  @Test
  void eachIdHasAllItsPairs() throws Exception {
    try (Demo demo = Demo.start(folder, "bag-to-map")) {
      Map<String, Map<String, String>> maps =
          fields(demo.work().resolve("pairs.tsv")).stream()
              .collect(groupingBy(row -> row[0], toMap(row -> row[1], row -> row[2])));
      assertThat(maps).hasSize(6);
      for (var map : maps.entrySet()) {
        String sql = "SELECT %s AS answer FROM attributes WHERE id = ?";
        assertThat(answers(demo, "bag_to_map", sql.formatted("kv ->> 'key_1'"), map.getKey()))
            .containsExactly(map.getValue().get("key_1"));
        String json = answers(demo, "bag_to_map", sql.formatted("kv"), map.getKey()).get(0);
        assertThat(Json.MAPPER.readTree(json)).isEqualTo(Json.MAPPER.valueToTree(map.getValue()));
      }
    }
  }

  private static List<String[]> fields(Path file) throws IOException {
    return Files.readAllLines(file).stream().map(line -> line.split("\t")).toList();
  }

  private static List<String> answers(Demo demo, String tablespace, String sql, Object key) {
    return demo.client().query(Query.of(tablespace, sql).params(key)).rows().stream()
        .map(row -> (String) row.get("answer"))
        .toList();
  }
}
