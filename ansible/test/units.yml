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
    - name: Fill in the template
      ansible.builtin.template:
        src: "{{ playbook_dir }}/../roles/sealgrid/templates/sealgrid.service.j2"
        dest: "{{ folder }}/sealgrid.service"
        mode: "0644"
