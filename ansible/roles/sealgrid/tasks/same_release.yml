---
- name: Leave a change of release to upgrade.yml
  ansible.builtin.assert:
    that: _sealgrid_before.proven in ['', _sealgrid_release_dir]
    fail_msg: >-
      This host has another release than {{ _sealgrid_archive }}. Run upgrade.yml, which can roll back, or name the
      farm's release in sealgrid_release.
    quiet: true
