# Read by the scripts beside it, which set `root` first.
export CROSSTRAIN_PYTHON="${CROSSTRAIN_PYTHON:-python3}"
export PYTHONPATH="$root/packages/trainer/src:$root/packages/rewards-python/src:$root/python${PYTHONPATH:+:$PYTHONPATH}"

while IFS= read -r plugin; do
  export CROSSTRAIN_PLUGINS="${CROSSTRAIN_PLUGINS:+$CROSSTRAIN_PLUGINS:}$root/$plugin"
done <"$root/plugins/list"

if [ -d "$root/python-packages" ]; then
  version=$("$CROSSTRAIN_PYTHON" -c 'import sys; print("%d.%d" % sys.version_info[:2])')
  if [ ! -d "$root/python-packages/$version" ]; then
    echo "crosstrain: $CROSSTRAIN_PYTHON is Python $version, and this archive's packages are for another." \
      "Set CROSSTRAIN_PYTHON, or pack again with --python-version $version." >&2
    exit 2
  fi
  for folder in "$root/python-packages/$version"/*; do
    export CROSSTRAIN_PACKAGES="${CROSSTRAIN_PACKAGES:+$CROSSTRAIN_PACKAGES:}$folder"
  done
fi
