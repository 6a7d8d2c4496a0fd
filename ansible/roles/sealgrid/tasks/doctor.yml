---
# A running node holds the cards' memory, so that a second process may not even open them.
- name: Ask the doctor
  ansible.builtin.command: >-
    {{ _sealgrid_staged }} doctor --json {{ _sealgrid_doctor_options }}
    {{ '' if _sealgrid_before.state == 'stopped' else '--skip devices' }}
  register: _sealgrid_doctor
  changed_when: false
  failed_when: _sealgrid_doctor.rc != 0 and not _sealgrid_doctor.stdout.startswith('{')

- name: Show what would slow or stop the node
  ansible.builtin.debug:
    msg: "{{ findings }}"
  vars:
    checks: "{{ (_sealgrid_doctor.stdout | from_json).checks }}"
    held_by_the_node: "{{ [] if _sealgrid_before.state == 'stopped' else ['memory', 'network'] }}"
    findings: >-
      {{ checks | selectattr('level', '==', 'fail')
         + checks | selectattr('level', '==', 'warn') | rejectattr('check', 'in', held_by_the_node) }}
  when: not ansible_check_mode and findings != []
  failed_when: _sealgrid_doctor.rc != 0
