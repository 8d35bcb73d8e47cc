/** Runs a tablespace's checks on its staged version, before a deploy switches to it. */
@NullMarked
package io.splout.server.qnode.check;

import org.jspecify.annotations.NullMarked;
