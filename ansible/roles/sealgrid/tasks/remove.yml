---
- name: Require that the hosts are named
  ansible.builtin.assert:
    that: ansible_limit is defined
    fail_msg: Name the hosts to remove with --limit.
    quiet: true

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

- name: Delete all but the parameters and their user
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop:
    - /etc/systemd/system/sealgrid.service
    - /usr/local/bin/sealgrid
    - /etc/sealgrid
    - /opt/sealgrid
    - /var/cache/sealgrid

- name: Have systemd forget the unit
  ansible.builtin.systemd_service:
    daemon_reload: true

- name: Delete the controller's copy of the host's key
  ansible.builtin.file:
    path: "{{ _sealgrid_member_dir }}"
    state: absent
  delegate_to: localhost
  become: false
