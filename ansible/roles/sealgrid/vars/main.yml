---
# A front end has a unit, a certificate and releases of its own, so that it can share a host with a node.
_sealgrid_command: node
_sealgrid_is_node: "{{ _sealgrid_command == 'node' }}"
_sealgrid_is_gateway: "{{ _sealgrid_command == 'gateway' }}"
_sealgrid_is_console: "{{ _sealgrid_command == 'console' }}"
_sealgrid_suffix: "{{ '' if _sealgrid_is_node else '-' ~ _sealgrid_command }}"
_sealgrid_service: sealgrid{{ _sealgrid_suffix }}
_sealgrid_member: "{{ inventory_hostname }}{{ _sealgrid_suffix }}"

_sealgrid_needs_gpus: "{{ _sealgrid_is_node and sealgrid_devices not in [['cpu'], 'cpu'] }}"
_sealgrid_archive: "{{ sealgrid_release | expanduser | realpath }}"
_sealgrid_controller_dir: "{{ sealgrid_controller_dir | expanduser | realpath }}"
_sealgrid_member_dir: "{{ _sealgrid_controller_dir }}/members/{{ _sealgrid_member }}"

# A release is known by its content, since two builds may have one version.
_sealgrid_release_id: "{{ _sealgrid_archive_stat.stat.checksum[:16] }}"
_sealgrid_release_dir: /opt/{{ _sealgrid_service }}/releases/{{ _sealgrid_release_id }}
_sealgrid_controller_release: "{{ _sealgrid_controller_dir }}/releases/{{ _sealgrid_release_id }}"
_sealgrid_manifest: "{{ lookup('ansible.builtin.file', _sealgrid_controller_release ~ '/release.json') | from_json }}"

# The wanted release with the wanted settings, neither of which need be in use yet.
_sealgrid_staged: >-
  /opt/{{ _sealgrid_service }}/as-node env SEALGRID_SETTINGS=/etc/{{ _sealgrid_service }}/staged.conf
  {{ _sealgrid_release_dir }}/bin/sealgrid

_sealgrid_current: /opt/sealgrid/as-node /opt/sealgrid/current/bin/sealgrid

# A size alone stands for its circuits. Winning PoSt would gain only milliseconds.
_sealgrid_derivable: >-
  {{ (sealgrid_circuits.split(',') if sealgrid_circuits is string else sealgrid_circuits) | map('trim')
     | map('regex_replace', '(?i)^[0-9]+ ?[kmg]?i?b?$', 'porep-\g<0>,window-\g<0>,snap-\g<0>')
     | join(',') | split(',') | select | reject('match', '(?i)winning') | list }}
_sealgrid_derived_here: "{{ _sealgrid_absent_keys | intersect(_sealgrid_derivable) }}"

_sealgrid_member_settings:
  tls: /etc/{{ _sealgrid_service }}/tls
  params: "{{ sealgrid_params_dir }}"
  test-params: "{{ sealgrid_test_params | bool }}"
  circuits: "{{ sealgrid_circuits }}"
_sealgrid_node_settings:
  listen: "{{ sealgrid_address }}:{{ sealgrid_port }}"
  http: "{{ sealgrid_http }}"
  devices: "{{ sealgrid_devices }}"
_sealgrid_all_settings: >-
  {{ _sealgrid_member_settings | combine(_sealgrid_node_settings if _sealgrid_is_node else {}, sealgrid_settings) }}

_sealgrid_state_dir: /var/lib/sealgrid-{{ _sealgrid_command }}

# The first release has messages of version 3, and no --state or gateway --http.
_sealgrid_options: >-
  {{ _sealgrid_later_options[_sealgrid_command] | select | list if _sealgrid_manifest.messages > 3 else [] }}
_sealgrid_later_options:
  node:
    - --state={{ _sealgrid_state_dir }}
  gateway:
    - --state={{ _sealgrid_state_dir }}
    - "{{ '--http=' ~ sealgrid_gateway_http if sealgrid_gateway_http else '' }}"
  lotus-worker:
    - --state={{ _sealgrid_state_dir }}
    - --listen={{ sealgrid_lotus_listen }}
    - "{{ '--http=' ~ sealgrid_lotus_http if sealgrid_lotus_http else '' }}"
  console:
    - --listen={{ sealgrid_console_listen }}
    - --token-file=/etc/sealgrid-console/token
    - "{{ '--https-cert=/etc/sealgrid-console/https.crt' if sealgrid_console_https_cert else '' }}"
    - "{{ '--https-key=/etc/sealgrid-console/https.key' if sealgrid_console_https_key else '' }}"
    - "{{ '--behind-proxy' if sealgrid_console_behind_proxy | bool else '' }}"

# By their names on the host.
_sealgrid_console_files: >-
  {{ {'token': _sealgrid_controller_dir ~ '/console-token', 'https.crt': sealgrid_console_https_cert | expanduser,
      'https.key': sealgrid_console_https_key | expanduser} | dict2items | selectattr('value') | items2dict }}

_sealgrid_revocations: "{{ _sealgrid_controller_dir }}/ca/ca.crl"

_sealgrid_environment: >-
  {{ _sealgrid_common_environment
     | combine({'LOTUS_MINER_PATH': '/etc/' ~ _sealgrid_service} if _sealgrid_command == 'lotus-worker' else {}) }}
_sealgrid_common_environment:
  SEALGRID_SETTINGS: /etc/{{ _sealgrid_service }}/sealgrid.conf
  SEALGRID_JAVA_OPTS: "{{ sealgrid_java_options }}"
  XDG_CACHE_HOME: /var/cache
  CUDA_CACHE_PATH: /var/cache/sealgrid/cuda

# All that a running node must be restarted for. Its peers are left out, so that adding a host restarts no other.
_sealgrid_revision:
  name: "{{ _sealgrid_node_settings.listen }}"
  http: "{{ sealgrid_http }}"
  settings: "{{ _sealgrid_all_settings }}"
  unit: "{{ lookup('ansible.builtin.template', 'sealgrid.service.j2') | hash('sha256') }}"
  certificates: >-
    {{ lookup('ansible.builtin.file', _sealgrid_member_dir ~ '/tls.crt', _sealgrid_member_dir ~ '/ca.crt') | hash('sha256') }}

_sealgrid_front_end_revision:
  socket: "{{ lookup('ansible.builtin.template', 'sealgrid-gateway.socket.j2') | hash('sha256') }}"
  settings: "{{ _sealgrid_all_settings }}"
  unit: "{{ _sealgrid_revision.unit }}"
  certificates: "{{ _sealgrid_revision.certificates }}"
  options: "{{ _sealgrid_options }}"
  access: "{{ query('ansible.builtin.file', *_sealgrid_console_files.values()) | join | hash('sha256') if _sealgrid_is_console else '' }}"

_sealgrid_outdated: "{{ _sealgrid_before.revision != _sealgrid_revision }}"

# A card that was bad before is no reason to stop or to roll back.
_sealgrid_sound_devices: "{{ _sealgrid_before.devices | dict2items | rejectattr('value', '==', 'quarantined') | map(attribute='key') }}"
_sealgrid_own_devices: >-
  {{ _sealgrid_before.devices | dict2items | selectattr('value', 'in', ['serving', 'drained']) | map(attribute='key') }}
