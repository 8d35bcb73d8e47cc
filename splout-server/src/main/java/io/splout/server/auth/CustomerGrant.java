package io.splout.server.auth;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What a customer's token lets its holder see.
 *
 * @param rows for each table that the holder may see, the values that some of its columns must
 *     have. A row must have one of the listed values in each of those columns. Names are spelt as
 *     in the token. A value is a {@link Long}, a {@link Double}, a {@link String} or a {@link
 *     Boolean}, and never null.
 */
public record CustomerGrant(
    String tablespace, Instant expires, Map<String, Map<String, List<Object>>> rows) {}
