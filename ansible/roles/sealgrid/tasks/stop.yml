---
- name: Drain the node
  ansible.builtin.command: >-
    /opt/sealgrid/as-node /opt/sealgrid/current/bin/sealgrid drain {{ node }} --cluster={{ node }}
    {{ '--force' if forced else '' }}
  vars:
    node: "{{ _sealgrid_before.revision.name | quote }}"
    forced: "{{ sealgrid_force_drain | bool or sealgrid_full_restart | bool or groups.sealgrid | length == 1 }}"
  register: _sealgrid_drain
  when: _sealgrid_before.state in ['ready', 'not serving']
  changed_when: true
  failed_when: false

- name: Leave a node running that could not be drained
  ansible.builtin.fail:
    msg: >-
      {{ _sealgrid_drain.stderr | default(_sealgrid_drain.msg) }}
      {{ '(Here that is -e sealgrid_force_drain=true.)' if '--force' in _sealgrid_drain.stderr | default('') else '' }}
  when: _sealgrid_drain.rc | default(0) != 0

- name: Stop the node
  ansible.builtin.systemd_service:
    name: sealgrid
    state: stopped
