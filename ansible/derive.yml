---
- name: Derive each key once, and copy it to the nodes that lack it
  hosts: sealgrid
  become: true
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - name: Derive and copy
      ansible.builtin.import_role:
        name: sealgrid
        tasks_from: derive

- name: Restart the nodes that have a new key
  hosts: sealgrid
  become: true
  gather_facts: false
  serial: 1
  tasks:
    - name: Restart the node if it must
      ansible.builtin.import_role:
        name: sealgrid
        tasks_from: use_derived
