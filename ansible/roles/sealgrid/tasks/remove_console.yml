---
- name: Remove the console
  ansible.builtin.import_tasks: remove_front_end.yml
  vars:
    _sealgrid_command: console
