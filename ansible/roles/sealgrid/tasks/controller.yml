---
- name: Work on the controller
  delegate_to: localhost
  become: false
  check_mode: false
  throttle: 1
  block:
    - name: Identify the release
      ansible.builtin.stat:
        path: "{{ _sealgrid_archive }}"
        checksum_algorithm: sha256
        get_mime: false
      register: _sealgrid_archive_stat

    - name: Require the release
      ansible.builtin.assert:
        that: _sealgrid_archive_stat.stat.isreg | default(false)
        fail_msg: "sealgrid_release: there is no file {{ _sealgrid_archive }}. bin/package makes one."
        quiet: true

    - name: Unpack it, for its certs command and its versions
      ansible.builtin.command:
        argv: [sh, "{{ role_path }}/files/unpack", "{{ _sealgrid_archive }}", "{{ _sealgrid_controller_release }}"]
        creates: "{{ _sealgrid_controller_release }}/release.json"
