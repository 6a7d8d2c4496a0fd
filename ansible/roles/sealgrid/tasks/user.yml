---
- name: Add the group
  ansible.builtin.group:
    name: sealgrid
    system: true

- name: Add the user
  ansible.builtin.user:
    name: sealgrid
    group: sealgrid
    system: true
    home: /var/lib/sealgrid
    create_home: false
    shell: /usr/sbin/nologin

- name: Make the folders
  ansible.builtin.file:
    path: "{{ item.path }}"
    state: directory
    owner: "{{ item.owner | default('root') }}"
    group: "{{ item.owner | default('root') }}"
    mode: "0755"
  loop:
    - path: /opt/{{ _sealgrid_service }}/releases
    - path: /etc/{{ _sealgrid_service }}/tls
    - path: /var/lib/sealgrid
    - path: /var/cache/sealgrid
      owner: sealgrid
  loop_control:
    label: "{{ item.path }}"

- name: Install the script that runs commands as the node
  ansible.builtin.template:
    src: as-node.j2
    dest: /opt/{{ _sealgrid_service }}/as-node
    mode: "0755"
