---
- name: Wait for the keys, the test proof and the farm
  sealgrid_node_info:
    wait: "{{ sealgrid_ready_timeout }}"
    devices: "{{ _sealgrid_sound_devices }}"
    farm_nodes: "{{ ansible_play_batch | length if sealgrid_full_restart | bool else _sealgrid_before.farm_nodes }}"
