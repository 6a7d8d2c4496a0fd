---
- name: Link the release
  ansible.builtin.file:
    src: "{{ _sealgrid_started_release }}"
    dest: /opt/{{ _sealgrid_service }}/current
    state: link
    follow: false

- name: Restart the front end, which loses no call by that
  ansible.builtin.systemd_service:
    name: "{{ _sealgrid_service }}"
    state: restarted

- name: Wait until it is ready
  sealgrid_node_info:
    service: "{{ _sealgrid_service }}"
    wait: "{{ sealgrid_ready_timeout }}"
