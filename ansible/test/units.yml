---
- name: Write the role's units into a folder, for verify-units
  hosts: localhost
  gather_facts: false
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  vars_files:
    - ../roles/sealgrid/defaults/main.yml
    - ../roles/sealgrid/vars/main.yml
  tasks:
    - name: Fill in the templates
      ansible.builtin.template:
        src: "{{ playbook_dir }}/../roles/sealgrid/templates/{{ item | regex_replace('-.*[.]service', '.service') }}.j2"
        dest: "{{ folder }}/{{ item }}"
        mode: "0644"
      loop:
        - sealgrid.service
        - sealgrid-gateway.service
        - sealgrid-gateway.socket
        - sealgrid-lotus-worker.service
        - sealgrid-console.service
      vars:
        _sealgrid_command: "{{ (item | splitext | first)['sealgrid-' | length :] or 'node' }}"
