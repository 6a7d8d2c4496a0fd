---
- name: Install sealgrid
  ansible.builtin.import_playbook: add.yml

- name: Restart the nodes whose configuration has changed
  hosts: sealgrid
  become: true
  gather_facts: false
  serial: 1
  tasks:
    - name: Restart the node if it must
      ansible.builtin.import_role:
        name: sealgrid
        tasks_from: restart

- name: Install the gateways
  hosts: sealgrid_gateways
  become: true
  gather_facts: false
  serial: 1
  tasks:
    - name: Install the gateways
      ansible.builtin.import_role:
        name: sealgrid
        tasks_from: gateway

- name: Install the Lotus workers
  hosts: sealgrid_lotus_workers
  become: true
  gather_facts: false
  serial: 1
  tasks:
    - name: Install the Lotus workers
      ansible.builtin.import_role:
        name: sealgrid
        tasks_from: lotus_worker

- name: Install the consoles
  hosts: sealgrid_consoles
  become: true
  gather_facts: false
  serial: 1
  tasks:
    - name: Install the consoles
      ansible.builtin.import_role:
        name: sealgrid
        tasks_from: console
