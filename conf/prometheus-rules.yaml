# Alerting rules for the metrics of `muster serve`. Add this file to Prometheus's `rule_files`.
# If Muster already sends to Alertmanager, leave out MusterViolation, or every episode pages twice.
groups:
  - name: muster
    rules:
      # Muster has applied each rule's wait, budget and excuses, so this needs no `for`.
      # The alert keeps the labels `rule` and `severity`, the subject's, and those of the override.
      - alert: MusterViolation
        expr: muster_violation_firing > 0
        annotations:
          summary: >-
            {{ $labels.rule }} in cluster {{ $labels.cluster }}
            {{- with $labels.job_name }}, job {{ $labels.namespace }}/{{ . }}{{ end }}
            {{- with $labels.group }}, group {{ . }}{{ end }}
            {{- with or $labels.node_name $labels.node }}, node {{ . }}{{ end }}
            {{- with $labels.device }}, device {{ . }}{{ end }}

      # The other rules are blind while one of these two fires.
      - alert: MusterDataStale
        expr: muster_source_live == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: Muster has no current data of cluster {{ $labels.cluster }}

      - alert: MusterMetricsMissing
        expr: absent(muster_source_live) or (count by (cluster) (last_over_time(muster_source_live{cluster!=""}[1h])) unless on (cluster) muster_source_live)
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: Prometheus gets no Muster metrics{{ with $labels.cluster }} of cluster {{ . }}{{ end }}

      - alert: MusterOutOfMemory
        expr: increase(muster_group_oom_kills_total[15m]) > 0
        labels:
          severity: warning
        annotations:
          summary: A task of {{ $labels.namespace }}/{{ $labels.job_name }} ({{ $labels.group }}) ran out of memory

      # For an objective of 99.9% over 30 days: 2% of the error budget went in an hour, and it is still going.
      - alert: MusterErrorBudgetBurn
        expr: >-
          rate(muster_group_over_budget_seconds_total[1h]) > 14.4 * 0.001
          and rate(muster_group_over_budget_seconds_total[5m]) > 14.4 * 0.001
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.namespace }}/{{ $labels.job_name }} ({{ $labels.group }}) is using up its error budget"
