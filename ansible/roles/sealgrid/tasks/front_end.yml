---
# Installs or upgrades the front end that _sealgrid_command names.
- name: Check the inventory and the host
  ansible.builtin.import_tasks: preflight.yml

- name: Check the release
  ansible.builtin.import_tasks: same_release.yml
  when: not _sealgrid_upgrading | default(false)

- name: Install the release and the certificates
  ansible.builtin.import_tasks: files.yml

- name: Install the verifying keys
  ansible.builtin.import_tasks: params.yml
  when: not _sealgrid_is_console

- name: Give a console its token
  ansible.builtin.import_tasks: console_access.yml
  when: _sealgrid_is_console

- name: Give a Lotus worker its miner
  ansible.builtin.import_tasks: lotus_miner.yml
  when: _sealgrid_command == 'lotus-worker'

- name: Install the settings and the units
  ansible.builtin.template:
    src: "{{ item.key }}"
    dest: "{{ item.value }}"
    mode: "0644"
  loop: "{{ files }}"
  loop_control:
    label: "{{ item.value }}"
  vars:
    common:
      sealgrid.conf.j2: /etc/{{ _sealgrid_service }}/sealgrid.conf
      sealgrid.service.j2: /etc/systemd/system/{{ _sealgrid_service }}.service
    socket:
      sealgrid-gateway.socket.j2: /etc/systemd/system/sealgrid-gateway.socket
    files: "{{ common | combine(socket if _sealgrid_is_gateway else {}) | dict2items }}"

- name: Record the configuration
  ansible.builtin.copy:
    content: "{{ _sealgrid_front_end_revision | to_nice_json }}\n"
    dest: /etc/{{ _sealgrid_service }}/revision.json
    mode: "0644"

- name: Enable the units
  ansible.builtin.systemd_service:
    name: "{{ _sealgrid_service }}.{{ item }}"
    enabled: true
    daemon_reload: true
  loop: "{{ ['socket', 'service'] if _sealgrid_is_gateway else ['service'] }}"

# That stops the service too. Every other restart leaves the socket open.
- name: Close a socket that has moved
  ansible.builtin.systemd_service:
    name: sealgrid-gateway.socket
    state: stopped
  when: _sealgrid_is_gateway and _sealgrid_before.revision.socket | default('') != _sealgrid_front_end_revision.socket

- name: Run the front end
  when: >-
    _sealgrid_before.state == 'stopped' or _sealgrid_before.revision != _sealgrid_front_end_revision
    or _sealgrid_before.current != _sealgrid_release_dir or _sealgrid_before.proven != _sealgrid_release_dir
  block:
    - name: Start the wanted release
      ansible.builtin.import_tasks: start_front_end.yml
      vars:
        _sealgrid_started_release: "{{ _sealgrid_release_dir }}"

    - name: Remember that the release works
      ansible.builtin.import_tasks: proven.yml
  rescue:
    - name: Start the old release
      ansible.builtin.import_tasks: start_front_end.yml
      vars:
        _sealgrid_started_release: "{{ _sealgrid_before.proven }}"
      when: _sealgrid_before.proven not in ['', _sealgrid_release_dir]

    - name: End the playbook
      ansible.builtin.fail:
        msg: >-
          The {{ _sealgrid_command }} on {{ inventory_hostname }} did not start.
          {{ '' if _sealgrid_before.proven in ['', _sealgrid_release_dir] else 'It was rolled back.' }}

- name: Keep only this release and the last
  ansible.builtin.import_tasks: prune.yml
  when: _sealgrid_before.proven != _sealgrid_release_dir
