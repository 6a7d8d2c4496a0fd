---
- name: Install the Lotus worker
  ansible.builtin.import_tasks: front_end.yml
  vars:
    _sealgrid_command: lotus-worker
