package dev.warmq.client.simulator;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * One line of a simulated provider's bill.
 *
 * @param id what the reply's request id ends in
 * @param fault what went wrong with the reply, if anything did
 */
public record Charge(String id, Prompt prompt, BigDecimal usd, @Nullable Fault fault) {}
