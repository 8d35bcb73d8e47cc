package io.splout.server.command;

import io.splout.cli.CommonOptions;
import io.splout.cli.QNodeOptions;
import io.splout.error.SploutException;
import io.splout.json.Json;
import io.splout.manifest.Manifest;
import io.splout.server.auth.CustomerTokens;
import io.splout.server.command.token.RowsClaim;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import io.splout.wire.TablespaceDetails;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code splout token} signs a customer's token, and says on standard error what it opens. */
@Command(
    name = "token",
    description = "Prints a token that sees only some rows. It is signed with auth.jwt.secret.",
    footer = "%nExample: splout token --tablespace shop --where customer_id=42 --table products",
    sortOptions = false)
public final class TokenCommand implements Callable<Integer> {
  private static final Pattern LIFETIME = Pattern.compile("([1-9]\\d{0,5})([smhd])");

  @Option(
      names = "--tablespace",
      paramLabel = "NAME",
      required = true,
      description = "The tablespace that the token may query.")
  private String tablespace;

  @Option(
      names = "--where",
      paramLabel = "[TABLE.]COLUMN=VALUE",
      description =
          "Gives the rows that have this value. Without a table, it asks a QNode for every table"
              + " that has the column. Repeat it for more values, columns or tables.")
  private List<String> conditions = new ArrayList<>();

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      description = "Gives a table too: all its rows, unless a --where applies to it.")
  private List<String> tables = new ArrayList<>();

  @Option(
      names = "--expires",
      paramLabel = "TIME",
      description = "How long the token lasts, such as 90s, 15m, 1h (the default) or 7d.")
  private String lifetime = "1h";

  @Option(
      names = "--sub",
      paramLabel = "NAME",
      description = "Names the holder. Tokens with one name count as one caller.")
  private @Nullable String subject;

  @Mixin private QNodeOptions qnodes;
  @Mixin private CommonOptions common;
  @Spec private CommandSpec spec;

  @Override
  public Integer call() {
    if (!tablespace.matches("[\\w-]+")) {
      throw SploutException.usage("'%s' is not a tablespace's name.".formatted(tablespace));
    }
    Settings settings = common.settings();
    CustomerTokens.requireSecret(settings);
    Duration lasts = lifetime();
    RowsClaim rows = RowsClaim.of(conditions, tables, () -> deployedTables(settings));
    Instant expires = Instant.now().plus(lasts).truncatedTo(ChronoUnit.SECONDS);
    Map<String, Object> claims = new LinkedHashMap<>();
    if (subject != null) {
      claims.put("sub", subject);
    }
    claims.put("exp", expires.getEpochSecond());
    claims.put("tablespace", tablespace);
    claims.put("rows", rows.json());
    String token = CustomerTokens.sign(Json.write(claims), settings);

    PrintWriter err = spec.commandLine().getErr();
    err.printf("Until %s, this token sees in %s:%n", expires, tablespace);
    rows.describe().forEach(line -> err.println("  " + line));
    spec.commandLine().getOut().println(token);
    return 0;
  }

  private Duration lifetime() {
    Matcher time = LIFETIME.matcher(lifetime);
    if (!time.matches()) {
      throw SploutException.usage(
          "--expires is '%s', but takes a time such as 90s, 15m, 1h or 7d.".formatted(lifetime));
    }
    ChronoUnit unit =
        switch (time.group(2)) {
          case "s" -> ChronoUnit.SECONDS;
          case "m" -> ChronoUnit.MINUTES;
          case "h" -> ChronoUnit.HOURS;
          default -> ChronoUnit.DAYS;
        };
    return Duration.of(Long.parseLong(time.group(1)), unit);
  }

  /** The admin token in the settings is sent only to the QNode that those settings describe. */
  private List<Manifest.Table> deployedTables(Settings settings) {
    String token = qnodes.token();
    if (token == null && !qnodes.given()) {
      token = settings.get(Keys.ADMIN_TOKEN).orElse(null);
    }
    return qnodes
        .client(settings, token)
        .get("/api/tablespace/" + tablespace + "/details", TablespaceDetails.class)
        .tables();
  }
}
