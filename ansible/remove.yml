---
# They go first, since they need the farm to finish their calls.
- name: Remove the Lotus workers of the hosts of --limit
  hosts: sealgrid_lotus_workers
  become: true
  gather_facts: false
  serial: 1
  tasks:
    - name: Remove their Lotus workers
      ansible.builtin.import_role:
        name: sealgrid
        tasks_from: remove_lotus_worker

- name: Take the hosts of --limit out of the farm
  hosts: sealgrid
  become: true
  gather_facts: false
  serial: 1
  tasks:
    - name: Drain and uninstall
      ansible.builtin.import_role:
        name: sealgrid
        tasks_from: remove

- name: Remove their gateways
  hosts: sealgrid_gateways
  become: true
  gather_facts: false
  serial: 1
  tasks:
    - name: Remove their gateways
      ansible.builtin.import_role:
        name: sealgrid
        tasks_from: remove_gateway

- name: Remove their consoles
  hosts: sealgrid_consoles
  become: true
  gather_facts: false
  serial: 1
  tasks:
    - name: Remove their consoles
      ansible.builtin.import_role:
        name: sealgrid
        tasks_from: remove_console
