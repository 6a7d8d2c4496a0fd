---
- name: List the releases before the last
  ansible.builtin.find:
    paths: /opt/{{ _sealgrid_service }}/releases
    file_type: directory
    excludes: ["{{ _sealgrid_release_id }}", "{{ _sealgrid_before.proven | basename }}"]
  register: _sealgrid_old_releases

- name: Delete them
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop: "{{ _sealgrid_old_releases.files | map(attribute='path') }}"
