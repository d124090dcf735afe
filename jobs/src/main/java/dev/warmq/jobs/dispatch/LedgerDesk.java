package dev.warmq.jobs.dispatch;

import dev.warmq.client.limit.Ledger;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.SparkContext;
import org.apache.spark.rpc.RpcCallContext;
import org.apache.spark.rpc.RpcEndpoint;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.rpc.RpcEnv;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.jspecify.annotations.Nullable;
import scala.PartialFunction;
import scala.runtime.AbstractPartialFunction;
import scala.runtime.BoxedUnit;

/**
 * Serves a ledger to tasks over Spark's own RPC, which needs no port or setting of ours, and takes
 * back what a task held when Spark reports that it died.
 */
final class LedgerDesk implements AutoCloseable {
  private static final Map<String, Ledger> IN_THIS_JVM = new ConcurrentHashMap<>();

  private final String name = "warmq-ledger-" + UUID.randomUUID();
  private final SparkContext spark;
  private final RpcEndpointRef endpoint;
  private final SparkListener undertaker;

  LedgerDesk(SparkContext spark, Ledger ledger) {
    this.spark = spark;
    RpcEnv rpc = spark.env().rpcEnv();
    endpoint = rpc.setupEndpoint(name, new Endpoint(rpc, ledger));
    undertaker =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd end) {
            ledger.leave(end.taskInfo().taskId());
          }
        };
    spark.addSparkListener(undertaker);
    IN_THIS_JVM.put(name, ledger);
  }

  static @Nullable Ledger inThisJvm(String name) {
    return IN_THIS_JVM.get(name);
  }

  String name() {
    return name;
  }

  /** Whether a task could still report here. One in this JVM outlives its context. */
  boolean isReachable() {
    return spark.isLocal() || !spark.isStopped();
  }

  @Override
  public void close() {
    IN_THIS_JVM.remove(name);
    spark.removeSparkListener(undertaker);
    if (!spark.isStopped()) {
      spark.env().rpcEnv().stop(endpoint);
    }
  }

  /** Messages are bytes, because Spark's RPC threads cannot see the classes of a user's jar. */
  private record Endpoint(RpcEnv rpcEnv, Ledger ledger) implements RpcEndpoint {
    @Override
    public PartialFunction<Object, BoxedUnit> receiveAndReply(RpcCallContext context) {
      return new AbstractPartialFunction<>() {
        @Override
        public boolean isDefinedAt(Object message) {
          return message instanceof byte[];
        }

        @Override
        public BoxedUnit apply(Object message) {
          LedgerCall<?> call = SerializationUtils.deserialize((byte[]) message);
          context.reply(SerializationUtils.serialize(call.applyTo(ledger)));
          return BoxedUnit.UNIT;
        }
      };
    }
  }
}
