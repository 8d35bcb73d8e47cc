/**
 * Carries queries from a QNode to a DNode, over a few WebSocket connections that all queries share.
 */
@NullMarked
package io.splout.server.rpc.websocket;

import org.jspecify.annotations.NullMarked;
