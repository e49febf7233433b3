package dev.hatchery.client;

import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** What {@link Hatchery.Builder} collects. */
record Settings(
    List<Address> addresses,
    Supplier<String> token,
    Duration timeout,
    Duration retryFor,
    @Nullable SSLContext tls) {}
