#!/usr/bin/python
"""Tells what this host's node is doing, and waits for it."""

from __future__ import annotations

DOCUMENTATION = """
module: sealgrid_node_info
short_description: Describe this host's sealgrid node
description: Reads systemd, the node's health pages and the links to its releases. It changes nothing.
author: the sealgrid maintainers
options:
  service:
    description: The node, or a front end, which has no devices, and is ready once it has logged so.
    type: str
    choices: [sealgrid, sealgrid-gateway, sealgrid-lotus-worker, sealgrid-console]
    default: sealgrid
  wait:
    description: Wait so many seconds for the node to serve. Fail, with its log, if it does not, or if it exits.
    type: int
  devices:
    description: The devices that must be sound once it has loaded. By default all that it has.
    type: list
    elements: str
    default: []
  farm_nodes:
    description: How many nodes it must see, itself included.
    type: int
    default: 0
"""

EXAMPLES = """
- name: Wait for the node
  sealgrid_node_info:
    wait: 1800
"""

RETURN = """
state: {description: 'One of stopped, starting, loading, joining, ready and not serving.', type: str, returned: always}
devices: {description: The state of each device., type: dict, returned: always}
farm_nodes: {description: The nodes that it sees., type: int, returned: always}
revision: {description: What the running process was started with., type: dict, returned: always}
current: {description: The folder of the release that starts., type: str, returned: always}
proven: {description: The folder of the last release that passed its check., type: str, returned: always}
ca: {description: The certificates that the host trusts., type: str, returned: always}
"""

import json
import os
import re
import time
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

NODE = "sealgrid"
FRONT_ENDS = ("sealgrid-gateway", "sealgrid-lotus-worker", "sealgrid-console")
LOADED = ("ready", "not serving")
# A split farm looks for its other half every 10 s, and the smaller half then starts Ignite anew.
JOIN_SECONDS = 180
LOG_LINES = 40


def text_of(path: str) -> str:
    try:
        return Path(path).read_text(encoding="utf-8")
    except FileNotFoundError:
        return ""


def target_of(link: str) -> str:
    return os.readlink(link) if os.path.islink(link) else ""


def page(address: str, path: str) -> str:
    connection = HTTPConnection(address, timeout=30)
    try:
        connection.request("GET", path)
        return connection.getresponse().read().decode()
    finally:
        connection.close()


def device_states(metrics: str) -> dict[str, str]:
    samples = re.findall(r"^sealgrid_device_state\{(.*)\} 1(?:\.0)?$", metrics, re.MULTILINE)
    labels = [dict(re.findall(r'(\w+)="([^"]*)"', sample)) for sample in samples]
    return {label["device"]: label["state"] for label in labels}


def log_of(module: AnsibleModule, invocation: str) -> list[str]:
    match = f"_SYSTEMD_INVOCATION_ID={invocation}" if invocation else f"--unit={module.params['service']}"
    return module.run_command(["journalctl", "--no-pager", "--output=cat", match])[1].splitlines()


def look(module: AnsibleModule) -> dict[str, Any]:
    service = module.params["service"]
    _, shown, _ = module.run_command(["systemctl", "show", "--property=SubState,InvocationID", service], check_rc=True)
    unit = dict(line.split("=", 1) for line in shown.splitlines())
    running = unit["SubState"] in ("start-pre", "start", "running")
    node = {
        "state": "starting" if running else "stopped",
        "invocation": unit.get("InvocationID", ""),
        "devices": {},
        "farm_nodes": 0,
        "revision": json.loads(text_of(f"/run/{service}/revision.json") or "{}"),
        "current": target_of(f"/opt/{service}/current"),
        "proven": target_of(f"/opt/{service}/proven"),
        "ca": text_of(f"/etc/{service}/tls/ca.crt"),
    }
    if running and service in FRONT_ENDS:
        if any(" INFO ready" in line for line in log_of(module, node["invocation"])):
            node.update(state="ready")
    elif running and node["revision"]:
        try:
            state = page(node["revision"]["http"], "/readyz").strip()
            metrics = page(node["revision"]["http"], "/metrics")
        except (OSError, HTTPException):
            return node
        seen = re.search(r"^sealgrid_farm_nodes (\d+)", metrics, re.MULTILINE)
        node.update(state=state, devices=device_states(metrics), farm_nodes=int(seen[1]) if seen else 0)
    return node


def fail(module: AnsibleModule, invocation: str, why: str) -> None:
    module.fail_json(msg=why, log=log_of(module, invocation)[-LOG_LINES:])


def await_node(module: AnsibleModule) -> dict[str, Any]:
    wanted = module.params
    end = time.monotonic() + wanted["wait"]
    node = look(module)
    invocation = node["invocation"]
    while True:
        if node["state"] == "stopped" or node["invocation"] != invocation:
            fail(module, invocation, f"{wanted['service']} has exited")
        lack = f"{wanted['service']} is still {node['state']} after {wanted['wait']} s"
        if node["state"] in LOADED:
            states = {device: node["devices"].get(device, "missing") for device in wanted["devices"] or node["devices"]}
            unsound = [f"{device} is {state}" for device, state in states.items() if state in ("quarantined", "missing")]
            if unsound:
                fail(module, invocation, "the device " + ", and ".join(unsound))
            if node["farm_nodes"] >= wanted["farm_nodes"]:
                return node
            end = min(end, time.monotonic() + JOIN_SECONDS)
            lack = f"the node sees {node['farm_nodes']} of {wanted['farm_nodes']} nodes; can it reach its peers' ports?"
        if time.monotonic() >= end:
            fail(module, invocation, lack)
        time.sleep(2)
        node = look(module)


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "service": {"type": "str", "choices": [NODE, *FRONT_ENDS], "default": NODE},
            "wait": {"type": "int"},
            "devices": {"type": "list", "elements": "str", "default": []},
            "farm_nodes": {"type": "int", "default": 0},
        },
        supports_check_mode=True,
    )
    waits = module.params["wait"] is not None and not module.check_mode
    module.exit_json(changed=False, **(await_node(module) if waits else look(module)))


if __name__ == "__main__":
    main()
