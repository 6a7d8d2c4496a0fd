---
- name: Reboot the hosts one by one
  hosts: sealgrid
  become: true
  gather_facts: false
  serial: 1
  tasks:
    - name: Drain and reboot
      ansible.builtin.import_role:
        name: sealgrid
        tasks_from: reboot
