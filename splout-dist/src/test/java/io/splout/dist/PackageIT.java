package io.splout.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.splout.dist.Install.User;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The release tarball, as someone who has nothing else meets it. */
@Tag("slow")
class PackageIT {
  private static final Path JDK = Path.of(System.getProperty("java.home"));

  @TempDir static Path folder;
  private static Install install;

  @BeforeAll
  static void unpack() throws Exception {
    install = new Install(folder);
  }

  @Test
  void libHasJustTheJarsThatTheTwoSidesLoad() throws Exception {
    List<String> server = classpath("server");
    List<String> loaded = new ArrayList<>(server);
    loaded.addAll(classpath("hadoop"));
    loaded.add("pig-roaring-bitmap.jar");
    List<String> jars = files("lib").stream().filter(name -> name.endsWith(".jar")).toList();
    assertThat(jars).hasSameElementsAs(loaded);
    assertThat(jars).noneMatch(jar -> jar.matches("(junit|assertj|selenium|archunit|hive).*"));
    assertThat(jars.stream().map(jar -> jar.replaceFirst("-\\d+(\\.\\d+)*", "")))
        .doesNotHaveDuplicates();
    assertThat(server).noneMatch(jar -> jar.matches("(pig|jython|parquet|orc|avro|cascading).*"));

    String notices = Files.readString(install.home().resolve("THIRD-PARTY.txt"));
    assertThat(notices).contains("codemirror:5.").doesNotContain("${", "Unknown");
    assertThat(notices)
        .contains(
            "jython-standalone holds",
            "Eclipse Public License - v 2.0",
            "Mozilla Public License Version 2.0");
    assertThat(jars)
        .filteredOn(jar -> !jar.matches("splout-.*|pig-roaring-bitmap.jar"))
        .allSatisfy(jar -> assertThat(notices).contains(jar.replaceFirst("(-\\d.*)", ":")));
  }

  @Test
  void theExamplesAndDocsAreThoseInGit() throws Exception {
    try (Shell shell = new Shell(folder)) {
      assumeTrue(
          shell
                  .run("git", "-C", Shell.HOME.toString(), "ls-files", "--error-unmatch", "pom.xml")
                  .exit()
              == 0,
          "These sources are not a git checkout");
      for (String part : List.of("bin", "conf", "connectors", "docs", "tablespaces")) {
        String tracked =
            shell.run("git", "-C", Shell.HOME.resolve(part).toString(), "ls-files").succeeded();
        assertThat(files(part)).hasSameElementsAs(tracked.lines().toList());
      }
    }
    assertThat(files(""))
        .contains("README.md", "CHANGELOG.md", "LICENSE")
        .contains("splout-hadoop-" + Install.VERSION + "-hadoop.jar");
  }

  @Test
  void theDemoAndTheDaemonsRun() throws Exception {
    try (User user = install.new User(JDK)) {
      Path cache = user.work.resolve("cache");
      user.shell.export("XDG_CACHE_HOME", cache);
      assertThat(quietly(user, "splout", "demo", "--exit")).contains("Coupons for client 0");
      await()
          .atMost(Duration.ofMinutes(2))
          .ignoreExceptions()
          .untilAsserted(
              () ->
                  assertThat(files(cache.toString()))
                      .hasSize(3)
                      .allMatch(name -> name.endsWith(".jsa")));
      // The deploy now fails if its archive does not fit.
      user.shell.export("SPLOUT_JAVA_OPTS", "-Xshare:on");
      daemonsServe(user, "retail_example");
    }
  }

  @Test
  void pigJythonAndTheDaemonsRunOnJava25() throws Exception {
    try (User user = install.new User(jdk25())) {
      assertThat(quietly(user, "splout", "--version"))
          .startsWith("Splout " + Install.VERSION + ", on Java 25");
      assertThat(quietly(user, "splout", "demo", "geocoding", "--exit"))
          .containsPattern("ES +\\d+");
      daemonsServe(user, "geocoding");
    }
  }

  /** The demo hides its steps' output, so these run by hand. */
  @Test
  void jobsAreQuietOnJava25AndStayInTheUsersOwnScratchFolder() throws Exception {
    try (User user = install.new User(jdk25())) {
      Path tmp = Files.createDirectory(folder.resolve("my tmp"));
      user.shell.run("chmod", "777", tmp.toString()).succeeded();
      String scratch = "-Dhadoop.tmp.dir=" + tmp.resolve("job");
      Path words = install.home().resolve("tablespaces/top-words");
      String job = words.resolve("TopWords.java").toString();
      quietly(user, "splout", "job", scratch, job, words.resolve("posts.jsonl").toString(), "3");
      assertThat(tmp.resolve("job/mapred/staging")).isDirectory();

      Files.writeString(user.work.resolve("in"), "b\na\n");
      Files.writeString(
          user.work.resolve("loud.py"),
          "@outputSchema('word:chararray')\ndef loud(word): return word.upper()\n");
      String script =
          "REGISTER 'loud.py' USING jython AS py; a = LOAD 'in' AS (word:chararray);"
              + " b = FOREACH a GENERATE py.loud(word); c = ORDER b BY word; DUMP c;";
      scratch = "-Dhadoop.tmp.dir=" + tmp.resolve("pig");
      assertThat(quietly(user, "splout", "pig", scratch, "-e", script)).isEqualTo("(A)\n(B)\n");
      assertThat(tmp.resolve("pig/mapred/staging")).isDirectory();
    }
  }

  @Test
  void aParquetFileIsServedOnJava25() throws Exception {
    try (User user = install.new User(jdk25())) {
      EveryFormat.write(user.work);
      Files.copy(user.work.resolve("formats/parquet-ZSTD"), user.work.resolve("counts.parquet"));
      Shell.Running serve = user.start("splout", "serve", "counts.parquet", "--key", "count");
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> serve.out().matches("(?s).*curl .*\n") || !serve.process().isAlive());
      assertThat(serve.out()).as(serve.err()).contains("curl ");
      assertThat(serve.err()).doesNotContain("WARNING");
      String curl = serve.out().substring(serve.out().indexOf("curl "));
      assertThat(user.run("sh", "-c", curl).succeeded()).contains("[[10]]");
    }
  }

  @Test
  void whatCannotBeWrittenIsNamedWithItsSetting() throws Exception {
    try (User user = install.new User(JDK)) {
      refused(
          user.run("env", "-u", "SPLOUT_DATA_DIR", "splout", "demo", "--exit"),
          "Cannot write in " + install.home().resolve("data"),
          "Set data.dir");
      refused(
          user.run("env", "-u", "SPLOUT_LOG_DIR", "splout-service.sh", "qnode", "start"),
          "Cannot write in " + install.home().resolve("logs"),
          "Set SPLOUT_LOG_DIR");
      refused(user.run("splout", "connector", "add", "s3"), "needs Maven");
    }
  }

  @Test
  void aJavaThatWillNotDoIsRefused() throws Exception {
    try (User user = install.new User(JDK)) {
      refused(user.run("env", "-u", "JAVA_HOME", "splout", "status"), "Java was not found");
      refused(user.run("JAVA_HOME=" + user.work, "splout", "status"), "has no bin/java");

      String jlink = JDK.resolve("bin/jlink").toString();
      user.shell.run(jlink, "--add-modules", "java.base", "--output", "jre").succeeded();
      String jre = "JAVA_HOME=" + user.work.resolve("jre");
      refused(user.run(jre, "splout", "demo"), "The retail example needs a JDK");

      // No older Java is at hand, so a script gives its answer to -fullversion.
      for (String old : List.of("1.8.0_292-b10", "11.0.22+7")) {
        Files.writeString(
            user.work.resolve("jre/bin/java"),
            "#!/bin/sh\necho 'openjdk full version \"%s\"' >&2\n".formatted(old));
        refused(
            user.run(jre, "splout", "status"),
            "needs Java 17 or later",
            old.startsWith("11") ? "is Java 11." : "is Java 8.");
      }
    }
  }

  /** Deploys what the demo has generated. */
  private static void daemonsServe(User user, String tablespace) throws Exception {
    assertThat(quietly(user, "splout-service.sh", "qnode", "start")).startsWith("Ready");
    assertThat(quietly(user, "splout-service.sh", "dnode", "start")).startsWith("Ready");
    quietly(user, "splout", "deploy", "-root", "data/demo/work/out", "-ts", tablespace);
    assertThat(quietly(user, "splout", "status")).contains(tablespace);
    for (String role : List.of("qnode", "dnode")) {
      assertThat(user.work.resolve("logs/" + role + ".out")).content().doesNotContain("WARNING");
    }
  }

  /** The output of a command that succeeded with no warning from the JVM. */
  private static String quietly(User user, String... words) throws Exception {
    Shell.Result result = user.run(words);
    assertThat(result.succeeded() + result.err()).doesNotContain("WARNING: ", "[warning]");
    return result.out();
  }

  private static void refused(Shell.Result result, String... phrases) {
    assertThat(result.err()).startsWith("Error: ").contains(phrases).hasLineCount(1);
    assertThat(result.exit()).isEqualTo(1);
  }

  private static Path jdk25() throws IOException {
    String given = System.getenv("JAVA_25_HOME");
    if (given != null) {
      return Path.of(given);
    }
    Path jvms = Path.of("/usr/lib/jvm");
    if (Files.isDirectory(jvms)) {
      try (Stream<Path> homes = Files.list(jvms)) {
        for (Path home : homes.filter(h -> Files.exists(h.resolve("bin/javac"))).toList()) {
          Path release = home.resolve("release");
          if (Files.exists(release) && Files.readString(release).contains("JAVA_VERSION=\"25")) {
            return home;
          }
        }
      }
    }
    return abort("This test needs JDK 25, under /usr/lib/jvm or in JAVA_25_HOME");
  }

  private static List<String> classpath(String side) throws IOException {
    String list = Files.readString(install.home().resolve("lib/" + side + ".classpath"));
    String own = "splout-%s-%s.jar:".formatted(side, Install.VERSION);
    return List.of((own + list.strip().replace("lib/", "")).split(":"));
  }

  private static List<String> files(String part) throws IOException {
    Path root = install.home().resolve(part);
    try (Stream<Path> files = Files.walk(root)) {
      return files.filter(Files::isRegularFile).map(f -> root.relativize(f).toString()).toList();
    }
  }
}
