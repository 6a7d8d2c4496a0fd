---
- name: Look at the node
  sealgrid_node_info:
  register: _sealgrid_before

- name: Drain and stop
  ansible.builtin.import_tasks: stop.yml

- name: Run the command that needs idle GPUs
  ansible.builtin.shell: "{{ sealgrid_before_reboot }}" # noqa: command-instead-of-shell
  when: sealgrid_before_reboot != ''
  changed_when: true

- name: Reboot
  ansible.builtin.reboot:
    reboot_timeout: "{{ sealgrid_ready_timeout }}"

# SSH may be up before the unit's turn has come.
- name: Wait for the unit to start
  ansible.builtin.systemd_service:
    name: sealgrid
    state: started

- name: Wait until it is back in the farm
  ansible.builtin.import_tasks: return.yml
