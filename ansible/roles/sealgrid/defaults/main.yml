---
# meta/argument_specs.yml describes these.
sealgrid_address: "{{ ansible_host | default(inventory_hostname) }}"
sealgrid_port: 47500
sealgrid_http: 127.0.0.1:9470
sealgrid_devices: [all]
sealgrid_params_dir: /var/lib/sealgrid/params
sealgrid_params_fetch: "{{ not sealgrid_test_params | bool }}"
sealgrid_params_gateway: ""
sealgrid_aggregation: false
sealgrid_test_params: false
sealgrid_test_proof: true
sealgrid_settings: {}
sealgrid_java_options: ""
sealgrid_gateway_listen: 127.0.0.1:9820
sealgrid_gateway_group: sealgrid
sealgrid_gateway_http: ""
sealgrid_lotus_miner: ""
sealgrid_lotus_listen: 127.0.0.1:3457
sealgrid_lotus_http: ""
sealgrid_console_listen: 127.0.0.1:9830
sealgrid_console_https_cert: ""
sealgrid_console_https_key: ""
sealgrid_console_behind_proxy: false
sealgrid_controller_dir: "{{ inventory_dir }}/farm"
sealgrid_clients: []
sealgrid_ready_timeout: 1800
sealgrid_force_drain: false
sealgrid_full_restart: false
sealgrid_before_reboot: ""
sealgrid_derive_on: ""
sealgrid_revoke: ""
