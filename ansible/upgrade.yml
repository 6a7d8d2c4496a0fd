---
- name: Put the new release beside the old one
  hosts: sealgrid
  become: true
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - name: Stage the release
      ansible.builtin.import_role:
        name: sealgrid
        tasks_from: stage

- name: Switch to the new release
  hosts: sealgrid
  become: true
  gather_facts: false
  serial: "{{ '100%' if sealgrid_full_restart | default(false) | bool else 1 }}"
  tasks:
    - name: Switch, and roll back on failure
      ansible.builtin.import_role:
        name: sealgrid
        tasks_from: switch

- name: Upgrade the gateways
  hosts: sealgrid_gateways
  become: true
  gather_facts: false
  serial: 1
  tasks:
    - name: Upgrade the gateways
      ansible.builtin.import_role:
        name: sealgrid
        tasks_from: gateway
      vars:
        _sealgrid_upgrading: true

- name: Upgrade the Lotus workers
  hosts: sealgrid_lotus_workers
  become: true
  gather_facts: false
  serial: 1
  tasks:
    - name: Upgrade the Lotus workers
      ansible.builtin.import_role:
        name: sealgrid
        tasks_from: lotus_worker
      vars:
        _sealgrid_upgrading: true

- name: Upgrade the consoles
  hosts: sealgrid_consoles
  become: true
  gather_facts: false
  serial: 1
  tasks:
    - name: Upgrade the consoles
      ansible.builtin.import_role:
        name: sealgrid
        tasks_from: console
      vars:
        _sealgrid_upgrading: true
