---
- name: Check the inventory and the host
  ansible.builtin.import_tasks: preflight.yml

- name: Leave a change of release to upgrade.yml
  ansible.builtin.assert:
    that: _sealgrid_before.proven in ['', _sealgrid_release_dir]
    fail_msg: >-
      This host has another release than {{ _sealgrid_archive }}. Run upgrade.yml, which can roll back, or name the
      farm's release in sealgrid_release.
    quiet: true

- name: Make the user and the folders
  ansible.builtin.import_tasks: user.yml

- name: Unpack the release
  ansible.builtin.import_tasks: release.yml

- name: Install the certificates
  ansible.builtin.import_tasks: certificates.yml

# A node that restarts by itself must never find settings that have not been checked.
- name: Stage the settings
  ansible.builtin.template:
    src: sealgrid.conf.j2
    dest: /etc/sealgrid/staged.conf
    mode: "0644"

- name: Check the cards, the memory and the limits
  ansible.builtin.import_tasks: doctor.yml
  vars:
    _sealgrid_doctor_options: --skip params

- name: Install the parameters
  ansible.builtin.import_tasks: params.yml

- name: Run the node
  ansible.builtin.import_tasks: service.yml
