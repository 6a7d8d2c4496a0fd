---
- name: Require the miner's token and address
  ansible.builtin.assert:
    that: sealgrid_lotus_miner is match('[\w.-]+:(?!//).')
    fail_msg: Set sealgrid_lotus_miner to the TOKEN:ADDRESS that 'lotus-miner auth api-info --perm admin' prints after its '='.
    quiet: true

# As in a miner's repo, so that the token is in no unit and no list of processes. The worker reads them for each call.
- name: Install the miner's token and address
  ansible.builtin.copy:
    content: "{{ sealgrid_lotus_miner.split(':', 1)[item] }}"
    dest: /etc/{{ _sealgrid_service }}/{{ ['token', 'api'][item] }}
    owner: sealgrid
    group: sealgrid
    mode: "0400"
  loop: [0, 1]
  no_log: true
  diff: false

- name: Check that the miner answers, and takes the token
  ansible.builtin.command: "{{ _sealgrid_staged }} doctor --lotus"
  changed_when: false
