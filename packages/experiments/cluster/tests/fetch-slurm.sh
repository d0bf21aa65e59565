#!/usr/bin/env bash
# Unpacks Debian's Slurm and MUNGE into the cache, and prints where. It installs nothing, so that it needs no root
# and no service starts.
set -euo pipefail
target="${CROSSTRAIN_CACHE:-$HOME/.cache/crosstrain}/slurm"

if [ ! -d "$target" ]; then
  mkdir -p "$(dirname "$target")"
  work=$(mktemp -d "$target-XXXXXX")
  trap 'rm -rf "$work"' EXIT
  mkdir -p "$work/lists/partial" "$work/cache/archives/partial" "$work/root"
  apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o Debug::NoLocking=1)
  "${apt[@]}" update >&2
  "${apt[@]}" install --download-only --reinstall --no-install-recommends \
    slurmctld slurmd slurm-client slurm-wlm-basic-plugins munge iproute2 >&2
  for package in "$work"/cache/archives/*.deb; do dpkg-deb --extract "$package" "$work/root"; done
  mv -T "$work/root" "$target"
fi
echo "$target"
