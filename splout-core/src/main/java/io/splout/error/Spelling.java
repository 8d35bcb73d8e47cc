package io.splout.error;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;

/** Finds the name that a user probably meant. */
public final class Spelling {
  private static final int LONGEST_COMPARED = 100;

  private Spelling() {}

  /**
   * Returns a space and a sentence that suggests the nearest known name, or an empty string if no
   * name is known.
   */
  public static String didYouMean(String typed, Collection<String> known) {
    String start = typed.substring(0, Math.min(typed.length(), LONGEST_COMPARED));
    String lower = start.toLowerCase(Locale.ROOT);
    return known.stream()
        .min(Comparator.comparingInt(name -> editDistance(lower, name.toLowerCase(Locale.ROOT))))
        .map(name -> " Did you mean '" + name + "'?")
        .orElse("");
  }

  private static int editDistance(String from, String to) {
    int[] row = new int[to.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        int replace = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
