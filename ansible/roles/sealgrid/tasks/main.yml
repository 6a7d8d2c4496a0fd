---
- name: Check the inventory and the host
  ansible.builtin.import_tasks: preflight.yml

- name: Check the release
  ansible.builtin.import_tasks: same_release.yml

- name: Install the release and the certificates
  ansible.builtin.import_tasks: files.yml

- name: Check the cards, the memory and the limits
  ansible.builtin.import_tasks: doctor.yml
  vars:
    _sealgrid_doctor_options: --skip params

- name: Install the parameters
  ansible.builtin.import_tasks: params.yml

- name: Run the node
  ansible.builtin.import_tasks: service.yml
