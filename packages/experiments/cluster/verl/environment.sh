# Read by the scripts beside it.
CROSSTRAIN_EXPORT="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"
export CROSSTRAIN_EXPORT

# Only the export's own copies: the paths of the machine that made it mean nothing here.
export CROSSTRAIN_PLUGINS=
while IFS= read -r plugin; do
  CROSSTRAIN_PLUGINS="${CROSSTRAIN_PLUGINS:+$CROSSTRAIN_PLUGINS:}$CROSSTRAIN_EXPORT/$plugin"
done <"$CROSSTRAIN_EXPORT/plugins/list"
