# shellcheck shell=bash
# Bare Debian hosts that boot systemd, and a controller, on a network that leads nowhere else.
# The caller is root, and sets $cache and $work.
: "${cache:?}" "${work:?}"

image=$cache/test-host
# Namespaces, control groups and containers carry this name, so that two runs do not meet.
farm=sealgrid-$(basename "$work" | tr -dc '[:alnum:]' | tail -c 6)
controller_address=192.0.2.1

# Hosts are named gpu1 to gpu9.
address_of() { printf '192.0.2.1%s\n' "${1#gpu}"; }

on_controller() { ip netns exec "$farm" "$@"; }

# usage: on HOST COMMAND...
on() { on_controller ssh -F "$work/ssh_config" "$1" "sudo ${*:2}"; }

# No Java, and nothing that a minimal server lacks.
make_image() {
    [[ ! -d $image ]] || return 0
    say "making a Debian image in $image..."
    rm -rf "$image.part"
    debootstrap --variant=minbase --include=systemd,systemd-sysv,dbus,openssh-server,python3,sudo,iproute2 \
        bookworm "$image.part" >"$work/debootstrap.log" || die "debootstrap failed; see $work/debootstrap.log."
    mv "$image.part" "$image"
}

make_controller() {
    ip netns add "$farm"
    ip -n "$farm" link set lo up
    ip -n "$farm" link add lan type bridge
    ip -n "$farm" address add "$controller_address/24" dev lan
    ip -n "$farm" link set lan up
    ssh-keygen -q -t ed25519 -N '' -f "$work/ssh_key"
    printf '%s\n' "User operator" "IdentityFile $work/ssh_key" "IdentitiesOnly yes" "BatchMode yes" \
        "UserKnownHostsFile $work/known_hosts" >"$work/ssh_config"
}

connect_host() {
    local host=$1 net=$farm-$1
    ip netns add "$net"
    ip -n "$farm" link add "$host" type veth peer name eth0 netns "$net"
    ip -n "$farm" link set "$host" master lan up
    ip -n "$net" address add "$(address_of "$host")/24" dev eth0
    ip -n "$net" link set eth0 up
    ip -n "$net" link set lo up
    printf '%s\n' "Host $host" "HostName $(address_of "$host")" >>"$work/ssh_config"
    echo "$(address_of "$host") $(<"$image/etc/ssh/ssh_host_ed25519_key.pub")" >>"$work/known_hosts"
}

make_disk() {
    local host=$1 disk=$work/$1/root
    mkdir -p "$work/$host"/{root,upper,overlay}
    mount -t overlay overlay -o "lowerdir=$image,upperdir=$work/$host/upper,workdir=$work/$host/overlay" "$disk"
    echo "$host" >"$disk/etc/hostname"
    printf '127.0.0.1 localhost\n127.0.1.1 %s\n' "$host" >"$disk/etc/hosts"
    : >"$disk/etc/resolv.conf"
    systemd-id128 new >"$disk/etc/machine-id"
    chroot "$disk" useradd --create-home --gid users --password '*' operator
    install -D -m 644 "$work/ssh_key.pub" "$disk/home/operator/.ssh/authorized_keys"
    echo 'operator ALL=(ALL) NOPASSWD: ALL' >"$disk/etc/sudoers.d/operator"
    # The image's timers would reach for Debian's servers.
    rm -f "$disk"/etc/systemd/system/timers.target.wants/*
}

# For each hierarchy in which systemd tracks processes, a new group below this script's own.
cgroups_of() {
    local mount
    findmnt --noheadings --raw --types cgroup2 --output TARGET | while read -r mount; do
        echo "$mount$(sed -n 's/^0:://p' "/proc/$$/cgroup")/$farm-$1"
    done
    findmnt --noheadings --raw --types cgroup --options name=systemd --output TARGET | while read -r mount; do
        echo "$mount$(sed -n 's/^[0-9]*:name=systemd://p' "/proc/$$/cgroup")/$farm-$1"
    done
}

# Runs until the host is switched off. A reboot ends systemd-nspawn with 133.
power() {
    local host=$1 group status=133
    shift
    for group in $(cgroups_of "$host"); do
        mkdir -p "$group"
    done
    while ((status == 133)); do
        status=0
        (
            for group in $(cgroups_of "$host"); do
                find "$group" -mindepth 1 -depth -type d -delete
                echo "$BASHPID" >"$group/cgroup.procs"
            done
            echo "$BASHPID" >"$work/$host/pid"
            exec systemd-nspawn --boot --quiet --register=no --keep-unit --console=read-only --link-journal=no \
                --resolv-conf=off --machine="$farm-$host" --directory="$work/$host/root" \
                --network-namespace-path="/run/netns/$farm-$host" "$@"
        ) || status=$?
    done
    rm -f "$work/$host/pid"
}

# usage: boot HOST [OPTION OF SYSTEMD-NSPAWN...]
boot() {
    connect_host "$1"
    make_disk "$1"
    power "$@" </dev/null &>"$work/$1/console.log" &
    await "SSH on $1" on "$1" true
}

# usage: await WHAT COMMAND...
await() {
    local end=$((SECONDS + 1800))
    until "${@:2}" &>/dev/null; do
        ((SECONDS < end)) || die "waited in vain for $1."
        sleep 2
    done
}

# Removes all that the functions above have made, but for the image and the logs.
dismantle() {
    local folder host group
    for folder in "$work"/gpu?; do
        [[ -d $folder ]] || continue
        host=$(basename "$folder")
        if [[ -f $folder/pid ]]; then
            on "$host" journalctl --no-pager >"$work/$host.log" || true
            # The container's init, whose end takes every other process with it.
            # shellcheck disable=SC2046
            kill -KILL $(ps -o pid= --ppid "$(<"$folder/pid")") || true
            await "$host to stop" test ! -f "$folder/pid"
        fi
        for group in $(cgroups_of "$host"); do
            [[ ! -d $group ]] || find "$group" -depth -type d -delete
        done
        ! mountpoint --quiet "$folder/root" || umount "$folder/root"
        rm -rf --one-file-system "$folder"/{root,upper,overlay}
        ip netns delete "$farm-$host"
    done
    if [[ -e /run/netns/$farm ]]; then
        # Clients, servers and SSH connections that were started on the controller.
        ip netns pids "$farm" | xargs --no-run-if-empty kill || true
        ip netns delete "$farm"
    fi
}
