---
- name: Check the command line
  ansible.builtin.import_tasks: named.yml

- name: Look for the front end's units
  ansible.builtin.find:
    paths: /etc/systemd/system
    patterns: ["{{ _sealgrid_service }}.socket", "{{ _sealgrid_service }}.service"]
  register: _sealgrid_units

# The socket goes first, or a call would start the service again.
- name: Stop the front end
  ansible.builtin.systemd_service:
    name: "{{ item | basename }}"
    state: stopped
    enabled: false
  loop: "{{ _sealgrid_units.files | map(attribute='path') | sort(reverse=true) }}"

# The miner would wait for them for ever.
- name: Finish a Lotus worker's calls
  ansible.builtin.command:
    cmd: >-
      /opt/{{ _sealgrid_service }}/as-node timeout {{ sealgrid_ready_timeout }}
      /opt/{{ _sealgrid_service }}/current/bin/sealgrid lotus-worker --drain
      {{ _sealgrid_later_options[_sealgrid_command] | join(' ') }}
    removes: /var/lib/{{ _sealgrid_service }}/lotus-calls/*
  when: _sealgrid_command == 'lotus-worker'

- name: Uninstall the front end
  ansible.builtin.import_tasks: uninstall.yml
  vars:
    _sealgrid_other_files: "{{ _sealgrid_units.files | map(attribute='path') }}"
