package dev.warmq.jobs.plan;

import dev.warmq.client.request.Hash;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One row of the input. It has either a request or an error.
 *
 * @param carried the columns that go to the results, as an {@code UnsafeRow} of the carried schema
 * @param request the hash of the request that answers the row
 * @param error why the row could not be rendered
 */
public record PlannedRow(byte[] carried, @Nullable Hash request, @Nullable String error)
    implements Serializable {}
