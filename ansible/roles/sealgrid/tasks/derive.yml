---
- name: Look for sound derived keys
  ansible.builtin.command: "{{ _sealgrid_current }} params derive {{ item | quote }} --check"
  loop: "{{ _sealgrid_derivable }}"
  register: _sealgrid_looked
  check_mode: false
  changed_when: false
  failed_when: _sealgrid_looked.stdout == ''

- name: Note which are sound, and where they belong
  ansible.builtin.set_fact:
    _sealgrid_sound_keys: "{{ _sealgrid_looked.results | selectattr('rc', '==', 0) | map(attribute='item') | list }}"
    _sealgrid_key_paths: "{{ _sealgrid_looked.results | items2dict(key_name='item', value_name='stdout') }}"

- name: Note which no host has
  ansible.builtin.set_fact:
    _sealgrid_absent_keys: >-
      {{ all_hosts | map(attribute='_sealgrid_key_paths') | map('list') | flatten | unique
         | difference(all_hosts | map(attribute='_sealgrid_sound_keys') | flatten) | sort }}
  vars:
    all_hosts: "{{ ansible_play_hosts | map('extract', hostvars) | list }}"

- name: Require that the operator names the host that stops for it
  ansible.builtin.assert:
    that: sealgrid_derive_on in ansible_play_hosts
    fail_msg: >-
      No host has the derived key of {{ _sealgrid_absent_keys | join(', ') }}. Deriving drains and stops one node for
      some minutes a circuit. Name its host with -e sealgrid_derive_on=HOST.
    quiet: true
  when: _sealgrid_absent_keys != []

- name: Derive them on that host
  ansible.builtin.include_tasks: derive_here.yml
  when: inventory_hostname == sealgrid_derive_on and _sealgrid_derived_here != [] and not ansible_check_mode

- name: Copy each key
  ansible.builtin.include_tasks: copy_derived.yml
  loop: "{{ ansible_play_hosts | map('extract', hostvars, '_sealgrid_key_paths') | map('list') | flatten | unique }}"
  loop_control:
    loop_var: _sealgrid_circuit
  when: not ansible_check_mode
