---
- name: Refuse misspelt variables
  ansible.builtin.assert:
    that: unknown == []
    fail_msg: "The role has no variable {{ unknown | join(' or ') }}. It has {{ known | join(', ') }}."
    quiet: true
  vars:
    known: "{{ (lookup('ansible.builtin.file', role_path ~ '/meta/argument_specs.yml') | from_yaml).argument_specs.main.options | list }}"
    unknown: "{{ query('ansible.builtin.varnames', '^sealgrid_') | difference(known) }}"

- name: Refuse settings that have a variable
  ansible.builtin.assert:
    that: doubled == []
    fail_msg: "sealgrid_settings cannot set {{ doubled | join(' or ') }}; use the role's variable."
    quiet: true
  vars:
    doubled: "{{ sealgrid_settings | list | intersect(_sealgrid_member_settings | list + _sealgrid_node_settings | list + ['cluster', 'insecure']) }}"

# The console would refuse too, but only after the one that runs had been stopped.
- name: Require HTTPS or a proxy for a console beyond loopback
  ansible.builtin.assert:
    that:
      - (sealgrid_console_https_cert == '') == (sealgrid_console_https_key == '')
      - on_loopback or sealgrid_console_https_cert != '' or sealgrid_console_behind_proxy | bool
    fail_msg: >-
      Beyond loopback a console needs sealgrid_console_behind_proxy, or sealgrid_console_https_cert and
      sealgrid_console_https_key, which go together.
    quiet: true
  vars:
    on_loopback: "{{ sealgrid_console_listen.startswith(('127.', 'localhost:', '[::1]')) }}"
  when: _sealgrid_is_console

- name: Unpack the release on the controller
  ansible.builtin.import_tasks: controller.yml

- name: Gather facts
  ansible.builtin.setup:
    gather_subset: ["!all", "!min", platform, service_mgr, network]

- name: Require a host that can run the release
  ansible.builtin.assert:
    that: item.holds
    fail_msg: "{{ item.otherwise }}"
    quiet: true
  loop:
    - name: platform
      holds: "{{ ansible_facts.architecture == 'x86_64' and ansible_facts.service_mgr == 'systemd' }}"
      otherwise: A node needs Linux on x86-64, with systemd.
    - name: address
      holds: "{{ not _sealgrid_is_node or sealgrid_address in ansible_facts.all_ipv4_addresses | default([]) + ['127.0.0.1'] }}"
      otherwise: >-
        {{ sealgrid_address }} is not an IPv4 address of this host. Set sealgrid_address to one of
        {{ ansible_facts.all_ipv4_addresses | default([]) | join(', ') }}.
    - name: circuits
      holds: "{{ sealgrid_circuits | length > 0 }}"
      otherwise: sealgrid_circuits names no circuit.
  loop_control:
    label: "{{ item.name }}"

- name: Check for GPUs
  when: _sealgrid_needs_gpus
  block:
    - name: Ask the driver
      ansible.builtin.command: nvidia-smi --list-gpus
      register: _sealgrid_driver
      changed_when: false
      failed_when: false
      check_mode: false

    - name: Require the driver
      ansible.builtin.assert:
        that: _sealgrid_driver.rc == 0
        fail_msg: >-
          nvidia-smi lists no GPU: {{ _sealgrid_driver.stdout | default('') or _sealgrid_driver.msg }}.
          Install NVIDIA's driver, or set sealgrid_devices to [cpu].
        quiet: true

    - name: Require a release with kernels
      ansible.builtin.assert:
        that: _sealgrid_manifest.cuda != 'none'
        fail_msg: "{{ _sealgrid_archive }} was packaged --without-cuda, so it cannot use this host's GPUs."
        quiet: true

- name: Look at the node
  sealgrid_node_info:
    service: "{{ _sealgrid_service }}"
  register: _sealgrid_before
