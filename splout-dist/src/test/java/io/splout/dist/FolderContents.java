package io.splout.dist;

import io.splout.manifest.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Lists the files in a folder and below it, by their paths from that folder. */
final class FolderContents {
  private FolderContents() {}

  static List<String> files(Path top) throws IOException {
    try (Stream<Path> all = Files.walk(top)) {
      return all.filter(Files::isRegularFile).map(file -> top.relativize(file).toString()).toList();
    }
  }

  static Map<String, String> checksums(Path top) throws IOException {
    Map<String, String> sums = new TreeMap<>();
    for (String file : files(top)) {
      sums.put(file, Sha256.of(Files.readAllBytes(top.resolve(file))));
    }
    return sums;
  }
}
