package dev.warmq.jobs.dispatch;

import dev.warmq.client.limit.Ledger;
import dev.warmq.client.limit.Permits;
import dev.warmq.client.limit.Stop;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.SparkEnv;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.util.RpcUtils;
import org.jspecify.annotations.Nullable;
import scala.reflect.ClassTag;

/** A task's line to the {@link LedgerDesk}. Closing it gives back all that the task holds. */
final class LedgerLink implements Permits, AutoCloseable {
  private static final ClassTag<byte[]> BYTES = ClassTag.apply(byte[].class);

  private final long task;
  private final @Nullable Ledger local;
  private final @Nullable RpcEndpointRef remote;
  private @Nullable Exception cut;

  LedgerLink(String desk, long task) {
    this.task = task;
    local = LedgerDesk.inThisJvm(desk);
    SparkEnv env = SparkEnv.get();
    remote = local == null ? RpcUtils.makeDriverRef(desk, env.conf(), env.rpcEnv()) : null;
  }

  boolean join(int partition, Duration longestSilence) {
    return ask(new LedgerCall.Join(task, partition, longestSilence));
  }

  @Override
  public Decision acquire(Ask ask) {
    return ask(new LedgerCall.Acquire(task, ask));
  }

  @Override
  public void settle(List<Settlement> settlements) {
    ask(new LedgerCall.Settle(task, settlements));
  }

  @Override
  public void stop(Stop why) {
    ask(new LedgerCall.Halt(why));
  }

  @Override
  public void close() {
    ask(new LedgerCall.Leave(task));
  }

  private <T extends Serializable> T ask(LedgerCall<T> call) {
    if (local != null) {
      return call.applyTo(local);
    }
    if (cut == null) {
      try {
        byte[] message = SerializationUtils.serialize(call);
        return SerializationUtils.deserialize(
            Objects.requireNonNull(remote).askSync(message, BYTES));
      } catch (Exception e) {
        // Spark throws checked exceptions that it does not declare. Asking again could take
        // minutes each time, while answers wait to be logged.
        cut = e;
      }
    }
    throw new IllegalStateException("The driver's ledger cannot be reached: " + cut, cut);
  }
}
