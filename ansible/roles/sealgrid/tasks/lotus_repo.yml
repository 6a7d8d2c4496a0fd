---
- name: Make the folder of the token and the address
  ansible.builtin.file:
    path: "{{ _sealgrid_repo }}"
    state: directory
    mode: "0755"

# As in a miner's repo, so that the token is in no unit and no list of processes.
- name: Write the token and the address
  ansible.builtin.copy:
    content: "{{ sealgrid_lotus_miner.split(':', 1)[item] }}"
    dest: "{{ _sealgrid_repo }}/{{ ['token', 'api'][item] }}"
    owner: sealgrid
    group: sealgrid
    mode: "0400"
  loop: [0, 1]
  no_log: true
  diff: false
