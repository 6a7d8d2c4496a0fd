---
- name: Copy by way of the controller, since the hosts need not reach each other by SSH
  vars:
    holders: >-
      {{ ansible_play_hosts | map('extract', hostvars) | selectattr('_sealgrid_sound_keys', 'contains', _sealgrid_circuit)
         | map(attribute='inventory_hostname') | list }}
    lacking: >-
      {{ ansible_play_hosts | map('extract', hostvars) | selectattr('_sealgrid_key_paths', 'contains', _sealgrid_circuit)
         | map(attribute='inventory_hostname') | difference(holders) }}
    own: "{{ _sealgrid_key_paths[_sealgrid_circuit] }}"
    on_controller: "{{ _sealgrid_controller_dir }}/{{ _sealgrid_circuit }}.derived"
  when: lacking != []
  block:
    - name: Require a host that has the key
      ansible.builtin.assert:
        that: holders != []
        fail_msg: "{{ sealgrid_derive_on }} does not serve {{ _sealgrid_circuit }}. Run again, and name a host that does."
        quiet: true

    # With become, fetch would hold the whole file in memory. A key has no secret, and anyone may read it.
    - name: Fetch the key
      ansible.builtin.fetch:
        src: "{{ own }}"
        dest: "{{ on_controller }}"
        flat: true
      become: false
      when: inventory_hostname == holders[0]

    - name: Make the keys' folder if there is none
      ansible.builtin.command:
        argv: [install, --directory, --owner=sealgrid, --group=sealgrid, "{{ own | dirname }}"]
        creates: "{{ own | dirname }}"
      when: inventory_hostname in lacking

    - name: Copy the key
      ansible.builtin.copy:
        src: "{{ on_controller }}"
        dest: "{{ own }}"
        owner: sealgrid
        group: sealgrid
        mode: "0644"
      when: inventory_hostname in lacking

    - name: Check the copy against this host's parameters
      ansible.builtin.command: "{{ _sealgrid_current }} params derive {{ _sealgrid_circuit | quote }} --check"
      changed_when: false
      when: inventory_hostname in lacking

    - name: Delete the controller's copy
      ansible.builtin.file:
        path: "{{ on_controller }}"
        state: absent
      delegate_to: localhost
      become: false
      when: inventory_hostname == holders[0]
