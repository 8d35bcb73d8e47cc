# Alert rules for Splout. Name this file under rule_files in Prometheus's configuration, and scrape
# /metrics on every QNode and DNode under job names that start with "splout".
groups:
  - name: splout
    rules:
      - alert: SploutNodeDown
        expr: up{job=~"splout.*"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer. Check that it runs, and read its log."

      - alert: SploutShardsUnavailable
        expr: max by (job, tablespace) (splout_qnode_shards_unavailable) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Some shards of {{ $labels.tablespace }} cannot be queried. Run splout status."

      - alert: SploutShardsUnderreplicated
        expr: max by (job, tablespace) (splout_qnode_shards_underreplicated) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Some shards of {{ $labels.tablespace }} lack copies. Run splout status."

      - alert: SploutZooKeeperUnreachable
        expr: splout_qnode_zookeeper_connected == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot reach ZooKeeper, so it cannot deploy or repair."

      # Callers' own mistakes, such as wrong SQL, do not count.
      - alert: SploutQueriesFailing
        expr: |
          sum by (job, tablespace) (
            rate(splout_qnode_query_errors_total{code=~"internal|unavailable|overloaded|query_timeout"}[5m]))
          / sum by (job, tablespace) (rate(splout_qnode_query_seconds_count[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Over 5% of the queries of {{ $labels.tablespace }} fail. Run splout status --queries."

      - alert: SploutQueriesSlow
        expr: |
          histogram_quantile(0.99,
            sum by (job, tablespace, le) (rate(splout_qnode_query_seconds_bucket[5m]))) > 2.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Over 1% of the queries of {{ $labels.tablespace }} take over 2.5 s. Run splout status --queries."

      - alert: SploutQueriesWaiting
        expr: splout_qnode_queued_merges > 0 or splout_dnode_queued_queries > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Queries keep waiting their turn on {{ $labels.instance }}. Add indexes or nodes."

      # A deploy writes a new version beside the versions that are kept.
      - alert: SploutDiskLow
        expr: splout_dnode_free_bytes < splout_dnode_shard_bytes / 4
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has little room for another version. Add disk or DNodes."

      - alert: SploutFileDescriptorsLow
        expr: process_files_open_files{job=~"splout.*"} > 0.9 * process_files_max_files
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has used 90% of its file descriptors. Raise its limit."
