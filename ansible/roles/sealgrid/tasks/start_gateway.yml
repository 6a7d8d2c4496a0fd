---
- name: Link the release
  ansible.builtin.file:
    src: "{{ _sealgrid_started_release }}"
    dest: /opt/sealgrid-gateway/current
    state: link
    follow: false

- name: Restart the gateway, once its PoSts are finished
  ansible.builtin.systemd_service:
    name: sealgrid-gateway
    state: restarted

- name: Wait until it has joined the farm
  sealgrid_node_info:
    service: sealgrid-gateway
    wait: "{{ sealgrid_ready_timeout }}"
