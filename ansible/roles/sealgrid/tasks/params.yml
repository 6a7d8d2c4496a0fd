---
- name: Fetch the official parameters
  when: sealgrid_params_fetch | bool
  block:
    # Another program's folder keeps its owner.
    - name: Make the parameters' folder if there is none
      ansible.builtin.command:
        argv: [install, --directory, --owner=sealgrid, --group=sealgrid, "{{ sealgrid_params_dir }}"]
        creates: "{{ sealgrid_params_dir }}"

    - name: Download what is missing, which can take hours
      ansible.builtin.command: >-
        {{ _sealgrid_staged }} params fetch {{ '' if _sealgrid_is_node else '--vk-only' }}
        {{ '--aggregation' if sealgrid_aggregation | bool else '' }}
        {{ gateway if sealgrid_params_gateway else '' }}
      vars:
        gateway: --ipfs-gateway={{ sealgrid_params_gateway | quote }}
      register: _sealgrid_fetch
      changed_when: _sealgrid_fetch.stdout is search('^(fetched|replaced) ', multiline=true)

- name: Check the parameters, which takes minutes the first time
  ansible.builtin.command: >-
    {{ _sealgrid_staged }} params check {{ '' if _sealgrid_is_node else '--vk-only' }}
    {{ '--aggregation' if sealgrid_aggregation | bool else '' }}
  changed_when: false
