---
- name: Check the inventory and the host
  ansible.builtin.import_tasks: preflight.yml

- name: Require an installed node
  ansible.builtin.assert:
    that: _sealgrid_before.proven != ''
    fail_msg: No release has worked on this host yet. Leave it out with --limit, then install it with add.yml.
    quiet: true

- name: Read the old release's versions
  ansible.builtin.slurp:
    src: /opt/sealgrid/proven/release.json
  register: _sealgrid_old_manifest

- name: Refuse to mix releases that cannot form one farm
  ansible.builtin.assert:
    that: sealgrid_full_restart | bool or (old.ignite == new.ignite and old.messages == new.messages)
    fail_msg: >-
      This upgrade needs a full restart. The old release has Ignite {{ old.ignite }} and messages of version
      {{ old.messages }}, the new one Ignite {{ new.ignite }} and version {{ new.messages }}, and they cannot be in one
      farm. With -e sealgrid_full_restart=true all nodes stop and switch at once. Clients then need the new release too.
    quiet: true
  vars:
    old: "{{ _sealgrid_old_manifest.content | b64decode | from_json }}"
    new: "{{ _sealgrid_manifest }}"

- name: Unpack the release
  ansible.builtin.import_tasks: release.yml

- name: Have the new release check the host, with the settings in use
  ansible.builtin.import_tasks: doctor.yml
  vars:
    _sealgrid_doctor_options: --settings=/etc/sealgrid/sealgrid.conf
