package io.splout.server.sql.plan;

/**
 * Says that the planner cannot prove a plan right. The planner then tries a simpler one. If none is
 * left, the exception becomes a {@link Plan.Refused}.
 */
final class Unprovable extends RuntimeException {
  private static final long serialVersionUID = 1;

  private Unprovable(String message) {
    super(message, null, false, false);
  }

  /** For a query whose rows could be on any shard, even if its conditions name one key. */
  static Unprovable anywhere(String why) {
    return new Unprovable(
        "The QNode cannot find the shards of this query: "
            + why
            + ". Give a key or a partition to ask one shard.");
  }

  /** For a query that would be answered if it were about one key. */
  static Unprovable acrossShards(String why, String remedy) {
    return new Unprovable("This query cannot be answered across shards: " + why + ". " + remedy);
  }

  /** For work that the shards cannot share. The QNode then gathers the rows and does it itself. */
  static Unprovable onShards() {
    return new Unprovable("The shards cannot share this work.");
  }

  static void unless(boolean proven) {
    if (!proven) {
      throw onShards();
    }
  }

  Plan.Refused refusal() {
    return new Plan.Refused(String.valueOf(getMessage()));
  }
}
