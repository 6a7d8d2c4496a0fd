---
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
    dest: /etc/{{ _sealgrid_service }}/staged.conf
    mode: "0644"
