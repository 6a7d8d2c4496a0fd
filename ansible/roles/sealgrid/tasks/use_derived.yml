---
- name: Look at the node
  sealgrid_node_info:
  register: _sealgrid_before

# The unit writes that file as it starts. Going by the times lets a run finish what an interrupted one began.
- name: Find the keys that are newer than the node's process
  ansible.builtin.command:
    argv: "{{ ['find'] + _sealgrid_key_paths.values() | list + ['-cnewer', '/run/sealgrid/revision.json'] }}"
  register: _sealgrid_newer
  changed_when: false
  when: _sealgrid_before.state != 'stopped' and _sealgrid_key_paths != {}

- name: Restart with them
  when: _sealgrid_newer.stdout | default('') != ''
  block:
    - name: Drain and stop
      ansible.builtin.import_tasks: stop.yml

    - name: Start the node
      ansible.builtin.systemd_service:
        name: sealgrid
        state: started

    - name: Wait until it is back in the farm
      ansible.builtin.import_tasks: return.yml
