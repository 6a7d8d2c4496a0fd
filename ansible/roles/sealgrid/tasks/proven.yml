---
- name: Mark the release as the one to roll back to
  ansible.builtin.file:
    src: "{{ _sealgrid_release_dir }}"
    dest: /opt/{{ _sealgrid_service }}/proven
    state: link
    follow: false
