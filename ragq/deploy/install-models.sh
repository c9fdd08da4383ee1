#!/bin/sh
# Copy this bundle's Ollama models to where this machine's Ollama looks. install.sh runs this.
# Usage: [OLLAMA_MODELS=FOLDER] sh install-models.sh
set -eu
bundle=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)

# A system-wide Ollama uses the folder that its service names, or else its own user's home.
service_store=$(systemctl show ollama --property Environment --value 2>/dev/null |
  xargs printf '%s\n' | sed -n 's/^OLLAMA_MODELS=//p')
ollama_home=$(getent passwd ollama | cut -d: -f6)
store=${OLLAMA_MODELS:-${service_store:-${ollama_home:-$HOME}/.ollama/models}}

# Find the nearest folder that exists, and the outermost one that the copy will change.
existing=$store
changed=$store
while [ ! -d "$existing" ]; do
  changed=$existing
  existing=$(dirname -- "$existing")
done
if [ ! -w "$existing" ]; then
  echo "Ollama keeps its models in $store, which you may not write to. Run:" >&2
  echo "  sudo env OLLAMA_MODELS=\"$store\" sh \"$bundle/install-models.sh\"" >&2
  exit 1
fi

mkdir -p "$store"
# An earlier manifest may be a link to a blob, which must be replaced and not written through.
cp -R --remove-destination "$bundle/ollama/." "$store/"
if [ "$(id -u)" = 0 ]; then
  chown -R --reference="$existing" "$changed/"
fi
echo "Ollama's models are in $store."
