---
argument_specs:
  main:
    short_description: Install a node, and start it if it does not run
    options: &options
      sealgrid_release:
        type: path
        required: true
        description: The archive from bin/package, on the controller.
      sealgrid_circuits:
        type: list
        elements: str
        required: true
        description: The circuits that the node serves, such as porep-32GiB.
      sealgrid_address:
        type: str
        description: The host's IPv4 address on the farm's network. By default ansible_host.
      sealgrid_port:
        type: int
        default: 47500
        description: The node's discovery port.
      sealgrid_http:
        type: str
        default: 127.0.0.1:9470
        description: Where the node serves metrics and health, in plain HTTP.
      sealgrid_devices:
        type: list
        elements: raw
        default: [all]
        description: All GPUs, some by number or UUID, or cpu.
      sealgrid_params_dir:
        type: path
        default: /var/lib/sealgrid/params
        description: The host's folder of parameter files.
      sealgrid_params_fetch:
        type: bool
        description: Whether to download missing files. By default yes, unless they are test parameters.
      sealgrid_params_gateway:
        type: str
        default: ""
        description: The IPFS gateways to download from, in order and joined by commas, if not the two that Lotus uses.
      sealgrid_aggregation:
        type: bool
        default: false
        description: Whether to fetch and check the .srs file too, which a front end needs for non-interactive sectors.
      sealgrid_test_params:
        type: bool
        default: false
        description: Accept files without the official digest. The chain rejects their proofs.
      sealgrid_test_proof:
        type: bool
        default: true
        description: Whether each device must make a valid proof before it takes work.
      sealgrid_settings:
        type: dict
        default: {}
        description: More keys for the settings file, such as device-memory.
      sealgrid_java_options:
        type: str
        default: ""
        description: More options for the JVM.
      sealgrid_gateway_listen:
        type: str
        default: 127.0.0.1:9820
        description: Where a gateway takes calls, as ADDRESS:PORT or unix:PATH.
      sealgrid_gateway_group:
        type: str
        default: sealgrid
        description: The group that may use a gateway's unix socket.
      sealgrid_gateway_http:
        type: str
        default: ""
        description: Where a gateway serves metrics and health, in plain HTTP.
      sealgrid_lotus_miner:
        type: str
        default: ""
        no_log: true
        description: The value of MINER_API_INFO for a Lotus worker, as TOKEN:ADDRESS.
      sealgrid_lotus_listen:
        type: str
        default: 127.0.0.1:3457
        description: Where a Lotus worker takes its miner's calls, as ADDRESS:PORT.
      sealgrid_lotus_http:
        type: str
        default: ""
        description: Where a Lotus worker serves metrics and health, in plain HTTP.
      sealgrid_console_listen:
        type: str
        default: 127.0.0.1:9830
        description: Where a console serves its page.
      sealgrid_console_https_cert:
        type: str
        default: ""
        description: The console's certificate for HTTPS, as an absolute path on the controller.
      sealgrid_console_https_key:
        type: str
        default: ""
        description: That certificate's key.
      sealgrid_console_behind_proxy:
        type: bool
        default: false
        description: Whether a proxy does HTTPS for the console, and decides who may look.
      sealgrid_controller_dir:
        type: path
        description: Where the controller keeps the CA and the certificates. By default farm, beside the inventory.
      sealgrid_clients:
        type: list
        elements: str
        default: []
        description: The names of clients that get a certificate.
      sealgrid_ready_timeout:
        type: int
        default: 1800
        description: The seconds in which a node must load its keys, pass its test proof and join.
      sealgrid_force_drain:
        type: bool
        default: false
        description: Drain even the last node that serves a circuit. A farm of one host always does.
      sealgrid_full_restart:
        type: bool
        default: false
        description: Upgrade all hosts at once. It must be given with --extra-vars.
      sealgrid_before_reboot:
        type: str
        default: ""
        description: A shell command for root to run between stopping the node and rebooting.
      sealgrid_derive_on:
        type: str
        default: ""
        description: The host whose node may be stopped to derive the keys that no host has.
      sealgrid_revoke:
        type: str
        default: ""
        description: The certificate to revoke, or its folder, from the controller's folder.
  stage:
    short_description: Unpack a release beside the running one, and check it
    options: *options
  reboot:
    short_description: Drain the node, and reboot its host
    options: *options
  derive:
    short_description: Derive each key once, and copy it to the nodes that lack it
    options: *options
  remove:
    short_description: Drain the node, and uninstall it
    options: *options
  gateway:
    short_description: Install or upgrade a gateway
    options: *options
  console:
    short_description: Install or upgrade a console
    options: *options
  revoke:
    short_description: Revoke a certificate, and hand out the list
    options: *options
