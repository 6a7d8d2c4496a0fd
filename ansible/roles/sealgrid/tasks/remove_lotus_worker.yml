---
- name: Remove the Lotus worker
  ansible.builtin.import_tasks: remove_front_end.yml
  vars:
    _sealgrid_command: lotus-worker
