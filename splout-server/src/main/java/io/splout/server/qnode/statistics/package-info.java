/** Shows operators what a QNode runs: each shape of query, its cost, and the slow queries. */
@NullMarked
package io.splout.server.qnode.statistics;

import org.jspecify.annotations.NullMarked;
