# For 'promtool test rules': each alert is quiet while all is well, and fires on its fault.
rule_files: [alerts.yml]
tests:
  - name: a node dies
    interval: 1m
    input_series:
      - {series: 'up{job="sealgrid", instance="a"}', values: '1x10 0x10'}
    alert_rule_test:
      - {alertname: SealgridNodeDown, eval_time: 10m}
      - alertname: SealgridNodeDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, job: sealgrid}
            exp_annotations: {summary: "Node a does not answer."}

  - name: the last node stops serving
    interval: 1m
    input_series:
      - {series: 'sealgrid_ready{instance="a"}', values: '1x10 0x10'}
      - {series: 'sealgrid_ready{instance="b"}', values: '0x20'}
    alert_rule_test:
      - {alertname: SealgridNoNodeReady, eval_time: 10m}
      - alertname: SealgridNoNodeReady
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No node takes work."}

  - name: a node loads for ever
    interval: 1m
    input_series:
      - {series: 'sealgrid_ready{instance="a"}', values: '0x40'}
    alert_rule_test:
      - {alertname: SealgridNodeNotReady, eval_time: 10m}
      - alertname: SealgridNodeNotReady
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: "Node a has taken no work for 30 minutes."}

  - name: one node is cut off
    interval: 1m
    input_series:
      - {series: 'sealgrid_farm_nodes{instance="a"}', values: '2x10 1x10'}
      - {series: 'sealgrid_farm_nodes{instance="b"}', values: '2x20'}
      - {series: 'sealgrid_farm_nodes{instance="c"}', values: '0x20'}
    alert_rule_test:
      - {alertname: SealgridFarmSplit, eval_time: 10m}
      - alertname: SealgridFarmSplit
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: "Node a sees only 1 of the nodes."}

  - name: a device stays quarantined
    interval: 1m
    input_series:
      - {series: 'sealgrid_device_state{instance="a", device="G", state="quarantined"}', values: '0x10 1x10'}
    alert_rule_test:
      - {alertname: SealgridDeviceQuarantined, eval_time: 10m}
      - alertname: SealgridDeviceQuarantined
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, device: G, state: quarantined}
            exp_annotations: {summary: "Device G of a is quarantined."}

  - name: a device fails again and again
    interval: 1m
    input_series:
      - {series: 'sealgrid_partitions_total{instance="a", device="G", outcome="failed"}', values: '0 1x9 2+1x10'}
    alert_rule_test:
      - {alertname: SealgridDeviceFailing, eval_time: 10m}
      - alertname: SealgridDeviceFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, device: G, outcome: failed}
            exp_annotations: {summary: "Device G of a keeps failing partitions."}

  - name: a device stops finishing
    interval: 1m
    input_series:
      - {series: 'sealgrid_device_running_partitions{instance="a", device="G"}', values: '3x50'}
      - {series: 'sealgrid_partitions_total{instance="a", device="G", outcome="proved"}', values: '0+10x20 200x30'}
    alert_rule_test:
      - {alertname: SealgridDeviceStalled, eval_time: 20m}
      - alertname: SealgridDeviceStalled
        eval_time: 45m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, device: G}
            exp_annotations: {summary: "Device G of a has work, but finishes none."}

  - name: a certificate has 30 days and 15 minutes left
    interval: 1m
    input_series:
      - {series: 'sealgrid_certificate_expiry_timestamp_seconds{instance="a"}', values: '2592900x20'}
    alert_rule_test:
      - {alertname: SealgridCertificateExpiring, eval_time: 10m}
      - alertname: SealgridCertificateExpiring
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: "The certificate of a ends within 30 days."}

  - name: a gateway dies
    interval: 1m
    input_series:
      - {series: 'up{job="sealgrid-gateway", instance="g"}', values: '1x10 0x10'}
    alert_rule_test:
      - {alertname: SealgridGatewayDown, eval_time: 10m}
      - {alertname: SealgridNodeDown, eval_time: 15m}
      - alertname: SealgridGatewayDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, instance: g, job: sealgrid-gateway}
            exp_annotations: {summary: "Gateway g does not answer."}

  - name: a circuit loses its last device, one is asked for in vain, and one is of no use
    interval: 1m
    input_series:
      - {series: 'sealgrid_gateway_circuit_served{instance="g", circuit="window-32GiB"}', values: '1x10 0x10'}
      - {series: 'sealgrid_gateway_circuit_served{instance="g", circuit="snap-32GiB"}', values: '0x20'}
      - {series: 'sealgrid_gateway_circuit_jobs{instance="g", circuit="snap-32GiB"}', values: '0x10 1x10'}
      - {series: 'sealgrid_gateway_circuit_served{instance="g", circuit="porep-2KiB"}', values: '0x20'}
      - {series: 'sealgrid_gateway_circuit_jobs{instance="g", circuit="porep-2KiB"}', values: '0x20'}
    alert_rule_test:
      - {alertname: SealgridCircuitNotServed, eval_time: 10m}
      - alertname: SealgridCircuitNotServed
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, instance: g, circuit: window-32GiB}
            exp_annotations: {summary: "No device serves window-32GiB for g."}
          - exp_labels: {severity: critical, instance: g, circuit: snap-32GiB}
            exp_annotations: {summary: "No device serves snap-32GiB for g."}

  - name: one PoSt fails
    interval: 1m
    input_series:
      - {series: 'sealgrid_gateway_jobs_total{instance="g", kind="window", outcome="failed"}', values: '0x10 1x30'}
      - {series: 'sealgrid_gateway_jobs_total{instance="g", kind="window", outcome="completed"}', values: '0+1x40'}
      - {series: 'sealgrid_gateway_jobs_total{instance="g", kind="porep", outcome="failed"}', values: '0+1x40'}
    alert_rule_test:
      - {alertname: SealgridPoStFailed, eval_time: 10m}
      - alertname: SealgridPoStFailed
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, instance: g, kind: window, outcome: failed}
            exp_annotations: {summary: "A window PoSt of g ended as failed."}
      - {alertname: SealgridPoStFailed, eval_time: 30m}

  - name: a Window PoSt waits, and a Winning PoSt is slow between two scrapes
    interval: 1m
    input_series:
      - {series: 'sealgrid_gateway_oldest_job_seconds{instance="g", kind="window"}', values: '0+60x10'}
      - {series: 'sealgrid_gateway_oldest_job_seconds{instance="g", kind="porep"}', values: '9000x10'}
      - {series: 'sealgrid_gateway_oldest_job_seconds{instance="g", kind="winning"}', values: '0x10'}
      - {series: 'sealgrid_gateway_job_seconds_max{instance="g", kind="winning"}', values: '1x5 20x5'}
    alert_rule_test:
      - {alertname: SealgridPoStSlow, eval_time: 5m}
      - alertname: SealgridPoStSlow
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, instance: g, kind: window}
            exp_annotations: {summary: "A window PoSt of g has taken 360 s."}
          - exp_labels: {severity: critical, instance: g, kind: winning}
            exp_annotations: {summary: "A winning PoSt of g has taken 20 s."}
