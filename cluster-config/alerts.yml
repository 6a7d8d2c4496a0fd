# Prometheus alert rules. They expect one farm's nodes in a scrape job named "sealgrid", and its gateways and other front
# ends in one named "sealgrid-gateway".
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

      - alert: SealgridGatewayDown
        expr: up{job="sealgrid-gateway"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Gateway {{ $labels.instance }} does not answer."

      # A gateway may hold the .vk of a circuit that its farm has never served, and nobody asks for.
      - alert: SealgridCircuitNotServed
        expr: >-
          sealgrid_gateway_circuit_served == 0
          and (max_over_time(sealgrid_gateway_circuit_served[2d]) == 1 or sealgrid_gateway_circuit_jobs > 0)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No device serves {{ $labels.circuit }} for {{ $labels.instance }}."

      # A PoSt is cancelled when its caller gives up on it.
      - alert: SealgridPoStFailed
        expr: increase(sealgrid_gateway_jobs_total{kind=~"window|winning", outcome!="completed"}[15m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "A {{ $labels.kind }} PoSt of {{ $labels.instance }} ended as {{ $labels.outcome }}."

      # A deadline is open for 30 minutes, and an epoch for 30 s. A Winning PoSt may come and go between two scrapes.
      - alert: SealgridPoStSlow
        expr: >-
          sealgrid_gateway_oldest_job_seconds{kind="window"} > 300
          or sealgrid_gateway_oldest_job_seconds{kind="winning"} > 10
          or sealgrid_gateway_job_seconds_max{kind="winning"} > 10
        labels: {severity: critical}
        annotations:
          summary: "A {{ $labels.kind }} PoSt of {{ $labels.instance }} has taken {{ $value }} s."
