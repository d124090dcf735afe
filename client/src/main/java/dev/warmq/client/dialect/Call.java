package dev.warmq.client.dialect;

import dev.warmq.client.request.Mark;
import dev.warmq.client.request.Request;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request together with how to send it this time.
 *
 * @param marks breakpoints in the order of their segments, long-lived ones first
 * @param routingKey steers calls with one prefix to one machine
 */
public record Call(
    Request request, int maxOutputTokens, List<Mark> marks, @Nullable String routingKey) {}
