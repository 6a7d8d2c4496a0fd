---
- name: Refuse to split the farm with another CA
  ansible.builtin.assert:
    that: theirs == [] or theirs | intersect(ours) != []
    fail_msg: >-
      This host trusts a CA that is not in {{ _sealgrid_controller_dir }}/ca. Restore that folder, or name it in
      sealgrid_controller_dir. If it is lost, remove.yml and site.yml make a new farm and keep the parameters.
    quiet: true
  vars:
    pem: "-----BEGIN[^-]*-----[^-]*"
    theirs: "{{ _sealgrid_before.ca | regex_findall(pem) }}"
    ours: "{{ lookup('ansible.builtin.file', _sealgrid_controller_dir ~ '/ca/ca.crt', errors='ignore') | default('', true) | regex_findall(pem) }}"

- name: Issue certificates on the controller
  delegate_to: localhost
  become: false
  throttle: 1
  block:
    - name: Create the CA
      ansible.builtin.command:
        argv: ["{{ _sealgrid_controller_release }}/bin/sealgrid", certs, init, "{{ _sealgrid_controller_dir }}/ca"]
        creates: "{{ _sealgrid_controller_dir }}/ca/ca.crt"

    - name: Issue certificates to the host and to the clients
      ansible.builtin.command:
        argv:
          - "{{ _sealgrid_controller_release }}/bin/sealgrid"
          - certs
          - issue
          - "{{ item }}"
          - --ca={{ _sealgrid_controller_dir }}/ca
          - --out={{ _sealgrid_controller_dir }}/members/{{ item }}
        creates: "{{ _sealgrid_controller_dir }}/members/{{ item }}/tls.crt"
      loop: "{{ [_sealgrid_member] + sealgrid_clients }}"

- name: Copy the host's certificate and key
  ansible.builtin.copy:
    src: "{{ _sealgrid_member_dir }}/{{ item }}"
    dest: /etc/{{ _sealgrid_service }}/tls/{{ item }}
    owner: sealgrid
    group: sealgrid
    mode: "{{ '0400' if item == 'tls.key' else '0444' }}"
  loop: [ca.crt, tls.crt, tls.key]
  diff: false

- name: Hand out the list of revoked certificates
  ansible.builtin.import_tasks: revocations.yml
  vars:
    _sealgrid_told: ["/etc/{{ _sealgrid_service }}"]
