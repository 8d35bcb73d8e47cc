package io.splout.settings;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Every setting. {@code conf/splout.properties} explains each, and a test keeps the two alike. */
public final class Keys {
  /** Unset means {@code data} in the install folder: see {@link Settings#dataDir}. */
  public static final Setting<Optional<String>> DATA_DIR = Setting.optional("data.dir");

  // Addresses.
  public static final Setting<String> QNODE_HOST = Setting.text("qnode.host", "127.0.0.1");
  public static final Setting<Integer> QNODE_PORT = Setting.port("qnode.port", 4412);
  public static final Setting<String> DNODE_HOST = Setting.text("dnode.host", "127.0.0.1");
  public static final Setting<Integer> DNODE_PORT = Setting.port("dnode.port", 4422);
  public static final Setting<String> DNODE_ZONE = Setting.text("dnode.zone", "");
  public static final Setting<Optional<String>> QNODE_ADVERTISED_HOST =
      Setting.optional("qnode.advertised.host");
  public static final Setting<Optional<String>> DNODE_ADVERTISED_HOST =
      Setting.optional("dnode.advertised.host");

  // Access.
  public static final Setting<Optional<String>> ADMIN_TOKEN = Setting.optional("auth.admin.token");
  public static final Setting<List<String>> READ_TOKENS = Setting.list("auth.read.tokens");
  public static final Setting<Optional<String>> JWT_SECRET = Setting.optional("auth.jwt.secret");
  public static final Setting<Optional<String>> JWT_PUBLIC_KEY =
      Setting.optional("auth.jwt.public.key");
  public static final Setting<Integer> CUSTOMER_RATE = Setting.count("auth.customer.rate", 100, 1);
  public static final Setting<Integer> CUSTOMER_CONCURRENCY =
      Setting.count("auth.customer.concurrency", 32, 1);
  public static final Setting<Integer> CUSTOMER_CONNECTIONS =
      Setting.count("auth.customer.connections", 50, 1);
  public static final Setting<Optional<String>> CLUSTER_SECRET =
      Setting.optional("auth.cluster.secret");
  public static final Setting<Optional<String>> PREVIOUS_CLUSTER_SECRET =
      Setting.optional("auth.cluster.previous.secret");
  public static final Setting<List<String>> PUBLIC_TABLESPACES =
      Setting.list("auth.public.tablespaces");
  public static final Setting<List<String>> CORS_ORIGINS = Setting.list("qnode.cors.origins");
  public static final Setting<List<String>> ALLOWED_HOSTS = Setting.list("qnode.allowed.hosts");
  public static final Setting<Optional<String>> TLS_KEYSTORE = Setting.optional("tls.keystore");
  public static final Setting<String> TLS_KEYSTORE_PASSWORD =
      Setting.text("tls.keystore.password", "");
  public static final Setting<Optional<String>> TLS_TRUSTSTORE = Setting.optional("tls.truststore");
  public static final Setting<String> TLS_TRUSTSTORE_PASSWORD =
      Setting.text("tls.truststore.password", "");
  public static final Setting<Optional<String>> KERBEROS_PRINCIPAL =
      Setting.optional("kerberos.principal");
  public static final Setting<Optional<String>> KERBEROS_KEYTAB =
      Setting.optional("kerberos.keytab");

  // Logs.
  public static final Setting<Optional<String>> LOG_DIR = Setting.optional("log.dir");
  public static final Setting<Integer> SLOW_QUERY_MILLIS =
      Setting.count("dnode.slow.query.abs.limit", 2500, 0);

  // ZooKeeper.
  public static final Setting<Optional<String>> ZOOKEEPER_CONNECT =
      Setting.optional("zookeeper.connect");
  public static final Setting<Integer> ZOOKEEPER_EMBEDDED_PORT =
      Setting.port("zookeeper.embedded.port", 4432);
  public static final Setting<Integer> ZOOKEEPER_SESSION_MILLIS =
      Setting.count("zookeeper.session.timeout", 10_000, 1000);
  public static final Setting<ZooKeeperSasl> ZOOKEEPER_SASL =
      Setting.choice("zookeeper.sasl", ZooKeeperSasl.NONE);
  public static final Setting<String> ZOOKEEPER_KERBEROS_SERVICE =
      Setting.text("zookeeper.kerberos.service", "zookeeper");

  // Deploys.
  public static final Setting<Optional<String>> DNODE_DATA_FOLDER =
      Setting.optional("dnode.data.folder");
  public static final Setting<Integer> VERSIONS_PER_TABLESPACE =
      Setting.count("qnode.versions.per.tablespace", 10, 1);
  public static final Setting<Integer> DEPLOY_STALL_MILLIS =
      Setting.count("qnode.deploy.stall.timeout", 120_000, 1000);
  public static final Setting<Integer> DEPLOY_CHECK_MILLIS =
      Setting.count("qnode.deploy.check.timeout", 600_000, 1);
  public static final Setting<Integer> REPAIR_GRACE_MILLIS =
      Setting.count("qnode.repair.grace", 60_000, 0);
  public static final Setting<Integer> DELETE_DELAY_MILLIS =
      Setting.count("dnode.delete.delay", 10_000, 0);
  public static final Setting<Long> MIN_FREE_BYTES =
      Setting.number("dnode.min.free.bytes", 64L << 20, 0);
  public static final Setting<Long> SCRUB_BYTES_PER_SECOND =
      Setting.number("dnode.scrub.bytes.per.sec", 4L << 20, 0);
  public static final Setting<Integer> HEDGE_DELAY_MILLIS =
      Setting.count("qnode.hedge.delay", 50, 1);
  public static final Setting<Integer> HEDGE_PERCENT = Setting.count("qnode.hedge.percent", 10, 0);
  public static final Setting<Integer> DEPLOY_PARALLELISM =
      Setting.count("dnode.deploy.parallelism", 3, 1);
  public static final Setting<Long> FETCH_BYTES_PER_SECOND =
      Setting.number("fetcher.bytes.per.sec.throttle", -1, -1);

  // A QNode's capacity.
  public static final Setting<Integer> MAX_MERGES = Setting.count("qnode.max.merges", 4, 1);
  public static final Setting<Integer> MAX_QUEUED_MERGES =
      Setting.count("qnode.max.queued.merges", 64, 1);
  public static final Setting<Integer> MAX_POSTGRES_CONNECTIONS =
      Setting.count("qnode.max.postgres.connections", 2500, 1);

  // A DNode's capacity.
  /** How many slow queries run at once. Zero means one for each core. */
  public static final Setting<Integer> QUERY_THREADS = Setting.count("dnode.query.threads", 0, 0);

  public static final Setting<Integer> MAX_QUEUED_QUERIES =
      Setting.count("dnode.max.queued.queries", 1024, 1);
  public static final Setting<Integer> MAX_OPEN_CONNECTIONS =
      Setting.count("dnode.max.open.connections", 2000, 1);

  // Limits on a query.
  public static final Setting<Integer> MAX_RESULT_ROWS =
      Setting.count("dnode.max.results.per.query", 50_000, 1);
  public static final Setting<Integer> MAX_QUERY_MILLIS =
      Setting.count("dnode.max.query.time", 15_000, 1);

  public static final Setting<Integer> MAX_RESULT_BYTES =
      Setting.count("dnode.max.result.bytes", 32 << 20, 1024);
  public static final Setting<Integer> MAX_VALUE_BYTES =
      Setting.count("dnode.max.value.bytes", 16 << 20, 1024);
  public static final Setting<Integer> MAX_SQL_BYTES =
      Setting.count("qnode.max.sql.bytes", 256 << 10, 1024);
  public static final Setting<Integer> MAX_BODY_BYTES =
      Setting.count("qnode.max.body.bytes", 1 << 20, 1024);

  public static final Setting<Long> MAX_SQLITE_MEMORY_BYTES =
      Setting.number("dnode.max.sqlite.memory.bytes", 512L << 20, 16 << 20);
  public static final Setting<Long> MAX_TEMP_BYTES =
      Setting.number("dnode.max.temp.bytes", 1L << 30, 0);

  private Keys() {}

  /** The settings above, in order. */
  public static List<Setting<?>> all() {
    List<Setting<?>> all = new ArrayList<>();
    for (Field field : Keys.class.getFields()) {
      try {
        all.add((Setting<?>) field.get(null));
      } catch (IllegalAccessException e) {
        throw new LinkageError("A public field is not readable", e);
      }
    }
    return all;
  }
}
