---
- name: Delete all but the parameters and their user
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop: "{{ ['/etc/' ~ _sealgrid_service, '/opt/' ~ _sealgrid_service] + _sealgrid_other_files }}"

- name: Have systemd forget the unit
  ansible.builtin.systemd_service:
    daemon_reload: true

- name: Delete the controller's copy of the host's key
  ansible.builtin.file:
    path: "{{ _sealgrid_member_dir }}"
    state: absent
  delegate_to: localhost
  become: false
