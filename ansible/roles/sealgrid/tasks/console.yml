---
- name: Install the console
  ansible.builtin.import_tasks: front_end.yml
  vars:
    _sealgrid_command: console
