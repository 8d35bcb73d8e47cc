package io.splout.dist.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.dist.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the examples in docs/postgresql.md as they are printed, but for the port. */
abstract class ManualChecks {
  private final ShopServer server;

  ManualChecks(ShopServer server) {
    this.server = server;
  }

  @Test
  void psql() throws Exception {
    server.requireProgram("psql");
    check("sh", "-c", example("psql"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"JDBC", "Hibernate"})
  void java(String heading) throws Exception {
    Path source = server.write("Example.java", example(heading));
    assertThat(
            ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", "" + source))
        .isZero();
    String java = System.getProperty("java.home") + "/bin/java";
    String classpath = server.folder + ":" + System.getProperty("java.class.path");
    check(java, "-XX:TieredStopAtLevel=1", "-cp", classpath, "Example");
  }

  @ParameterizedTest
  @CsvSource({
    "psycopg, psycopg",
    "psycopg2, psycopg2",
    "asyncpg, asyncpg",
    "SQLAlchemy and pandas, 'sqlalchemy, pandas, psycopg2'"
  })
  void python(String heading, String modules) throws Exception {
    server.requirePython(modules);
    check("/usr/bin/python3", "-c", example(heading));
  }

  @Test
  void nodePostgres() throws Exception {
    server.requireNodePostgres();
    String inFolder = "cd \"$1\" && node --input-type=module -e \"$2\"";
    check("sh", "-c", inFolder, "sh", ShopServer.SCRIPTS.toString(), example("node-postgres"));
  }

  private String example(String heading) throws Exception {
    String page = Files.readString(Shell.HOME.resolve("docs/postgresql.md"));
    Matcher block = Pattern.compile("(?s)### " + heading + "\n+```\\w+\n(.*?)```").matcher(page);
    assertThat(block.find()).as("an example under the heading %s", heading).isTrue();
    return block.group(1).replace("4412", Integer.toString(server.port()));
  }

  private void check(String program, String... arguments) throws Exception {
    assertThat(server.shell.run(program, arguments).succeeded())
        .containsSubsequence("Tea", "Juice", "Coffee")
        .doesNotContain("Soap");
  }
}
