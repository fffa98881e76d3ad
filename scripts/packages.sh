# shellcheck shell=bash
# Sourced by the scripts that set a machine up.

# What configuring and building need.
# shellcheck disable=SC2034
build_packages=(g++ cmake ninja-build libfmt-dev libgtest-dev libgmock-dev libshaderc-dev libstb-dev libvulkan-dev
    nlohmann-json3-dev python3)

# install_missing PACKAGE...: installs those of these Debian packages that are not there, as root or through sudo.
install_missing() {
    local package missing=() as_root=()
    for package in "$@"; do
        if [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null) != installed* ]]; then
            missing+=("$package")
        fi
    done
    if ((${#missing[@]} == 0)); then
        return
    fi

    if ((EUID != 0)); then
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}
