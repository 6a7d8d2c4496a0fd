---
# All hosts at once, so that one that is stolen or down holds up no other.
- name: Revoke a certificate, and hand out the list
  hosts: sealgrid:sealgrid_gateways:sealgrid_lotus_workers:sealgrid_consoles
  become: true
  gather_facts: false
  tasks:
    - name: Revoke and hand out
      ansible.builtin.import_role:
        name: sealgrid
        tasks_from: revoke
