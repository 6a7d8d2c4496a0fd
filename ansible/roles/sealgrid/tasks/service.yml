---
- name: Put the settings to use
  ansible.builtin.template:
    src: sealgrid.conf.j2
    dest: /etc/sealgrid/sealgrid.conf
    mode: "0644"

- name: Put the release to use
  ansible.builtin.file:
    src: "{{ _sealgrid_release_dir }}"
    dest: /opt/sealgrid/current
    state: link
    follow: false
  register: _sealgrid_link

- name: Install the command
  ansible.builtin.copy:
    src: sealgrid
    dest: /usr/local/bin/sealgrid
    mode: "0755"

- name: Install the unit
  ansible.builtin.template:
    src: sealgrid.service.j2
    dest: /etc/systemd/system/sealgrid.service
    mode: "0644"

- name: Enable the unit
  ansible.builtin.systemd_service:
    name: sealgrid
    enabled: true
    daemon_reload: true

- name: Record the configuration
  ansible.builtin.copy:
    content: "{{ _sealgrid_revision | to_nice_json }}\n"
    dest: /etc/sealgrid/revision.json
    mode: "0644"

- name: Look at the node again
  sealgrid_node_info:
  register: _sealgrid_before

# One that has loaded may have work, and is left to restart.yml.
- name: Start the node
  ansible.builtin.systemd_service:
    name: sealgrid
    state: restarted
  register: _sealgrid_start
  when: >-
    _sealgrid_before.state == 'stopped' or _sealgrid_link is changed
    or (_sealgrid_outdated and _sealgrid_before.state in ['starting', 'loading', 'joining'])

- name: Wait for the node, unless a restart is still to come
  when: _sealgrid_start is changed or not _sealgrid_outdated
  block:
    - name: Wait for the keys to load, and for the test proof
      sealgrid_node_info:
        wait: "{{ sealgrid_ready_timeout }}"

    - name: Remember that the release works
      ansible.builtin.import_tasks: proven.yml

    - name: Wait until the nodes are one farm
      sealgrid_node_info:
        wait: "{{ sealgrid_ready_timeout }}"
        farm_nodes: "{{ ansible_play_batch | length }}"
      register: _sealgrid_after

    - name: Report
      ansible.builtin.debug:
        msg: >-
          {{ _sealgrid_after.revision.name | default(inventory_hostname) }} is {{ _sealgrid_after.state }}, with
          {{ _sealgrid_after.devices | join(', ') }}, and sees {{ _sealgrid_after.farm_nodes }} of the inventory's
          {{ groups.sealgrid | length }} nodes.
