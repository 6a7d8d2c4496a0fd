---
- name: Delete all but the parameters and their user
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop: "{{ ['/etc/' ~ _sealgrid_service, '/opt/' ~ _sealgrid_service] + _sealgrid_other_files }}"

- name: Have systemd forget the unit
  ansible.builtin.systemd_service:
    daemon_reload: true

- name: Keep the host's certificate, by which it can be revoked
  ansible.builtin.copy:
    src: "{{ _sealgrid_member_dir }}/tls.crt"
    dest: "{{ _sealgrid_controller_dir }}/removed/{{ _sealgrid_member }}/"
    mode: "0644"
    backup: true
  delegate_to: localhost
  become: false
  when: (_sealgrid_member_dir ~ '/tls.crt') is file

- name: Delete the controller's copy of the host's key
  ansible.builtin.file:
    path: "{{ _sealgrid_member_dir }}"
    state: absent
  delegate_to: localhost
  become: false
