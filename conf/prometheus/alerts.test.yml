# promtool test rules alerts.test.yml
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - series: warmq_planned_cached_share{job="bad", simulated="false"}
        values: 0.9x20
      - series: warmq_cached_share{job="bad", simulated="false"}
        values: 0.5x20
      - series: warmq_calls_total{job="bad", simulated="false", outcome="ok"}
        values: 500x20
      - series: warmq_planned_cached_share{job="good", simulated="false"}
        values: 0.9x20
      - series: warmq_cached_share{job="good", simulated="false"}
        values: 0.85x20
      - series: warmq_calls_total{job="good", simulated="false", outcome="ok"}
        values: 500x20
      - series: warmq_planned_cached_share{job="tiny", simulated="false"}
        values: 0.9x20
      - series: warmq_cached_share{job="tiny", simulated="false"}
        values: 0.1x20
      - series: warmq_calls_total{job="tiny", simulated="false", outcome="ok"}
        values: 50x20
    alert_rule_test:
      - {alertname: WarmqCacheCold, eval_time: 5m, exp_alerts: []}
      - alertname: WarmqCacheCold
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: bad, simulated: "false", severity: warning}
            exp_annotations: {summary: "bad caches far less than planned."}

  - interval: 1m
    input_series:
      - series: warmq_cost_usd_total{job="bad", simulated="false"}
        values: 0+1x20
      - series: warmq_planned_cost_usd{job="bad", simulated="false"}
        values: 10x20
    alert_rule_test:
      - {alertname: WarmqOverPlan, eval_time: 15m, exp_alerts: []}
      - alertname: WarmqOverPlan
        eval_time: 16m
        exp_alerts:
          - exp_labels: {job: bad, simulated: "false", severity: critical}
            exp_annotations: {summary: "bad has spent over 1.5 times its planned bill."}

  - interval: 1m
    input_series:
      - series: warmq_throttles_total{job="bad", simulated="false"}
        values: 0+50x20
      - series: warmq_calls_total{job="bad", simulated="false", outcome="throttled"}
        values: 0+50x20
      - series: warmq_calls_total{job="bad", simulated="false", outcome="ok"}
        values: 0+100x20
      - series: warmq_throttles_total{job="good", simulated="false"}
        values: 0+5x20
      - series: warmq_calls_total{job="good", simulated="false", outcome="throttled"}
        values: 0+5x20
      - series: warmq_calls_total{job="good", simulated="false", outcome="ok"}
        values: 0+100x20
    alert_rule_test:
      - {alertname: WarmqThrottled, eval_time: 5m, exp_alerts: []}
      - alertname: WarmqThrottled
        eval_time: 18m
        exp_alerts:
          - exp_labels: {job: bad, simulated: "false", severity: warning}
            exp_annotations: {summary: "bad is throttled. Lower the limits in its provider file."}

  - interval: 1m
    input_series:
      - series: warmq_alert{job="bad", simulated="false", kind="tail"}
        values: 0 1
      - series: warmq_alert{job="trial", simulated="true", kind="tail"}
        values: 1 1
    alert_rule_test:
      - {alertname: WarmqJobAlert, eval_time: 0m, exp_alerts: []}
      - alertname: WarmqJobAlert
        eval_time: 1m
        exp_alerts:
          - exp_labels: {job: bad, simulated: "false", kind: tail, severity: warning}
            exp_annotations: {summary: "bad raised tail. See its report.html."}

  - interval: 1m
    input_series:
      - series: warmq_run_stopped{job="bad", simulated="false"}
        values: 0 1
    alert_rule_test:
      - {alertname: WarmqRunStopped, eval_time: 0m, exp_alerts: []}
      - alertname: WarmqRunStopped
        eval_time: 1m
        exp_alerts:
          - exp_labels: {job: bad, simulated: "false", severity: critical}
            exp_annotations: {summary: "bad stopped early. Running it again resumes it."}

  - interval: 1m
    input_series:
      - series: warmq_rows{job="bad", simulated="false", status="failed"}
        values: 5 20
      - series: warmq_rows{job="bad", simulated="false", status="ok"}
        values: 995 980
    alert_rule_test:
      - {alertname: WarmqRowsFailed, eval_time: 0m, exp_alerts: []}
      - alertname: WarmqRowsFailed
        eval_time: 1m
        exp_alerts:
          - exp_labels: {job: bad, simulated: "false", severity: warning}
            exp_annotations: {summary: "Over 1% of the rows of bad failed."}

  - interval: 1m
    input_series:
      - series: warmq_run_end_timestamp_seconds{job="bad", simulated="false"}
        values: "60"
    alert_rule_test:
      - {alertname: WarmqRunOverdue, eval_time: 25h, exp_alerts: []}
      - alertname: WarmqRunOverdue
        eval_time: 27h
        exp_alerts:
          - exp_labels: {job: bad, severity: warning}
            exp_annotations: {summary: "No run of bad has ended for 26 hours."}
