package dev.hatchery.server.store;

import java.util.List;

/**
 * One world's share of a commit.
 *
 * @param seq where the log ends afterwards
 * @param receipts each replaces any earlier one with its id
 */
@SuppressWarnings("ArrayRecordComponent") // Carried, never compared.
public record Append(
    Lease lease, long seq, byte[] status, List<LogSegment> segments, List<Receipt> receipts) {}
