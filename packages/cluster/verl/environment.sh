# Read by the scripts beside it.
CROSSTRAIN_EXPORT="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"
export CROSSTRAIN_EXPORT
