---
- name: Check the command line
  ansible.builtin.import_tasks: named.yml

- name: Look for the gateway's units
  ansible.builtin.find:
    paths: /etc/systemd/system
    patterns: [sealgrid-gateway.socket, sealgrid-gateway.service]
  register: _sealgrid_units

# The socket goes first, or a call would start the service again.
- name: Stop the gateway
  ansible.builtin.systemd_service:
    name: "{{ item | basename }}"
    state: stopped
    enabled: false
  loop: "{{ _sealgrid_units.files | map(attribute='path') | sort(reverse=true) }}"

- name: Uninstall the gateway
  ansible.builtin.import_tasks: uninstall.yml
  vars:
    _sealgrid_is_gateway: true
    _sealgrid_other_files: "{{ _sealgrid_units.files | map(attribute='path') }}"
