---
- name: Revoke on the controller
  when: sealgrid_revoke != ''
  block:
    - name: Unpack the release
      ansible.builtin.import_tasks: controller.yml

    - name: Add the certificate to the list # noqa: run-once[task]
      ansible.builtin.command:
        argv: ["{{ _sealgrid_controller_release }}/bin/sealgrid", certs, revoke, --ca=ca, "{{ sealgrid_revoke }}"]
        chdir: "{{ _sealgrid_controller_dir }}"
      register: _sealgrid_revoked
      changed_when: "'already revoked' not in _sealgrid_revoked.stdout"
      delegate_to: localhost
      become: false
      run_once: true

- name: Require a list
  ansible.builtin.assert:
    that: _sealgrid_revocations is file
    fail_msg: No certificate is revoked. Name one, as with -e sealgrid_revoke=members/gpu3.
    quiet: true
  when: not ansible_check_mode

- name: Find the host's members
  ansible.builtin.find:
    paths: /etc
    patterns: [sealgrid, sealgrid-gateway, sealgrid-lotus-worker, sealgrid-console]
    file_type: directory
  register: _sealgrid_installed

- name: Hand out the list
  ansible.builtin.import_tasks: revocations.yml
  vars:
    _sealgrid_told: "{{ _sealgrid_installed.files | map(attribute='path') }}"
