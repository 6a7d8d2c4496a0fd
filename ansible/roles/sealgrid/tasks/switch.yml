---
# The hosts of a batch, which is one or all, switch together and roll back together.
- name: Require that a full restart takes all hosts at once
  ansible.builtin.assert:
    that: ansible_play_batch | length == ansible_play_hosts_all | length
    fail_msg: Give sealgrid_full_restart with -e, not in the inventory.
    quiet: true
  when: sealgrid_full_restart | bool

- name: Look at the node
  sealgrid_node_info:
  register: _sealgrid_before

- name: Switch
  when: _sealgrid_before.proven != _sealgrid_release_dir or _sealgrid_before.current != _sealgrid_release_dir
  block:
    - name: Drain and stop
      ansible.builtin.import_tasks: stop.yml

    - name: Try the new release
      block:
        - name: Start the new release
          ansible.builtin.import_tasks: start.yml
          vars:
            _sealgrid_started_release: "{{ _sealgrid_release_dir }}"
      rescue:
        - name: Note the failure
          ansible.builtin.set_fact:
            _sealgrid_failure: "{{ ansible_failed_result.msg }}"

    - name: Roll back
      when: _sealgrid_failed_hosts != []
      vars:
        _sealgrid_failed_hosts: >-
          {{ ansible_play_batch | map('extract', hostvars) | selectattr('_sealgrid_failure', 'defined')
             | map(attribute='inventory_hostname') }}
      block:
        - name: Stop the new release
          ansible.builtin.systemd_service:
            name: sealgrid
            state: stopped

        - name: Start the old release
          ansible.builtin.import_tasks: start.yml
          vars:
            _sealgrid_started_release: "{{ _sealgrid_before.proven }}"

        - name: End the upgrade
          ansible.builtin.fail:
            msg: >-
              The new release failed on {{ _sealgrid_failed_hosts | join(', ') }}
              ({{ _sealgrid_failure | default('not on this host') }}). {{ inventory_hostname }} was rolled back, and serves again.

    - name: Remember that the release works
      ansible.builtin.import_tasks: proven.yml

    - name: Keep only this release and the last
      ansible.builtin.import_tasks: prune.yml
