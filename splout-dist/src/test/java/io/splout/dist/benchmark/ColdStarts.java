package io.splout.dist.benchmark;

/** Measures nodes whose code has yet to be compiled, and shards that must be read from the disk. */
record ColdStarts(Data data, Report report) {
  private static final int FIRST_SECONDS = 4;
  private static final int MANY_CONNECTIONS = 64;

  void afterRestart(Nodes nodes, Contender contender, double peak) throws Exception {
    nodes.stop();
    nodes.start();
    Contender.Load load = contender.load(Query.COUPON, data.keys(Query.COUPON), FIRST_SECONDS);
    report.failed("new nodes, " + contender.name(), load.failures());
    report.ratio(
        "The first 4 s of load, " + contender.name(),
        "%,.0f/s",
        load.perSecond(),
        "peak",
        peak,
        true,
        0.33);
  }

  /** Each round starts with no shard in the system's cache, and is too short to read much back. */
  void fromDisk(Nodes nodes, Pgbench contender, int rounds) throws Exception {
    Report.Rounds one = new Report.Rounds();
    Report.Rounds many = new Report.Rounds();
    for (int round = 0; round < rounds; round++) {
      nodes.evictShards();
      one.add(contender.rate(Query.COUPON, data.keys(Query.COUPON), 1, 1));
      nodes.evictShards();
      many.add(contender.rate(Query.COUPON, data.keys(Query.COUPON), MANY_CONNECTIONS, 1));
    }
    report.ratio(
        "Shards not in memory, 64 connections, " + contender.name(),
        "%,.0f/s",
        many.median(),
        "one connection",
        one.median(),
        true,
        Double.NaN);
  }
}
