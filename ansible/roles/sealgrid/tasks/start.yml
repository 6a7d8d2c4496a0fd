---
- name: Link the release
  ansible.builtin.file:
    src: "{{ _sealgrid_started_release }}"
    dest: /opt/sealgrid/current
    state: link
    follow: false

- name: Start the node
  ansible.builtin.systemd_service:
    name: sealgrid
    state: started

- name: Wait until it is back in the farm
  ansible.builtin.import_tasks: return.yml
