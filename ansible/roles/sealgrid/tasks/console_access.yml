---
- name: Make the operators' token on the controller
  ansible.builtin.copy:
    content: "{{ lookup('ansible.builtin.password', '/dev/null', length=32, chars='ascii_letters,digits') }}\n"
    dest: "{{ _sealgrid_console_files.token }}"
    mode: "0600"
    force: false
  delegate_to: localhost
  become: false
  check_mode: false
  diff: false

- name: Install the token, and any key for HTTPS
  ansible.builtin.copy:
    src: "{{ item.value }}"
    dest: /etc/sealgrid-console/{{ item.key }}
    owner: sealgrid
    group: sealgrid
    mode: "0400"
  loop: "{{ _sealgrid_console_files | dict2items }}"
  loop_control:
    label: "{{ item.key }}"
  diff: false
