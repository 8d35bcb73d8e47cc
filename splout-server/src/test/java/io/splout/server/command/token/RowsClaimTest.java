package io.splout.server.command.token;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.splout.manifest.Manifest;
import io.splout.schema.Schema;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RowsClaimTest {
  private static final List<Manifest.Table> SHOP =
      List.of(
          table("orders", "Customer_Id:long, region:string, paid:boolean, total:double"),
          table("notes", "customer_id:string, scan:bytes"),
          table("customers", "id:int, region:string"),
          table("products", "name:string"),
          table("scripted", "slot:int"));

  @Test
  void aColumnFindsItsTablesAndTheirTypes() {
    assertThat(claim("customer_id=007 customers.ID=7", "Products"))
        .isEqualTo(
            "{'customers':{'id':7},'notes':{'customer_id':'007'},'orders':{'Customer_Id':7},"
                + "'products':{}}");
    assertThat(claim("paid=yes total=1.5 total=2"))
        .isEqualTo("{'orders':{'paid':true,'total':[1.5,2.0]}}");
  }

  @Test
  void noTableShowsMoreThanTheConditionsSay() {
    assertThat(claim("customer_id=1 region=a=b"))
        .isEqualTo("{'orders':{'Customer_Id':1,'region':'a=b'}}");
    assertThat(claim("paid=0 region=n", "customers", "orders"))
        .isEqualTo("{'customers':{'region':'n'},'orders':{'paid':false,'region':'n'}}");
  }

  @Test
  void namedTablesNeedNoQNode() {
    List<String> where =
        List.of("t.a=42", "T.A=007", "t.a=9223372036854775808", "u.b=-1", "u.c=true");
    RowsClaim claim =
        RowsClaim.of(
            where,
            List.of("T", "v"),
            () -> {
              throw new AssertionError("It asked a QNode.");
            });
    assertThat(claim.describe())
        .containsExactly(
            "T: a in [42,\"007\",\"9223372036854775808\"]",
            "u: b = -1 and c = true",
            "v: every row");
  }

  @Test
  void mistakesAreNamed() {
    Map.of(
            "customer_id",
            "takes COLUMN=VALUE",
            "customer_id=",
            "takes COLUMN=VALUE",
            "custmer_id=1",
            "No table has the column 'custmer_id'. Did you mean",
            "customer_id=x",
            "'x' is not a value of orders.Customer_Id, whose type is long",
            "total=NaN",
            "is not a value",
            "slot=1",
            "cannot name the table scripted",
            "scan=00",
            "holds bytes",
            "id=1 name=a",
            "No table has all the columns id, name",
            "id=1 order.paid=1",
            "no table 'order'. Did you mean",
            "id=1 orders.id=1",
            "orders has no column 'id'")
        .forEach(
            (where, reason) -> assertThatThrownBy(() -> claim(where)).hasMessageContaining(reason));
  }

  private static String claim(String where, String... tables) {
    return RowsClaim.of(List.of(where.split(" ", -1)), List.of(tables), () -> SHOP)
        .json()
        .toString()
        .replace('"', '\'');
  }

  private static Manifest.Table table(String name, String schema) {
    return new Manifest.Table(
        name,
        Schema.parse(schema).columns(),
        true,
        List.of(),
        !name.equals("scripted"),
        List.of(),
        0);
  }
}
