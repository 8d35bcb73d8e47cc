package io.splout.server.cluster.zookeeper;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.splout.error.SploutException;
import io.splout.json.Json;
import io.splout.server.cluster.Catalog;
import io.splout.server.cluster.Contents;
import io.splout.server.cluster.Placement;
import io.splout.server.cluster.Version;
import java.io.IOException;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Converts the catalog to and from one small znode. The catalog's large parts, which are each
 * version's contents and placement, are written first as {@link Blobs}, and the znode holds only
 * their names.
 */
final class CatalogCodec {
  private static final int FORMAT_VERSION = 2;

  /** Format 1 has the same shape, but no table in it has a file of its own. */
  private static final int OLDEST_FORMAT_VERSION = 1;

  private static final String BLOBS = "blobs";

  /**
   * A catalog together with what ZooKeeper stores beside it.
   *
   * @param writes the ids of the latest writes. A writer that lost its connection looks for its own
   *     id here to learn whether its write arrived.
   * @param blobs the catalog's large parts, by blob name
   * @param olderFormat whether an earlier release wrote it
   */
  record Stored(
      Catalog catalog, List<String> writes, Map<String, Object> blobs, boolean olderFormat) {}

  record Encoded(byte[] znode, Stored stored) {}

  /**
   * The JSON in the znode. It lists the blobs' names apart from the catalog, so that a reader can
   * load the blobs before it decodes the catalog.
   */
  private record Document(
      int formatVersion,
      List<String> writes,
      List<Contents> contents,
      List<Placement> placements,
      Catalog catalog) {}

  private final Blobs blobs;
  private final ObjectMapper mapper;

  CatalogCodec(Blobs blobs) {
    this.blobs = blobs;
    SimpleModule byName = new SimpleModule();
    addByName(byName, Contents.class);
    addByName(byName, Placement.class);
    mapper = Json.MAPPER.copy().registerModule(byName);
  }

  /** Encodes the catalog, and writes a blob for each large part that is not in {@code existing}. */
  Encoded encode(Catalog catalog, List<String> writes, Map<String, Object> existing)
      throws Exception {
    IdentityHashMap<Object, String> names = new IdentityHashMap<>();
    existing.forEach((name, value) -> names.put(value, name));
    Map<String, Object> used = new HashMap<>();
    for (Version version : catalog.versions().toList()) {
      for (Object part : List.of(version.contents(), version.placement())) {
        if (!names.containsKey(part)) {
          names.put(part, blobs.write(part));
        }
        used.put(names.get(part), part);
      }
    }
    Document document =
        new Document(
            FORMAT_VERSION,
            writes,
            catalog.versions().map(Version::contents).toList(),
            catalog.versions().map(Version::placement).toList(),
            catalog);
    byte[] json = mapper.writer().withAttribute(BLOBS, names).writeValueAsBytes(document);
    return new Encoded(ZNodeCompression.pack(json), new Stored(catalog, writes, used, false));
  }

  /** Decodes the znode, and reads from ZooKeeper each blob that is not in {@code cached}. */
  Stored decode(byte[] znode, Map<String, Object> cached) throws Exception {
    JsonNode tree = mapper.readTree(ZNodeCompression.unpack(znode));
    int format = tree.path("formatVersion").asInt();
    if (format < OLDEST_FORMAT_VERSION || format > FORMAT_VERSION) {
      throw SploutException.badInput(
          "The state in ZooKeeper has format version %d, and this release reads %d to %d. Upgrade this node."
              .formatted(format, OLDEST_FORMAT_VERSION, FORMAT_VERSION));
    }
    Map<String, Object> used = new HashMap<>();
    for (JsonNode name : tree.path("contents")) {
      load(name.asText(), Contents.class, cached, used);
    }
    for (JsonNode name : tree.path("placements")) {
      load(name.asText(), Placement.class, cached, used);
    }
    Document document = mapper.readerFor(Document.class).withAttribute(BLOBS, used).readValue(tree);
    return new Stored(document.catalog(), document.writes(), used, format < FORMAT_VERSION);
  }

  private void load(
      String name, Class<?> type, Map<String, Object> cached, Map<String, Object> used)
      throws Exception {
    Object value = cached.get(name);
    used.put(name, value == null ? blobs.read(name, type) : value);
  }

  private static <T> void addByName(SimpleModule module, Class<T> type) {
    module.addSerializer(
        type,
        new JsonSerializer<T>() {
          @Override
          public void serialize(T value, JsonGenerator json, SerializerProvider context)
              throws IOException {
            json.writeString((String) ((Map<?, ?>) context.getAttribute(BLOBS)).get(value));
          }
        });
    module.addDeserializer(
        type,
        new JsonDeserializer<T>() {
          @Override
          public T deserialize(JsonParser json, DeserializationContext context) throws IOException {
            Map<?, ?> loaded = (Map<?, ?>) context.getAttribute(BLOBS);
            return type.cast(Objects.requireNonNull(loaded.get(json.getText())));
          }
        });
  }
}
