---
- name: Look at the node
  sealgrid_node_info:
  register: _sealgrid_before

# The node holds the cards' memory, and about as much of the host's as deriving needs.
- name: Drain and stop
  ansible.builtin.import_tasks: stop.yml

- name: Derive, and start the node again whatever happens
  block:
    - name: Derive the keys, which takes a GPU minutes for each
      ansible.builtin.command: "{{ _sealgrid_current }} params derive {{ item | quote }}"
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
      when: _sealgrid_before.state != 'stopped'

    - name: Wait until it is back in the farm
      ansible.builtin.import_tasks: return.yml
      when: _sealgrid_before.state != 'stopped'
