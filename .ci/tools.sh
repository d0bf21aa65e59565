# Gets what the checks need beside Node and Python. The downloads overlap.

system_programs() {
  if [ -z "${CROSSTRAIN_CHROMIUM:-}" ] && ! command -v chromium chromium-browser google-chrome >/dev/null; then
    as_root=()
    if [ "$(id -u)" != 0 ]; then as_root=(sudo); fi
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq --yes --no-install-recommends chromium fonts-liberation >/dev/null
  fi
  # Unpacked into the cache, which takes no root and starts no service.
  if command -v apt-get >/dev/null; then bash packages/experiments/cluster/tests/fetch-slurm.sh >/dev/null; fi
}
system_programs &
system_job=$!

# Tests that start with an empty cache would each fetch their own.
if ! uv --version >/dev/null 2>&1; then
  uv_folder="${CROSSTRAIN_CACHE:-$HOME/.cache/crosstrain}/uv"
  if [ ! -x "$uv_folder/bin/uv" ]; then python3 -m pip install --quiet --target "$uv_folder" uv; fi
  export PATH="$uv_folder/bin:$PATH"
fi

npm run -s setup
# The largest download, which the other environments with PyTorch link to.
npx tsx tools/python.ts trainer -c ''
wait "$system_job"
