package dev.warmq.jobs.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A lock for stores that have none: a file whose content its holder keeps changing.
 *
 * <p>No two clocks are compared. A newcomer watches the file: a change means a live holder, and
 * {@link #STALE_BEATS} without one a dead holder. The holder gives up sooner, after {@link
 * #LOST_BEATS} without a renewal. Each contender writes a file of its own and then lists them, so
 * of two that start together at least one sees the other, with no need for a conditional write.
 */
final class Lease extends RunLock {
  static final Duration BEAT = Duration.ofSeconds(2);

  private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
  private static final String FOLDER = OutputFolder.SCRATCH + "/leases";
  private static final int LOST_BEATS = 10;
  private static final int STALE_BEATS = 15;
  private static final int TRIES = 5;

  private final OutputFolder folder;
  private final long beatNanos;
  private final String name = UUID.randomUUID().toString();
  // Two threads, so that a renewal that hangs cannot keep the holder from noticing.
  private final ScheduledExecutorService timers =
      Executors.newScheduledThreadPool(2, Lease::daemon);
  private volatile long renewedAt;
  private boolean closed; // guarded by this

  private Lease(OutputFolder folder, Duration beat) {
    this.folder = folder;
    this.beatNanos = beat.toNanos();
  }

  static RunLock acquire(OutputFolder folder, Duration beat) {
    try {
      for (int tries = 0; tries < TRIES; tries++) {
        Lease lease = new Lease(folder, beat);
        if (lease.claim()) {
          return lease;
        }
        sleep(ThreadLocalRandom.current().nextLong(beat.toNanos()));
      }
      throw taken(folder);
    } catch (IOException e) {
      throw unwritable(folder, e);
    }
  }

  private boolean claim() throws IOException {
    waitOutOthers();
    beat();
    if (!leases().keySet().equals(Set.of(name))) {
      close();
      return false;
    }
    timers.scheduleWithFixedDelay(this::renew, beatNanos, beatNanos, NANOSECONDS);
    timers.scheduleWithFixedDelay(this::loseIfOverdue, beatNanos, beatNanos, NANOSECONDS);
    return true;
  }

  private void waitOutOthers() throws IOException {
    Map<String, String> watched = leases();
    if (watched.isEmpty()) {
      return;
    }
    LOG.warn(
        "Waiting up to {} s to see whether the run that holds {} is alive",
        NANOSECONDS.toSeconds(STALE_BEATS * beatNanos),
        folder.location(""));
    long start = System.nanoTime();
    boolean stale = false;
    while (!stale && !watched.isEmpty()) {
      sleep(beatNanos / 2);
      stale = System.nanoTime() - start > STALE_BEATS * beatNanos;
      Map<String, String> now = leases();
      if (!watched.entrySet().containsAll(now.entrySet())) {
        throw taken(folder);
      }
      watched = now;
    }
    for (String dead : watched.keySet()) {
      folder.deleteReplaced(path(dead));
    }
  }

  private Map<String, String> leases() throws IOException {
    Map<String, String> contents = new HashMap<>();
    for (String file : folder.names(FOLDER)) {
      // While a lease is renewed, only its draft may be listed.
      String lease = file.replaceFirst("^\\.(.+)\\.\\w+$", "$1");
      folder
          .readReplaced(path(lease))
          .ifPresent(bytes -> contents.put(lease, new String(bytes, UTF_8)));
    }
    return contents;
  }

  private void beat() throws IOException {
    long start = System.nanoTime();
    folder.write(path(name), Long.toString(start).getBytes(UTF_8));
    renewedAt = start;
  }

  private synchronized void renew() {
    if (closed) {
      return;
    }
    try {
      if (!folder.exists(path(name))) {
        lose();
      }
      requireHeld();
      beat();
    } catch (IOException | RuntimeException e) {
      LOG.debug("Could not renew the lease on {}", folder.location(""), e);
    }
  }

  private void loseIfOverdue() {
    if (System.nanoTime() - renewedAt > LOST_BEATS * beatNanos) {
      lose();
    }
  }

  @Override
  public void requireHeld() throws IOException {
    loseIfOverdue();
    super.requireHeld();
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    timers.shutdown();
    folder.deleteReplaced(path(name));
  }

  private static String path(String lease) {
    return FOLDER + "/" + lease;
  }

  private static void sleep(long nanos) throws InterruptedIOException {
    try {
      NANOSECONDS.sleep(nanos);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while waiting for the lease");
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "warmq-lease");
    thread.setDaemon(true);
    return thread;
  }
}
