---
- name: Look for the release
  ansible.builtin.stat:
    path: "{{ _sealgrid_release_dir }}"
  register: _sealgrid_unpacked

- name: Bring the release
  when: not _sealgrid_unpacked.stat.exists
  block:
    - name: Copy the archive
      ansible.builtin.copy:
        src: "{{ _sealgrid_archive }}"
        dest: /opt/{{ _sealgrid_service }}/incoming.tar.gz
        mode: "0644"

    - name: Unpack the archive
      ansible.builtin.script:
        cmd: unpack /opt/{{ _sealgrid_service }}/incoming.tar.gz {{ _sealgrid_release_dir }}
        executable: /bin/sh

    - name: Delete the archive
      ansible.builtin.file:
        path: /opt/{{ _sealgrid_service }}/incoming.tar.gz
        state: absent

# They lie with the release, so that going back to one that lacks an option also drops it.
- name: Give the release its options
  ansible.builtin.copy:
    content: "OPTIONS={{ _sealgrid_options | join(' ') }}\n"
    dest: "{{ _sealgrid_release_dir }}/options.env"
    mode: "0644"
