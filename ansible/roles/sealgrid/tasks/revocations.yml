---
# Members reread it, so it is no part of a revision, and restarts nothing.
- name: Hand out the list of revoked certificates
  when: _sealgrid_revocations is file
  block:
    - name: Copy the list to the host
      ansible.builtin.copy:
        src: "{{ _sealgrid_revocations }}"
        dest: "{{ item }}/tls/ca.crl"
        mode: "0644"
      loop: "{{ _sealgrid_told }}"
      diff: false

    - name: Copy it into the clients' folders
      ansible.builtin.copy:
        src: "{{ _sealgrid_revocations }}"
        dest: "{{ _sealgrid_controller_dir }}/members/{{ item }}/ca.crl"
        mode: "0644"
      loop: "{{ sealgrid_clients }}"
      when: (_sealgrid_controller_dir ~ '/members/' ~ item) is directory
      delegate_to: localhost
      become: false
      throttle: 1
      diff: false
