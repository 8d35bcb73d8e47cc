package io.splout.server.qnode.statistics;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.core.Appender;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.json.Json;
import io.splout.server.process.RotatingFile;
import io.splout.server.sql.syntax.Parameters;
import io.splout.wire.SlowQuery;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records each slow query as one line of JSON in a file of its own, and remembers the latest ones
 * for the API. This is the only log that holds SQL.
 */
public final class SlowQueryLog implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SlowQueryLog.class);
  private static final int REMEMBERED = 50;
  private static final int MAX_ITEMS = 100;

  /** JSON allows these unescaped, but they can end a line for some readers or steer a terminal. */
  private static final Pattern CONTROL =
      Pattern.compile("[\\x{7f}-\\x{9f}\\x{2028}-\\x{202e}\\x{2066}-\\x{2069}]");

  private final long slowNanos;
  private final Supplier<Path> path;
  private final Deque<SlowQuery> latest = new ArrayDeque<>();
  private @Nullable Appender<ILoggingEvent> file;
  private boolean mayOpen = true;

  /**
   * @param path is asked at the first slow query, so that a QNode can start with no writable folder
   */
  public SlowQueryLog(int slowMillis, Supplier<Path> path) {
    slowNanos = TimeUnit.MILLISECONDS.toNanos(slowMillis);
    this.path = path;
  }

  void addIfSlow(FinishedQuery query) {
    if (query.nanos() >= slowNanos) {
      SlowQuery entry = entry(query);
      String json = new String(Json.write(entry), UTF_8);
      add(
          entry,
          CONTROL
              .matcher(json)
              .replaceAll(found -> "\\\\u" + HexFormat.of().toHexDigits(found.group().charAt(0))));
    }
  }

  private static SlowQuery entry(FinishedQuery query) {
    FinishedQuery.Request request = query.request();
    ErrorCode error = query.error();
    return new SlowQuery(
        Instant.now().toString(),
        TimeUnit.NANOSECONDS.toMillis(query.nanos()),
        "%.200s".formatted(request.tablespace()),
        "%.300s".formatted(request.caller().name()),
        request.protocol().wireName(),
        "%.10000s".formatted(request.sql()),
        texts(request.parameters()),
        query.route(),
        error == null ? query.version() : null,
        query.shards().stream().limit(MAX_ITEMS).toList(),
        query.rows(),
        error == null ? null : error.wireName());
  }

  private static List<String> texts(Parameters parameters) {
    List<String> texts = new ArrayList<>();
    for (int i = 0; i < Math.min(MAX_ITEMS, parameters.values().size()); i++) {
      Object value = parameters.values().get(i);
      String name = parameters.names().isEmpty() ? "" : parameters.names().get(i) + "=";
      texts.add(
          "%.100s%.200s".formatted(name, value instanceof byte[] b ? b.length + " bytes" : value));
    }
    return texts;
  }

  private synchronized void add(SlowQuery entry, String json) {
    latest.addFirst(entry);
    if (latest.size() > REMEMBERED) {
      latest.removeLast();
    }
    if (mayOpen) {
      mayOpen = false;
      try {
        file = RotatingFile.open(path.get(), "%msg%n");
      } catch (SploutException e) {
        LOG.warn("Slow queries are kept only in memory. {}", e.getMessage());
      }
    }
    if (file != null) {
      LoggingEvent line = new LoggingEvent();
      line.setMessage(json);
      line.setMDCPropertyMap(Map.of());
      file.doAppend(line);
    }
  }

  /** Returns those of the latest entries that are of one tablespace, the newest first. */
  synchronized List<SlowQuery> latest(String tablespace) {
    return latest.stream().filter(entry -> entry.tablespace().equals(tablespace)).toList();
  }

  @Override
  public synchronized void close() {
    mayOpen = false;
    if (file != null) {
      file.stop();
      file = null;
    }
  }
}
