package io.splout.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import com.fasterxml.jackson.databind.JsonNode;
import io.splout.cli.FileOptions;
import io.splout.client.SploutClient;
import io.splout.client.Trust;
import io.splout.error.SploutException;
import io.splout.json.Json;
import io.splout.server.Node;
import io.splout.server.Node.Role;
import io.splout.server.command.servefile.FirstQuery;
import io.splout.server.process.Folders;
import io.splout.server.process.LockedFolder;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/**
 * {@code splout serve} runs a QNode, a DNode and ZooKeeper in one process. Given a data file, it
 * also generates a tablespace from that file and deploys it.
 */
@Command(
    name = "serve",
    description = {
      "Runs a QNode, a DNode and ZooKeeper in one process.",
      "Given a file or a folder and its --key, it builds and deploys that first."
    },
    sortOptions = false,
    abbreviateSynopsis = true)
final class ServeCommand extends NodeCommand {
  private static final String REJECTS = "rejects.csv";

  @Parameters(
      paramLabel = "FILE_OR_FOLDER",
      arity = "0..1",
      description =
          "CSV, TSV, JSON Lines, Parquet, ORC, Avro, Delta Lake, Iceberg, SQLite or a JDBC URL.")
  private @Nullable String input;

  @Mixin private FileOptions file;

  ServeCommand() {
    super(Role.QNODE, Role.DNODE);
  }

  @Override
  int run(Settings settings) throws Exception {
    List<String> words = new ArrayList<>(file.words(spec.commandLine().getParseResult()));
    if (input == null) {
      if (!words.isEmpty()) {
        throw SploutException.usage("Name the file too: splout serve FILE --key COLUMN.");
      }
      Node node = start(settings);
      spec.commandLine()
          .getErr()
          .println(
              "PostgreSQL's clients connect to " + PsqlLine.url(node.qnodeUrl(), "TABLESPACE"));
      announce(node);
      return Foreground.awaitSignal();
    }
    words.addAll(List.of("--", input));
    return buildAndServe(words, AdminToken.ensuredIn(settings));
  }

  private int buildAndServe(List<String> words, Settings settings) throws Exception {
    try (LockedFolder folder = LockedFolder.open(settings.dataDir().resolve("served"), "data.dir");
        Subprocesses commands = subprocesses(settings)) {
      Path scratch = folder.path().resolve("scratch").toAbsolutePath();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(commands, scratch), "scratch"));
      Folders.delete(scratch);
      spec.commandLine()
          .getErr()
          .println(
              "Reading "
                  + (input != null && input.startsWith("jdbc:") ? "the database" : input)
                  + "...");
      serve(commands.run(command("describe", words)), settings, commands, scratch);
      return Foreground.awaitSignal();
    } catch (Subprocesses.FailedException e) {
      return e.exit();
    }
  }

  private void serve(String descriptor, Settings settings, Subprocesses commands, Path scratch)
      throws Exception {
    PrintWriter err = spec.commandLine().getErr();
    JsonNode json = Json.read(descriptor.getBytes(UTF_8), JsonNode.class, "The descriptor");
    if (file.key.isEmpty()) {
      // This is checked only after describe has run, so that the user has seen the columns to
      // choose from.
      throw SploutException.usage("Give --key COLUMN: the column that rows are looked up by.");
    }
    String name = json.path("name").asText();
    Path draft = Files.writeString(Files.createDirectories(scratch).resolve("t.json"), descriptor);
    Path out = scratch.resolve("out");
    err.println("Generating " + name + "...");
    try {
      commands.run(command("generate", List.of("-tf", draft.toString(), "-o", out.toString())));
    } catch (Subprocesses.FailedException e) {
      Path failed =
          Files.move(draft, scratch.resolveSibling(name + ".failed.json"), REPLACE_EXISTING);
      err.println(
          "Give a column another type with --type COLUMN=TYPE, or edit "
              + failed
              + " and give it to generate.");
      throw e;
    }
    Node node = start(settings);
    err.println("Deploying " + name + "...");
    commands.run(
        command(
            "deploy",
            List.of("-q", node.qnodeUrl(), "-root", out.toString(), "-ts", name, "--force")));
    Path saved = Files.move(draft, scratch.resolveSibling(name + ".json"), REPLACE_EXISTING);
    Path rejects = out.resolve(name).resolve(REJECTS);
    Path keptRejects = scratch.resolveSibling(name + "." + REJECTS);
    Files.deleteIfExists(keptRejects);
    if (Files.exists(rejects)) {
      err.println("The rows that were left out are in " + Files.move(rejects, keptRejects));
    }
    Folders.delete(scratch);
    String psql = PsqlLine.command(node.qnodeUrl(), name, needsToken(settings, name));
    String curl = curl(json, settings, node.qnodeUrl());
    announce(node);
    spec.commandLine()
        .getOut()
        .printf(
            "%nThe descriptor, for 'splout generate -tf', is saved as %s:%n%n%s%n"
                + "Serving %s until Ctrl-C. Try:%n%n  Console  %s/%n%n  %s%n%n  %s%n",
            saved, descriptor, name, node.qnodeUrl(), psql, curl);
  }

  private static String curl(JsonNode descriptor, Settings settings, String url) {
    SploutClient.Builder client = SploutClient.builder(url);
    if (Trust.isConfigured(settings)) {
      client.sslContext(Trust.context(settings));
    }
    String token = settings.get(Keys.ADMIN_TOKEN).orElse(null);
    String name = descriptor.path("name").asText();
    JsonNode table = descriptor.path("partitionedTables").path(0);
    List<String> key = table.path("partitionFields").valueStream().map(JsonNode::asText).toList();
    return new FirstQuery(client.token(token).build(), name, table.path("name").asText(), key)
        .curl(url, needsToken(settings, name));
  }

  private static boolean needsToken(Settings settings, String tablespace) {
    return settings.get(Keys.ADMIN_TOKEN).isPresent()
        && !settings.get(Keys.PUBLIC_TABLESPACES).contains(tablespace);
  }

  /** The commands' progress and errors go straight to the user, so a failure explains itself. */
  private Subprocesses subprocesses(Settings settings) {
    Map<String, String> environment = environment(settings);
    return new Subprocesses(
        settings.home(),
        common.verbose(),
        process -> process.redirectError(Redirect.INHERIT).environment().putAll(environment));
  }

  /** Adds the user's options for S3, which the launcher has turned into JVM properties. */
  private static List<String> command(String name, List<String> arguments) {
    List<String> words = new ArrayList<>(List.of(name));
    System.getProperties().stringPropertyNames().stream()
        .filter(key -> key.startsWith("fs.s3a."))
        .forEach(key -> words.add("-D" + key + "=" + System.getProperty(key)));
    words.addAll(arguments);
    return words;
  }

  /**
   * Passes this command's -D settings and the admin token to the child processes as environment
   * variables. Unlike arguments, those are hidden from the machine's other users.
   */
  private Map<String, String> environment(Settings settings) {
    Map<String, String> environment = new HashMap<>();
    Map<String, String> definitions = spec.findOption("-D").getValue();
    definitions.forEach(
        (key, value) ->
            environment.put("SPLOUT_" + key.toUpperCase(Locale.ROOT).replace('.', '_'), value));
    settings.get(Keys.ADMIN_TOKEN).ifPresent(token -> environment.put("SPLOUT_TOKEN", token));
    return environment;
  }

  private void cleanUp(Subprocesses commands, Path scratch) {
    commands.close();
    try {
      Folders.delete(scratch);
    } catch (IOException e) {
      spec.commandLine().getErr().println("Cannot delete " + scratch + ": " + e.getMessage());
    }
  }
}
