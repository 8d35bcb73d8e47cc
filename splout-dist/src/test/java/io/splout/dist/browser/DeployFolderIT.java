package io.splout.dist.browser;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.dist.DeployForm;
import io.splout.dist.Shell;
import io.splout.testing.SampleTablespace;
import io.splout.wire.DeployRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** What the deploy form answers to the folders that an operator may give it. */
class DeployFolderIT extends BrowserTest {
  private Server server;

  @BeforeAll
  void startServer() throws Exception {
    server = serve();
  }

  @Test
  void theOutputFolderOfGenerateGetsItsTablespacesSuggested() throws Exception {
    allowConsoleError("status of 400");
    Path out = folder.resolve("out");
    SampleTablespace.write(out.resolve("shop"), 1, "shop");
    SampleTablespace.write(out.resolve("depot"), 1, "depot");
    assertThat(submit("shop", out))
        .contains(out + "/depot or " + out + "/shop")
        .doesNotContain("data_uri", "/store");
    screenshot("deploy-suggestions");
    assertThat(submit("shop", out.resolve("typo")))
        .contains("finds no tablespace at " + out + "/typo.");
  }

  @Test
  void aTablespaceMayBeNamedStore() throws Exception {
    Path store = folder.resolve("named/store");
    SampleTablespace.write(store, 1, "jam");
    SampleTablespace.write(store.resolveSibling("shop"), 1, "shop");
    allowConsoleError("status of 400");
    assertThat(submit("shop", store.getParent())).contains("holds several");
    submit("store", store);
    await().ignoreExceptions().untilAsserted(() -> server.qnode().assertServes("store", "jam"));
  }

  @Test
  void aFileSystemOutOfReachIsExplainedWithoutJava() {
    allowConsoleError("status of 400");
    assertThat(submit("shop", "hdfs://127.0.0.1:" + Shell.freePort() + "/shop"))
        .contains("its file system does not answer")
        .doesNotContain("Exception", "/store");
    assertThat(submit("shop", "hfds://127.0.0.1/shop")).contains("file system is not known");
  }

  @Test
  void aDamagedFileOfTheRightSizeIsNotBlamedOnItsSize() throws Exception {
    Path damaged = folder.resolve("damaged");
    SampleTablespace.write(damaged, 1, "jam");
    byte[] bytes = Files.readAllBytes(damaged.resolve("store/0.db"));
    bytes[bytes.length - 1] ^= 1;
    Files.write(damaged.resolve("store/0.db"), bytes);
    submit("damaged", damaged);
    awaitText("main", "does not match its checksum. It is damaged");
  }

  @Test
  void aVersionThatLosesAColumnNeedsAConfirmation() throws Exception {
    allowConsoleError("status of 409");
    String live = SampleTablespace.write(folder.resolve("wide"), 1, "wide");
    Path manifest = folder.resolve("wide/manifest.json");
    String wider = "\"columns\":[{\"name\":\"<b>price</b>\",\"type\":\"long\"},";
    Files.writeString(manifest, Files.readString(manifest).replace("\"columns\":[", wider));
    server.qnode().deploy(DeployRequest.of("narrowed", live, 1));
    SampleTablespace.write(folder.resolve("narrow"), 1, "narrow");

    open("/#/deploys?tablespace=narrowed");
    find("[name=folder]").sendKeys(folder.resolve("narrow").toString(), Keys.ENTER);
    awaitText("dialog", "narrowed: the column items.<b>price</b> is gone.");
    screenshot("deploy-refused");
    awaitText("dialog button", "Go back").click();
    awaitText(".outcome", "Nothing was deployed");
    server.qnode().assertServes("narrowed", "wide");

    find("[name=folder]").sendKeys(Keys.ENTER);
    awaitText("dialog button", "Deploy anyway").click();
    awaitText("#ended .deploy li", "is gone (forced).");
    server.qnode().assertServes("narrowed", "narrow");
  }

  private String submit(String tablespace, Object path) {
    return DeployForm.submit(browser, server.url(), tablespace, path.toString());
  }
}
