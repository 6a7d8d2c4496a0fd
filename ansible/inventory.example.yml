---
# Copy this to inventory.yml. roles/sealgrid/meta/argument_specs.yml describes every variable.
sealgrid:
  hosts:
    gpu1:
      ansible_host: 10.0.0.1
    gpu2:
      ansible_host: 10.0.0.2
    gpu3:
      # SSH goes to the name gpu3, and the farm's traffic to this address.
      sealgrid_address: 10.0.0.3
      # This host seals too: it has Lotus' parameter files, and keeps a card for other work.
      sealgrid_params_dir: /var/tmp/filecoin-proof-parameters
      sealgrid_params_fetch: false
      sealgrid_devices: [0, 1]

# The machines that run Curio, if any.
sealgrid_gateways:
  hosts:
    curio1:
      ansible_host: 10.0.0.11

# One machine for each lotus-miner, if any. Keep its token in Ansible's vault.
# sealgrid_lotus_workers:
#   hosts:
#     miner1:
#       ansible_host: 10.0.0.12
#       sealgrid_lotus_miner: TOKEN:/ip4/127.0.0.1/tcp/2345/http

# The machines that serve the console, if any. Its token is in farm/console-token.
sealgrid_consoles:
  hosts:
    gpu1:

all:
  vars:
    sealgrid_release: "{{ inventory_dir }}/../target/sealgrid-0.1.0-linux-x86_64.tar.gz"
    sealgrid_circuits: [porep-32GiB, window-32GiB, winning-32GiB, snap-32GiB]
    sealgrid_clients: [sealer]
