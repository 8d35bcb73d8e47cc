package io.splout.dist.postgres;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Starts one server, and runs the checks of every client against it. */
@Tag("slow")
class PostgresClientsIT {
  private static ShopServer server;

  @BeforeAll
  static void serve(@TempDir Path folder) throws Exception {
    server = new ShopServer(folder);
    server.start();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  /** Each script checks values and types itself, and fails at the first that is wrong. */
  @ParameterizedTest
  @CsvSource({
    "check_psycopg.py, psycopg",
    "check_psycopg2.py, psycopg2",
    "check_asyncpg.py, asyncpg",
    "check_sqlalchemy.py, 'sqlalchemy, pandas, psycopg2'"
  })
  void python(String script, String modules) throws Exception {
    server.requirePython(modules);
    server.shell.run("/usr/bin/python3", ShopServer.SCRIPTS.resolve(script).toString()).succeeded();
  }

  @Test
  void nodePostgres() throws Exception {
    server.requireNodePostgres();
    Path script = ShopServer.SCRIPTS.resolve("check_node_postgres.js");
    server.shell.run("node", script.toString()).succeeded();
  }

  @Nested
  class Psql extends PsqlChecks {
    Psql() {
      super(server);
    }
  }

  @Nested
  class Jdbc extends JdbcChecks {
    Jdbc() {
      super(server);
    }
  }

  @Nested
  class Hibernate extends HibernateChecks {
    Hibernate() {
      super(server);
    }
  }

  @Nested
  class Manual extends ManualChecks {
    Manual() {
      super(server);
    }
  }
}
