---
- name: Require the miner's token and address
  ansible.builtin.assert:
    that: sealgrid_lotus_miner is match('[\w.-]+:(?!//).')
    fail_msg: Set sealgrid_lotus_miner to the TOKEN:ADDRESS that 'lotus-miner auth api-info --perm admin' prints after its '='.
    quiet: true

# A running worker reads its own for each call, so it gets only those that work.
- name: Stage the miner's token and address
  ansible.builtin.import_tasks: lotus_repo.yml
  vars:
    _sealgrid_repo: /etc/{{ _sealgrid_service }}/staged-miner

- name: Check that the miner answers, and takes the token
  ansible.builtin.command: >-
    /opt/{{ _sealgrid_service }}/as-node env LOTUS_MINER_PATH=/etc/{{ _sealgrid_service }}/staged-miner
    SEALGRID_SETTINGS=/etc/{{ _sealgrid_service }}/staged.conf {{ _sealgrid_release_dir }}/bin/sealgrid doctor --lotus
  changed_when: false

- name: Install the miner's token and address
  ansible.builtin.import_tasks: lotus_repo.yml
  vars:
    _sealgrid_repo: /etc/{{ _sealgrid_service }}
