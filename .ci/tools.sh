# Gets the programs that the checks need beside Node and Python.

# pip would take most of the time allowed to install PyTorch three times. uv links one copy.
if ! uv --version >/dev/null 2>&1; then
  uv_folder="${CROSSTRAIN_CACHE:-$HOME/.cache/crosstrain}/uv"
  if [ ! -x "$uv_folder/bin/uv" ]; then python3 -m pip install --quiet --target "$uv_folder" uv; fi
  export PATH="$uv_folder/bin:$PATH"
fi

if [ -z "${CROSSTRAIN_CHROMIUM:-}" ] && ! command -v chromium chromium-browser google-chrome >/dev/null; then
  as_root=()
  if [ "$(id -u)" != 0 ]; then as_root=(sudo); fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends chromium fonts-liberation >/dev/null
fi

# Unpacked into the cache, which takes no root and starts no service.
if command -v apt-get >/dev/null; then bash packages/cluster/tests/fetch-slurm.sh >/dev/null; fi
