/**
 * Makes a request with an idempotency key take effect once. {@code IdempotentRequests} looks the
 * key up, and gives the write a {@code ReceiptIssuer}, whose receipt is committed with it.
 *
 * <p>The look-up blocks the caller's thread, and the receipt is made on the thread that writes. It
 * may call {@code model}, {@code threads} and the store.
 */
@NullMarked
package dev.hatchery.server.host.idempotency;

import org.jspecify.annotations.NullMarked;
