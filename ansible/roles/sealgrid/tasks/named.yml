---
- name: Require that the hosts are named
  ansible.builtin.assert:
    that: ansible_limit is defined
    fail_msg: Name the hosts to remove with --limit.
    quiet: true
