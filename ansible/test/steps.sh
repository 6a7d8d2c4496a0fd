# shellcheck shell=bash
# A farm's life, step by step, on the hosts of hosts.sh. The caller sets $params, and makes $work/first.tar.gz
# and, from release 0.1.0, $work/old.tar.gz.
: "${root:?}" "${work:?}" "${params:?}" "${farm:?}" "${controller_address:?}"

job=$root/node/src/main/resources/io/sealgrid/node/cli/sealed-2KiB.json.xz
sealgrid=$work/release/bin/sealgrid
# Lotus' folder, which the unit's private /var/tmp would hide.
host_params=/var/tmp/filecoin-proof-parameters

circuit=porep-2KiB
playbooks=$root/ansible
gateways=()
consoles=()
lotus_workers=()

# usage: expect WHAT COMMAND...
expect() { "${@:2}" || die "FAILED: expected that $1. The logs are in $work."; }

# usage: inventory RELEASE HOST...
inventory() {
    local host
    {
        echo '[sealgrid]'
        for host in "${@:2}"; do
            # A proof costs a CPU a minute, so only one host makes test proofs.
            echo "$host sealgrid_address=$(address_of "$host") $([[ $host == gpu3 ]] || echo sealgrid_test_proof=False)"
        done
        printf '%s\n' '[sealgrid_gateways]' "${gateways[@]}" '[sealgrid_consoles]' "${consoles[@]}" \
            '[sealgrid_lotus_workers]' "${lotus_workers[@]}" \
            '[all:vars]' "ansible_ssh_common_args='-F $work/ssh_config'" \
            "sealgrid_release=$work/$1.tar.gz" "sealgrid_params_dir=$host_params" "sealgrid_test_params=True" \
            "sealgrid_circuits=['$circuit']" "sealgrid_devices=['cpu']" "sealgrid_clients=['sealer']"
    } >"$work/inventory"
}

# The output goes to last.log, and is kept in ansible.log.
play() {
    local status=0
    ANSIBLE_CONFIG=$playbooks/ansible.cfg ANSIBLE_SSH_CONTROL_PATH_DIR=$work/ssh on_controller \
        ansible-playbook --inventory "$work/inventory" "$playbooks/$1" "${@:2}" </dev/null &>"$work/last.log" || status=$?
    printf '\n$ ansible-playbook %s\n' "$*" | cat - "$work/last.log" >>"$work/ansible.log"
    return "$status"
}

passes() { expect "$1 passes" play "$@"; }

# Ansible folds long messages.
said() { tr -s ' \n' ' ' <"$work/last.log" | grep -cF -- "$1" >/dev/null; }

# usage: refuses MESSAGE PLAYBOOK OPTION...
refuses() {
    ! play "${@:2}" || expect "$2 fails" false
    expect "$2 says '$1'" said "$1"
}

client() {
    on_controller "$sealgrid" "$@" --tls "$work/farm/members/sealer" \
        --cluster "$(address_of gpu1),$(address_of gpu2),$(address_of gpu3)"
}

ready_nodes() { client status --json | python3 -c 'import json, sys; print(sum(n["state"] == "ready" for n in json.load(sys.stdin)["nodes"]))'; }

# The identity of each host's process, which a restart changes.
processes() { for host; do on "$host" systemctl show --value --property=InvocationID sealgrid; done; }

log_of() { on "$1" journalctl --no-pager --output=cat --unit=sealgrid; }

logged() { log_of "$1" | grep -cE -- "$2" >/dev/null; }

# usage: runs RELEASE HOST...
runs() {
    local host id
    id=$(sha256sum "$work/$1.tar.gz" | cut -c1-16)
    for host in "${@:2}"; do
        expect "$host runs the $1 release" \
            on "$host" "grep -q releases/$id/ /proc/\$(systemctl show --value --property=MainPID sealgrid)/cmdline"
    done
    expect "the farm has $(($# - 1)) ready nodes" test "$(ready_nodes)" == $(($# - 1))
}

make_releases() {
    pack() { tar --create --directory "$work" "${@:2}" release | gzip --fast >"$work/$1.tar.gz"; }
    sh "$root/ansible/roles/sealgrid/files/unpack" "$work/first.tar.gz" "$work/release"
    pack second
    # It passes every check until the node opens its HTTP port, or the gateway its socket.
    pack broken --exclude='micrometer-*' --exclude='grpc-*'
    # Only its description differs, which is what the playbook goes by.
    sed -i 's/"ignite": "[^"]*"/"ignite": "99.0.0"/' "$work/release/release.json"
    pack newer-ignite
    pack broken-newer-ignite --exclude='micrometer-*'
}

boot_hosts() {
    make_controller
    for host in gpu1 gpu2 gpu3; do
        boot "$host" --bind-ro="$params:$host_params"
    done
}

mistakes_are_named_and_start_no_node() {
    inventory first gpu1
    refuses "no variable sealgrid_device." site.yml -e sealgrid_device=cpu
    refuses "unable to convert to int" site.yml -e sealgrid_port=many
    refuses "Install NVIDIA's driver" site.yml -e sealgrid_devices=all
    refuses "did you mean" site.yml -e '{"sealgrid_settings": {"witness-thread": 1}}'
    refuses "FAIL porep-2KiB" site.yml -e sealgrid_test_params=false -e sealgrid_params_fetch=false

    mkdir -p "$work/gateway"
    ip netns exec "$farm" python3 -m http.server --bind "$controller_address" --directory "$work/gateway" 8000 \
        &>"$work/gateway.log" &
    refuses "HTTP status 404" site.yml -e sealgrid_test_params=false -e sealgrid_params_dir=/var/lib/sealgrid/params \
        -e "sealgrid_params_gateway=http://$controller_address:8000/"
    kill $!
    expect "gpu1 has no unit" on gpu1 test ! -e /etc/systemd/system/sealgrid.service
}

two_bare_hosts_become_a_farm() {
    inventory first gpu1 gpu2
    passes site.yml
    runs first gpu1 gpu2
    expect "the CA's key is on no host" test -z "$(find "$work"/gpu?/upper -name ca.key)"
    expect "a client without a certificate is refused" grep -q "wants a certificate" \
        <(on_controller "$sealgrid" status --cluster "$(address_of gpu1)" 2>&1)
}

adding_a_host_restarts_no_other() {
    local before
    before=$(processes gpu1 gpu2)
    inventory first gpu1 gpu2 gpu3
    passes site.yml
    runs first gpu1 gpu2 gpu3
    expect "gpu3 made its test proof" logged gpu3 "test proof of porep-2KiB on cpu is valid"
    expect "gpu1 knows the new peer" on gpu1 grep -q "$(address_of gpu3)" /etc/sealgrid/sealgrid.conf
    expect "the others ran on" test "$(processes gpu1 gpu2)" == "$before"
}

a_second_run_changes_nothing() {
    passes site.yml
    expect "nothing changed" test "$(grep -c ' changed=0 ' "$work/last.log")" == 3
    passes site.yml --check
    expect "nothing would change" test "$(grep -c ' changed=0 ' "$work/last.log")" == 3
}

a_broken_release_is_rolled_back() {
    local before
    before=$(processes gpu2 gpu3)
    inventory broken gpu1 gpu2 gpu3
    refuses "Run upgrade.yml" site.yml
    refuses "gpu1 was rolled back" upgrade.yml
    expect "the playbook shows the cause" said "micrometer"
    runs first gpu1 gpu2 gpu3
    expect "the others ran on" test "$(processes gpu2 gpu3)" == "$before"
}

proofs() { wc -l <"$work/proofs"; }

# usage: proved_or_ended COUNT PID
proved_or_ended() { (($(proofs) >= $1)) || ! kill -0 "$2"; }

busy() { client status --json | grep -o '"partition"' | wc -l | grep -qx "$1"; }

# The client prints verified proofs in order and stops at the first failure, so a lost job would end or stall the list.
an_upgrade_under_load_loses_no_job() {
    local jobs=() load submitted
    for _ in {1..200}; do jobs+=("$job"); done
    ip netns exec "$farm" "$sealgrid" prove "${jobs[@]}" --fresh --at-once 3 --params "$params" --test-params \
        --tls "$work/farm/members/sealer" --cluster "$(address_of gpu1),$(address_of gpu2),$(address_of gpu3)" \
        >"$work/proofs" 2>"$work/client.log" &
    load=$!
    await "three running partitions" busy 3
    inventory second gpu1 gpu2 gpu3
    passes upgrade.yml
    submitted=$(($(proofs) + 3))
    await "the jobs from the time of the upgrade" proved_or_ended "$submitted" "$load"
    expect "the client met no failure" kill "$load"
    wait "$load" || true
    expect "every job has a proof of its own" test "$(sort -u "$work/proofs" | wc -l)" -ge "$submitted"
    sed -n "${submitted}p" "$work/proofs" >"$work/proof"
    expect "the last proof is valid" "$sealgrid" verify "$job" "$work/proof" --params "$params" --test-params
    expect "gpu1 finished its work while it drained" \
        grep -q "proved partition" <(log_of gpu1 | tac | sed -n '/is drained/,/told to drain/{p;/told to drain/q}')
    runs second gpu1 gpu2 gpu3
    say "all $submitted jobs that were submitted before the upgrade's end were proved"
}

a_removed_host_is_drained_first() {
    refuses "with --limit" remove.yml
    local drains
    drains=$(log_of gpu3 | grep -c "is drained" || true)
    passes remove.yml --limit gpu3
    expect "gpu3 was drained" test "$(log_of gpu3 | grep -c "is drained")" == $((drains + 1))
    expect "gpu3 has no key left" on gpu3 test ! -e /etc/sealgrid
    inventory second gpu1 gpu2
    runs second gpu1 gpu2
}

a_rebooted_host_comes_back() {
    local boot
    boot=$(on gpu1 cat /proc/sys/kernel/random/boot_id)
    passes reboot.yml --limit gpu1 -e '{"sealgrid_before_reboot": "journalctl -u sealgrid -n 8 -o cat >/root/before"}'
    expect "gpu1 was drained first" on gpu1 grep -q drained /root/before
    expect "gpu1 booted" test "$(on gpu1 cat /proc/sys/kernel/random/boot_id)" != "$boot"
    runs second gpu1 gpu2
}

the_last_node_is_not_drained() {
    on gpu2 systemctl stop sealgrid
    refuses "sealgrid_force_drain" reboot.yml --limit gpu1
    passes add.yml
    runs second gpu1 gpu2
}

new_settings_and_certificates_restart_their_nodes() {
    local before
    before=$(processes gpu1)
    rm -r "$work/farm/members/gpu2"
    passes site.yml
    expect "gpu1 ran on" test "$(processes gpu1)" == "$before"
    expect "gpu2 has its new certificate" cmp "$work/farm/members/gpu2/tls.crt" <(on gpu2 cat /etc/sealgrid/tls/tls.crt)

    # add.yml leaves the restart undone, as an interrupted run would.
    passes add.yml -e sealgrid_http=127.0.0.1:9471
    expect "add.yml restarted nothing" test "$(processes gpu1)" == "$before"
    passes site.yml -e sealgrid_http=127.0.0.1:9471
    expect "gpu1 took the new port" on gpu1 "ss -ltn | grep -q :9471"
    runs second gpu1 gpu2
    refuses "trusts a CA that is not in" site.yml -e "sealgrid_controller_dir=$work/another"
}

# An empty gRPC message. The answer names the farm's devices.
gateway_sees_the_farm() {
    printf '\0\0\0\0\0' | on_controller curl --silent --noproxy '*' --max-time 600 --http2-prior-knowledge \
        --header 'content-type: application/grpc' --header 'te: trailers' --data-binary @- \
        "http://$(address_of gpu3):9820/cuzk.v1.ProvingEngine/GetStatus" | grep -ac CPU >/dev/null
}

gateways_run_alone_and_beside_a_node() {
    gateways=("gpu1 sealgrid_gateway_listen=unix:/run/sealgrid-gateway.sock" "gpu3 sealgrid_gateway_listen=$(address_of gpu3):9820")
    inventory second gpu1 gpu2
    passes site.yml -e sealgrid_http=127.0.0.1:9471
    expect "gpu1 has the unix socket" on gpu1 test -S /run/sealgrid-gateway.sock
    expect "gpu3's gateway answers" gateway_sees_the_farm
    passes site.yml --limit gpu3
    expect "nothing changed" said " changed=0 "
}

a_broken_gateway_is_rolled_back_behind_its_socket() {
    local socket=(on gpu3 systemctl show --value --property=InvocationID sealgrid-gateway.socket) before
    before=$("${socket[@]}")
    inventory broken gpu1 gpu2
    refuses "was rolled back" upgrade.yml --limit gpu3
    expect "the socket stayed open" test "$("${socket[@]}")" == "$before"
    expect "gpu3's gateway answers" gateway_sees_the_farm
    passes remove.yml --limit gpu3
    expect "gpu3 listens no more" on gpu3 "ss -ltn | grep -c :9820 | grep -qx 0"
    gateways=("${gateways[0]}")
}

a_lotus_worker_joins_and_keeps_its_token_from_a_wrong_one() {
    local token=eyJh.right.c2ln address=/ip4/$controller_address/tcp/2345/http miner
    ip netns exec "$farm" python3 "$root/ansible/test/miner.py" "$controller_address" 2345 "$token" &>"$work/miner.log" &
    miner=$!
    lotus_workers=("gpu3 sealgrid_lotus_miner=$token:$address sealgrid_lotus_listen=$(address_of gpu3):3457")
    inventory second gpu1 gpu2
    passes site.yml --limit gpu3
    await "the worker's session" grep -q WorkerConnect "$work/miner.log"
    passes site.yml --limit gpu3
    expect "nothing changed" said " changed=0 "
    refuses "refuses the token" site.yml --limit gpu3 -e "sealgrid_lotus_miner=eyJh.wrong.c2ln:$address"
    expect "the worker has its token" test "$(on gpu3 cat /etc/sealgrid-lotus-worker/token)" == "$token"

    # A result of an earlier process, which only a drain delivers.
    echo '{"method": "ReturnSealCommit2", "params": []}' |
        on gpu3 "tee /var/lib/sealgrid-lotus-worker/lotus-calls/00000000-0000-0000-0000-000000000002.result" >/dev/null
    passes remove.yml --limit gpu3
    expect "the miner got the result" grep -q ReturnSealCommit2 "$work/miner.log"
    expect "gpu3 has no token left" on gpu3 test ! -e /etc/sealgrid-lotus-worker
    expect "no token was shown" test "$(grep -cF "$token" "$work/ansible.log")" == 0
    kill "$miner"
    lotus_workers=()
}

another_ignite_needs_a_full_restart() {
    inventory broken-newer-ignite gpu1 gpu2
    refuses "needs a full restart" upgrade.yml
    refuses "gpu2 was rolled back" upgrade.yml -e sealgrid_full_restart=true
    runs second gpu1 gpu2
    inventory newer-ignite gpu1 gpu2
    passes upgrade.yml -e sealgrid_full_restart=true
    runs newer-ignite gpu1 gpu2
    expect "gpu1's gateway was upgraded too" \
        test "$(on gpu1 readlink /opt/sealgrid{,-gateway}/proven | xargs -n 1 basename | uniq | wc -l)" == 1
    expect "two releases are kept" test "$(on gpu1 ls /opt/sealgrid/releases | wc -l)" == 2
}

# The steps after this one have a new farm, with a circuit whose key a CPU can derive.
the_last_hosts_are_removed() {
    passes remove.yml --limit gpu1,gpu2 -e sealgrid_force_drain=true
    expect "gpu1 has no key left" on gpu1 test ! -e /etc/sealgrid -a ! -e /etc/sealgrid-gateway
    rm -r "$work/farm"
}

a_farm_of_the_first_release_is_upgraded() {
    circuit=window-2KiB
    gateways=("gpu3 sealgrid_gateway_listen=$(address_of gpu3):9820")
    sh "$root/ansible/roles/sealgrid/files/unpack" "$work/old.tar.gz" "$work/old"
    inventory old gpu1 gpu2
    playbooks=$work/old/ansible passes site.yml
    inventory first gpu1 gpu2
    refuses "needs a full restart" upgrade.yml
    passes upgrade.yml -e sealgrid_full_restart=true
    runs first gpu1 gpu2
    expect "gpu3's gateway answers" gateway_sees_the_farm
}

# usage: page HOST PORT/PATH [OPTION OF CURL...]
page() { on_controller curl --silent --show-error --fail --noproxy '*' "${@:3}" "http://$(address_of "$1"):$2"; }

a_console_and_state_folders_are_installed() {
    gateways=("${gateways[0]} sealgrid_gateway_http=$(address_of gpu3):9471")
    consoles=("gpu3 sealgrid_console_listen=$(address_of gpu3):9830 sealgrid_console_behind_proxy=True")
    inventory first gpu1 gpu2
    passes site.yml
    expect "the console shows gpu2" grep -q "$(address_of gpu2)" <(page gpu3 9830/api/devices)
    expect "it takes the controller's token" \
        page gpu3 9830/api/login --output /dev/null --data "{\"token\": \"$(<"$work/farm/console-token")\"}"
    expect "the gateway can be scraped" grep -q "^sealgrid_gateway_ready 1" <(page gpu3 9471/metrics)
    expect "it has a journal" on gpu3 test -f /var/lib/sealgrid-gateway/journal.db
}

status_has() { client status | grep -c -- "$1" >/dev/null; }

# The command is root's, whose processes the node must see.
a_loan_outlives_a_restart() {
    # A container has a boot id of its own, but the unit's /proc shows the kernel's. A real host has only one.
    on gpu1 umount /proc/sys/kernel/random/boot_id
    on gpu1 systemd-run --quiet --unit=loan sealgrid device lend "$(address_of gpu1):47500" -- sleep infinity
    await "the loan" logged gpu1 "is paused"
    on gpu1 systemctl restart sealgrid
    await "the loan after the restart" status_has "lent to process"
    refuses "neither paused, lent nor quarantined" derive.yml -e sealgrid_derive_on=gpu1
    on gpu1 systemctl stop loan
    await "the card's return" logged gpu1 "device cpu is serving"
}

a_key_is_derived_once_and_copied() {
    local key=/var/cache/sealgrid/derived/$circuit.test.derived before
    refuses "sealgrid_derive_on=HOST" derive.yml
    passes derive.yml -e sealgrid_derive_on=gpu1
    expect "gpu2 has gpu1's key" cmp <(on gpu1 cat "$key") <(on gpu2 cat "$key" || echo missing)
    before=$(processes gpu1 gpu2)
    passes derive.yml
    expect "a second run restarts nothing" test "$(processes gpu1 gpu2)" == "$before"
    runs first gpu1 gpu2
}

logged_by_a_node() { logged gpu1 "$1" || logged gpu2 "$1"; }

a_connected_member_is_revoked_without_a_restart() {
    local before
    before=$(processes gpu1 gpu2)
    passes revoke.yml -e sealgrid_revoke=members/gpu3-console
    await "the cut" logged_by_a_node "cutting a connection.*gpu3-console"
    expect "the nodes ran on" test "$(processes gpu1 gpu2)" == "$before"
    expect "the client has the list" cmp "$work/farm/ca/ca.crl" "$work/farm/members/sealer/ca.crl"
    expect "gpu3's gateway answers" gateway_sees_the_farm
    passes remove.yml --limit gpu3
    expect "a removed member can be revoked" \
        "$sealgrid" certs revoke "$work/farm/removed/gpu3-gateway" --ca "$work/farm/ca"
}

steps=(
    mistakes_are_named_and_start_no_node
    two_bare_hosts_become_a_farm
    adding_a_host_restarts_no_other
    a_second_run_changes_nothing
    a_broken_release_is_rolled_back
    an_upgrade_under_load_loses_no_job
    a_removed_host_is_drained_first
    a_rebooted_host_comes_back
    the_last_node_is_not_drained
    new_settings_and_certificates_restart_their_nodes
    gateways_run_alone_and_beside_a_node
    a_broken_gateway_is_rolled_back_behind_its_socket
    a_lotus_worker_joins_and_keeps_its_token_from_a_wrong_one
    another_ignite_needs_a_full_restart
    the_last_hosts_are_removed
    a_farm_of_the_first_release_is_upgraded
    a_console_and_state_folders_are_installed
    a_loan_outlives_a_restart
    a_key_is_derived_once_and_copied
    a_connected_member_is_revoked_without_a_restart
)

run_steps() {
    local step start
    for step in "${steps[@]}"; do
        start=$SECONDS
        "$step"
        say "ok: ${step//_/ } ($((SECONDS - start)) s)"
    done
}
