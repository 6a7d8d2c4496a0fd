---
- name: Install the gateway
  vars:
    _sealgrid_is_gateway: true
  block:
    - name: Check the inventory and the host
      ansible.builtin.import_tasks: preflight.yml

    - name: Check the release
      ansible.builtin.import_tasks: same_release.yml
      when: not _sealgrid_upgrading | default(false)

    - name: Install the release and the certificates
      ansible.builtin.import_tasks: files.yml

    - name: Install the verifying keys
      ansible.builtin.import_tasks: params.yml

    - name: Install the settings and the units
      ansible.builtin.template:
        src: "{{ item.key }}"
        dest: "{{ item.value }}"
        mode: "0644"
      loop: "{{ files | dict2items }}"
      loop_control:
        label: "{{ item.value }}"
      vars:
        files:
          sealgrid.conf.j2: /etc/sealgrid-gateway/sealgrid.conf
          sealgrid.service.j2: /etc/systemd/system/sealgrid-gateway.service
          sealgrid-gateway.socket.j2: /etc/systemd/system/sealgrid-gateway.socket

    - name: Record the configuration
      ansible.builtin.copy:
        content: "{{ _sealgrid_gateway_revision | to_nice_json }}\n"
        dest: /etc/sealgrid-gateway/revision.json
        mode: "0644"

    - name: Enable the units
      ansible.builtin.systemd_service:
        name: sealgrid-gateway.{{ item }}
        enabled: true
        daemon_reload: true
      loop: [socket, service]

    # That stops the service too. Every other restart leaves the socket open.
    - name: Close a socket that has moved
      ansible.builtin.systemd_service:
        name: sealgrid-gateway.socket
        state: stopped
      when: _sealgrid_before.revision.socket | default('') != _sealgrid_gateway_revision.socket

    - name: Run the gateway
      when: >-
        _sealgrid_before.state == 'stopped' or _sealgrid_before.revision != _sealgrid_gateway_revision
        or _sealgrid_before.current != _sealgrid_release_dir or _sealgrid_before.proven != _sealgrid_release_dir
      block:
        - name: Start the wanted release
          ansible.builtin.import_tasks: start_gateway.yml
          vars:
            _sealgrid_started_release: "{{ _sealgrid_release_dir }}"

        - name: Remember that the release works
          ansible.builtin.import_tasks: proven.yml
      rescue:
        - name: Start the old release
          ansible.builtin.import_tasks: start_gateway.yml
          vars:
            _sealgrid_started_release: "{{ _sealgrid_before.proven }}"
          when: _sealgrid_before.proven not in ['', _sealgrid_release_dir]

        - name: End the playbook
          ansible.builtin.fail:
            msg: >-
              The gateway on {{ inventory_hostname }} did not start.
              {{ '' if _sealgrid_before.proven in ['', _sealgrid_release_dir] else 'It was rolled back.' }}

    - name: Keep only this release and the last
      ansible.builtin.import_tasks: prune.yml
      when: _sealgrid_before.proven != _sealgrid_release_dir
