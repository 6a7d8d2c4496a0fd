---
- name: Install the gateway
  ansible.builtin.import_tasks: front_end.yml
  vars:
    _sealgrid_command: gateway
