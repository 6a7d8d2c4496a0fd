---
- name: Look at the node
  sealgrid_node_info:
  register: _sealgrid_before

- name: Require a card that is sound, and that no other program may be using
  ansible.builtin.assert:
    that: _sealgrid_own_devices != []
    fail_msg: >-
      The node on {{ inventory_hostname }} is {{ _sealgrid_before.state }}, and has no card that is known to be neither
      paused, lent nor quarantined. Start or resume it, or name another host.
    quiet: true

# The node holds the cards' memory, and about as much of the host's as deriving needs.
- name: Drain and stop
  ansible.builtin.import_tasks: stop.yml

- name: Derive, and start the node again whatever happens
  block:
    - name: Derive the keys, which takes a GPU minutes for each
      ansible.builtin.command: "{{ _sealgrid_current }} params derive {{ item | quote }} --devices={{ _sealgrid_own_devices[0] | quote }}"
      loop: "{{ _sealgrid_derived_here }}"
      changed_when: true

    - name: Note that they are sound
      ansible.builtin.set_fact:
        _sealgrid_sound_keys: "{{ _sealgrid_sound_keys + _sealgrid_derived_here }}"
  always:
    - name: Start the node
      ansible.builtin.systemd_service:
        name: sealgrid
        state: started

    - name: Wait until it is back in the farm
      ansible.builtin.import_tasks: return.yml
