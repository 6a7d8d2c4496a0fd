# Prometheus alert rules. They expect one farm's nodes in a scrape job named "sealgrid".
groups:
  - name: sealgrid
    rules:
      - alert: SealgridNodeDown
        expr: up{job="sealgrid"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Node {{ $labels.instance }} does not answer."

      - alert: SealgridNoNodeReady
        expr: sum(sealgrid_ready) == 0 or absent(sealgrid_ready)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No node takes work."

      - alert: SealgridNodeNotReady
        expr: sealgrid_ready == 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Node {{ $labels.instance }} has taken no work for 30 minutes."

      - alert: SealgridFarmSplit
        expr: (sealgrid_farm_nodes > 0) < scalar(count(sealgrid_farm_nodes > 0))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Node {{ $labels.instance }} sees only {{ $value }} of the nodes."

      - alert: SealgridDeviceQuarantined
        expr: sealgrid_device_state{state="quarantined"} == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Device {{ $labels.device }} of {{ $labels.instance }} is quarantined."

      # A device that passes its test after each failure is never quarantined for long.
      - alert: SealgridDeviceFailing
        expr: increase(sealgrid_partitions_total{outcome="failed"}[1h]) >= 3
        labels: {severity: warning}
        annotations:
          summary: "Device {{ $labels.device }} of {{ $labels.instance }} keeps failing partitions."

      - alert: SealgridDeviceStalled
        expr: >-
          sealgrid_device_running_partitions{device!="cpu"} > 0
          and sum without (outcome) (increase(sealgrid_partitions_total[5m])) == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Device {{ $labels.device }} of {{ $labels.instance }} has work, but finishes none."

      - alert: SealgridCertificateExpiring
        expr: sealgrid_certificate_expiry_timestamp_seconds - time() < 30 * 86400
        labels: {severity: warning}
        annotations:
          summary: "The certificate of {{ $labels.instance }} ends within 30 days."
