---
- name: Look at the node
  sealgrid_node_info:
  register: _sealgrid_before

- name: Restart with the new configuration
  when: _sealgrid_outdated
  block:
    - name: Drain and stop
      ansible.builtin.import_tasks: stop.yml

    - name: Start the node
      ansible.builtin.systemd_service:
        name: sealgrid
        state: started

    - name: Wait until it is back in the farm
      sealgrid_node_info:
        wait: "{{ sealgrid_ready_timeout }}"
        farm_nodes: "{{ _sealgrid_before.farm_nodes }}"

    - name: Remember that the release works
      ansible.builtin.import_tasks: proven.yml
