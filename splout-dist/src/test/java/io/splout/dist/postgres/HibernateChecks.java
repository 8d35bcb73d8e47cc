package io.splout.dist.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.jpa.HibernatePersistenceConfiguration;
import org.hibernate.tool.schema.Action;
import org.hibernate.type.SqlTypes;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Hibernate, which first validates its entities against the catalog. */
abstract class HibernateChecks {
  @Entity(name = "Client")
  @Table(name = "clients")
  static class Client {
    @Id
    @Column(name = "client")
    long id;

    @Nullable String name;
  }

  @Entity(name = "Purchase")
  @Table(name = "orders")
  static class Purchase {
    @Id long id;

    @ManyToOne
    @JoinColumn(name = "client")
    @Nullable Client client;

    @Nullable String item;
    @Nullable Double price;
    @Nullable Boolean paid;
    byte @Nullable [] photo;
    @Nullable LocalDate day;
    @Nullable LocalDateTime packed;
    @Nullable Instant sent;

    @JdbcTypeCode(SqlTypes.JSON)
    @Nullable Map<String, Object> extra;
  }

  private final ShopServer server;

  HibernateChecks(ShopServer server) {
    this.server = server;
  }

  @Test
  void readsEntities() {
    try (SessionFactory factory =
        new HibernatePersistenceConfiguration("shop")
            .jdbcUrl(server.jdbcUrl())
            .jdbcCredentials("app", ShopServer.TOKEN)
            .schemaToolingAction(Action.VALIDATE)
            .managedClasses(Client.class, Purchase.class)
            .createEntityManagerFactory()) {
      factory.inTransaction(HibernateChecks::findById);
      factory.inTransaction(HibernateChecks::query);
    }
  }

  private static void findById(Session session) {
    assertThat(session.find(Purchase.class, 9_007_199_254_740_993L))
        .extracting(
            "client.name", "item", "price", "paid", "photo", "day", "packed", "sent", "extra")
        .containsExactly(
            "Ada",
            "Café 'crème' 😀",
            12.5,
            true,
            new byte[] {0, -1, 16},
            LocalDate.parse("2026-01-31"),
            LocalDateTime.parse("2026-01-31T09:30:00.5"),
            Instant.parse("2026-01-31T08:30:00.123456Z"),
            Map.of("tags", List.of("a", 1)));
    assertThat(session.find(Purchase.class, 0L)).hasAllNullFieldsOrPropertiesExcept("id", "client");
    assertThat(session.findMultiple(Client.class, List.of(101L, 7L)))
        .extracting("name")
        .containsExactly("Grace", "Ada");
  }

  private static void query(Session session) {
    List<Purchase> page =
        session
            .createQuery(
                "from Purchase p where p.client.name like :name and p.sent > :since order by p.id",
                Purchase.class)
            .setParameter("name", "G%")
            .setParameter("since", Instant.parse("2026-02-01T00:00:00Z"))
            .setFirstResult(1)
            .setMaxResults(3)
            .getResultList();
    assertThat(page).extracting("id").containsExactly(31L, 61L, 91L);
    String count = "select count(p) from Purchase p where month(p.day) = 2";
    assertThat(session.createQuery(count, Long.class).getSingleResult()).isEqualTo(300);
  }
}
