---
- name: Install sealgrid, and start the nodes that do not run
  hosts: sealgrid
  become: true
  gather_facts: false
  roles:
    - sealgrid
