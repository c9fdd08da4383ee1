#!/bin/sh
# Install ragq from this bundle, with no network.  Usage: sh install.sh [FOLDER]
set -eu
bundle=$(cd "$(dirname "$0")" && pwd)
if [ "$(id -u)" = 0 ]; then target=${1:-/opt/ragq}; else target=${1:-$HOME/.local/ragq}; fi
version=$(cat "$bundle/python-version")

for python in "${PYTHON:-python$version}" python3 ""; do
  "$python" -V 2>/dev/null | grep -q " $version\." && break
done
[ -n "$python" ] || { echo "This bundle needs Python $version. Install it, or set PYTHON." >&2; exit 1; }

"$python" -m venv "$target"
"$target/bin/python" -m pip install --quiet --isolated --no-index --force-reinstall --no-deps "$bundle"/wheels/*.whl
mkdir -p "$target/share/ragq"
[ ! -d "$bundle/share" ] || cp -R "$bundle/share/." "$target/share/ragq/"
sed "s|/opt/ragq|$target|" "$bundle/ragq.service" > "$target/ragq.service"
if [ -d "$bundle/ollama" ]; then
  store=${OLLAMA_MODELS:-$HOME/.ollama/models}
  mkdir -p "$store"
  cp -R "$bundle/ollama/." "$store/"
  echo "The Ollama model is in $store."
fi
echo "Installed. Start it with: $target/bin/ragq serve"
echo "To run it as a service, see the top of $target/ragq.service"
