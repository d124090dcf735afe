package dev.warmq.jobs.dispatch;

import dev.warmq.client.limit.Ledger;
import dev.warmq.client.limit.Permits;
import dev.warmq.client.limit.Stop;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;

/** Something that a task asks of the driver's ledger, and the type of the answer. */
sealed interface LedgerCall<T extends Serializable> extends Serializable {
  T applyTo(Ledger ledger);

  record Join(long task, int partition, Duration longestSilence) implements LedgerCall<Boolean> {
    @Override
    public Boolean applyTo(Ledger ledger) {
      ledger.dismissIfSilent(partition, longestSilence);
      return ledger.join(task, partition);
    }
  }

  record Acquire(long task, Permits.Ask ask) implements LedgerCall<Permits.Decision> {
    @Override
    public Permits.Decision applyTo(Ledger ledger) {
      return ledger.permits(task).acquire(ask);
    }
  }

  record Settle(long task, List<Permits.Settlement> settlements) implements LedgerCall<Boolean> {
    @Override
    public Boolean applyTo(Ledger ledger) {
      ledger.permits(task).settle(settlements);
      return true;
    }
  }

  record Halt(Stop why) implements LedgerCall<Boolean> {
    @Override
    public Boolean applyTo(Ledger ledger) {
      ledger.stop(why);
      return true;
    }
  }

  record Leave(long task) implements LedgerCall<Boolean> {
    @Override
    public Boolean applyTo(Ledger ledger) {
      ledger.leave(task);
      return true;
    }
  }
}
