package dev.warmq.client.limit;

/**
 * A token bucket with a short burst, since providers enforce their limits by the second. An amount
 * larger than the burst passes when the bucket is full, and leaves a debt.
 */
final class Bucket {
  private final double burstNanos;
  private double perNano = Double.POSITIVE_INFINITY;
  private double level;
  private long filledAt;
  private long fullAt;

  Bucket(double burstSeconds) {
    burstNanos = burstSeconds * 1e9;
  }

  boolean isLimited() {
    return perNano != Double.POSITIVE_INFINITY;
  }

  double perMinute() {
    return perNano * 60e9;
  }

  void setRate(double perMinute, long now) {
    boolean wasLimited = isLimited();
    fill(now);
    perNano = perMinute / 60e9;
    level = wasLimited ? Math.min(level, size()) : size();
  }

  long waitNanos(double amount, long now) {
    if (!isLimited()) {
      return 0;
    }
    fill(now);
    return (long) Math.ceil(Math.max(0, Math.min(amount, size()) - level) / perNano - 1);
  }

  void take(double amount, long now) {
    if (isLimited()) {
      fill(now);
      fullAt = waitNanos(size(), now) <= 0 ? now : fullAt;
      level -= amount;
    }
  }

  /**
   * Corrects what was taken at an earlier time. If the bucket has been full since, the provider's
   * overflowed, and what we took too much is gone.
   */
  void correct(double more, long takenAt, long now) {
    if (isLimited() && (more > 0 || fullAt <= takenAt)) {
      fill(now);
      level = Math.min(size(), level - more);
    }
  }

  private void fill(long now) {
    if (isLimited()) {
      level = Math.min(size(), level + (now - filledAt) * perNano);
    }
    filledAt = now;
  }

  private double size() {
    return perNano * burstNanos;
  }
}
