---
- name: Check the command line
  ansible.builtin.import_tasks: named.yml

- name: Look at the node
  sealgrid_node_info:
  register: _sealgrid_before

- name: Look for the unit
  ansible.builtin.stat:
    path: /etc/systemd/system/sealgrid.service
  register: _sealgrid_unit

- name: Take the node out of service
  when: _sealgrid_unit.stat.exists
  block:
    - name: Drain and stop
      ansible.builtin.import_tasks: stop.yml

    - name: Disable the unit
      ansible.builtin.systemd_service:
        name: sealgrid
        enabled: false

- name: Uninstall the node
  ansible.builtin.import_tasks: uninstall.yml
  vars:
    _sealgrid_other_files:
      - /etc/systemd/system/sealgrid.service
      - /usr/local/bin/sealgrid
      - /var/cache/sealgrid
      - "{{ _sealgrid_state_dir }}"
