package io.splout.server.sqlite;

import com.fasterxml.jackson.core.io.SerializedString;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The names of a result's columns.
 *
 * @param keys the field names for rows that are JSON objects, encoded once for all rows. A repeated
 *     name gets a suffix: {@code n}, {@code n:1}.
 */
record ResultHeader(List<String> names, List<SerializedString> keys) {
  static ResultHeader of(List<String> names) {
    Set<String> taken = new HashSet<>(names);
    Map<String, Integer> lastSuffix = new HashMap<>();
    List<SerializedString> keys = new ArrayList<>(names.size());
    for (String name : names) {
      String key = name;
      if (lastSuffix.putIfAbsent(name, 0) != null) {
        do {
          key = name + ":" + lastSuffix.merge(name, 1, Integer::sum);
        } while (!taken.add(key));
      }
      keys.add(new SerializedString(key));
    }
    return new ResultHeader(names, keys);
  }
}
