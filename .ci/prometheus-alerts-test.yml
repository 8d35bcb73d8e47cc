# Each rule has one series that must raise its alert, and one that must not.
rule_files: [../conf/prometheus-alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="splout", instance="bad"}', values: 0+0x40}
      - {series: 'up{job="splout", instance="good"}', values: 1+0x40}
      - {series: 'up{job="other", instance="bad"}', values: 0+0x40}
      - {series: 'splout_qnode_shards_unavailable{instance="a", tablespace="bad"}', values: 1+0x40}
      - {series: 'splout_qnode_shards_unavailable{instance="b", tablespace="bad"}', values: 2+0x40}
      - {series: 'splout_qnode_shards_unavailable{instance="a", tablespace="good"}', values: 0+0x40}
      - {series: 'splout_qnode_shards_underreplicated{tablespace="bad"}', values: 3+0x40}
      - {series: 'splout_qnode_shards_underreplicated{tablespace="repairing"}', values: 0+0x20 3+0x19}
      - {series: 'splout_qnode_zookeeper_connected{instance="bad"}', values: 0+0x40}
      - {series: 'splout_qnode_zookeeper_connected{instance="good"}', values: 1+0x40}
      - {series: 'splout_qnode_query_seconds_count{tablespace="bad"}', values: 0+1000x40}
      - {series: 'splout_qnode_query_seconds_count{tablespace="good"}', values: 0+1000x40}
      - {series: 'splout_qnode_query_errors_total{tablespace="bad", code="overloaded"}', values: 0+30x40}
      - {series: 'splout_qnode_query_errors_total{tablespace="bad", code="unavailable"}', values: 0+30x40}
      - {series: 'splout_qnode_query_errors_total{tablespace="good", code="overloaded"}', values: 0+40x40}
      - {series: 'splout_qnode_query_errors_total{tablespace="good", code="sql_error"}', values: 0+500x40}
      - {series: 'splout_qnode_query_seconds_bucket{tablespace="bad", le="2.5"}', values: 0+980x40}
      - {series: 'splout_qnode_query_seconds_bucket{tablespace="bad", le="5.0"}', values: 0+1000x40}
      - {series: 'splout_qnode_query_seconds_bucket{tablespace="bad", le="+Inf"}', values: 0+1000x40}
      - {series: 'splout_qnode_query_seconds_bucket{tablespace="good", le="2.5"}', values: 0+995x40}
      - {series: 'splout_qnode_query_seconds_bucket{tablespace="good", le="5.0"}', values: 0+1000x40}
      - {series: 'splout_qnode_query_seconds_bucket{tablespace="good", le="+Inf"}', values: 0+1000x40}
      - {series: 'splout_qnode_queued_merges{instance="qnode"}', values: 4+0x40}
      - {series: 'splout_dnode_queued_queries{instance="dnode"}', values: 4+0x40}
      - {series: 'splout_dnode_queued_queries{instance="good"}', values: 0+0x35 9+0x4}
      - {series: 'splout_dnode_shard_bytes{instance="bad"}', values: 100+0x40}
      - {series: 'splout_dnode_free_bytes{instance="bad"}', values: 20+0x40}
      - {series: 'splout_dnode_shard_bytes{instance="good"}', values: 100+0x40}
      - {series: 'splout_dnode_free_bytes{instance="good"}', values: 30+0x40}
      - {series: 'process_files_max_files{job="splout", instance="bad"}', values: 1000+0x40}
      - {series: 'process_files_open_files{job="splout", instance="bad"}', values: 950+0x40}
      - {series: 'process_files_max_files{job="splout", instance="good"}', values: 1000+0x40}
      - {series: 'process_files_open_files{job="splout", instance="good"}', values: 850+0x40}
    promql_expr_test:
      - expr: count by (alertname, instance, tablespace) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="SploutNodeDown", instance="bad"}', value: 1}
          - {labels: '{alertname="SploutShardsUnavailable", tablespace="bad"}', value: 1}
          - {labels: '{alertname="SploutShardsUnderreplicated", tablespace="bad"}', value: 1}
          - {labels: '{alertname="SploutZooKeeperUnreachable", instance="bad"}', value: 1}
          - {labels: '{alertname="SploutQueriesFailing", tablespace="bad"}', value: 1}
          - {labels: '{alertname="SploutQueriesSlow", tablespace="bad"}', value: 1}
          - {labels: '{alertname="SploutQueriesWaiting", instance="qnode"}', value: 1}
          - {labels: '{alertname="SploutQueriesWaiting", instance="dnode"}', value: 1}
          - {labels: '{alertname="SploutDiskLow", instance="bad"}', value: 1}
          - {labels: '{alertname="SploutFileDescriptorsLow", instance="bad"}', value: 1}
    alert_rule_test:
      - alertname: SploutShardsUnavailable
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, tablespace: bad}
            exp_annotations: {summary: Some shards of bad cannot be queried. Run splout status.}
