# Alert rules for warmq's meters. Scrape the driver or the Pushgateway with `honor_labels: true`.
groups:
  - name: warmq
    rules:
      - alert: WarmqCacheCold
        expr: |
          warmq_planned_cached_share{simulated="false"} - warmq_cached_share > 0.2
          and ignoring (outcome) warmq_calls_total{outcome="ok"} >= 200
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} caches far less than planned."

      - alert: WarmqOverPlan
        expr: |
          warmq_cost_usd_total{simulated="false"} > 1.5 * warmq_planned_cost_usd
          and warmq_cost_usd_total > 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job }} has spent over 1.5 times its planned bill."

      - alert: WarmqThrottled
        expr: |
          rate(warmq_throttles_total{simulated="false"}[5m])
          / sum without (outcome) (rate(warmq_calls_total[5m])) > 0.2
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} is throttled. Lower the limits in its provider file."

      - alert: WarmqJobAlert
        expr: warmq_alert{simulated="false"} == 1
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} raised {{ $labels.kind }}. See its report.html."

      - alert: WarmqRunStopped
        expr: warmq_run_stopped{simulated="false"} == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job }} stopped early. Running it again resumes it."

      - alert: WarmqRowsFailed
        expr: |
          warmq_rows{simulated="false", status="failed"}
          / ignoring (status) sum without (status) (warmq_rows) > 0.01
        labels: {severity: warning}
        annotations:
          summary: "Over 1% of the rows of {{ $labels.job }} failed."

      # For a nightly job that pushes. It also fires when a run was killed and nothing followed.
      - alert: WarmqRunOverdue
        expr: |
          time() - max by (job) (
            max_over_time(warmq_run_end_timestamp_seconds{simulated="false"}[7d])
          ) > 26 * 3600
        labels: {severity: warning}
        annotations:
          summary: "No run of {{ $labels.job }} has ended for 26 hours."
