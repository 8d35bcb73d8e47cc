package io.splout.hadoop.progress;

/** The steps of a build, each with the part of the whole that it usually takes. */
public enum Stage {
  COPYING("copying rows from the database", 0, 0),
  SAMPLING("sampling keys", 0, 0.05),
  READING("reading rows", 0.05, 0.5),
  WRITING("writing shards", 0.5, 0.99);

  private final String label;
  private final double from;
  private final double to;

  Stage(String label, double from, double to) {
    this.label = label;
    this.from = from;
    this.to = to;
  }

  /** {@code done} is the share of this stage, from 0 to 1. */
  public void report(BuildProgress progress, String tablespace, double done) {
    progress.report(tablespace, label, from + (to - from) * Math.min(1, done));
  }
}
