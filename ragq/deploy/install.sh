#!/bin/sh
# Install ragq from this bundle, with no network.  Usage: sh install.sh [FOLDER]
set -eu
bundle=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
if [ "$(id -u)" = 0 ]; then default=/opt/ragq; else default=$HOME/.local/ragq; fi
target=$(realpath --canonicalize-missing --no-symlinks -- "${1:-$default}")

# The wheels fit only the version of Python that gathered them.
version=$(cat "$bundle/python-version")
python=
for candidate in "${PYTHON:-python$version}" python3; do
  if "$candidate" -V 2>/dev/null | grep -qF " $version."; then
    python=$candidate
    break
  fi
done
if [ -z "$python" ]; then
  echo "This bundle needs Python $version. Install it, or set PYTHON." >&2
  exit 1
fi

"$python" -m venv "$target"
"$target/bin/python" -m pip install --quiet --isolated --no-index --force-reinstall --no-deps \
  "$bundle"/wheels/*.whl

# ragq looks here for prepared models before it looks in the user's cache.
if [ -d "$bundle/share" ]; then
  mkdir -p "$target/share/ragq"
  cp -R "$bundle/share/." "$target/share/ragq/"
  chmod -R a+rX "$target/share/ragq"
fi

# Put the folder into the unit. systemd reads %% as %, and sed must take \, & and | as text.
replacement=$(printf '%s' "$target" | sed 's/[\\&|]/\\&/g')
sed -e "s|/opt/ragq|$replacement|" -e '/^ExecStart=/s/%/%%/g' "$bundle/ragq.service" \
  > "$target/ragq.service"

echo "ragq is installed. Start it with: \"$target/bin/ragq\" serve"
case $target in
  *[\"\'\\]*) echo "To run it as a service, install it where the path has no quote or backslash." ;;
  *) echo "To run it as a service, see the top of $target/ragq.service" ;;
esac

if [ -d "$bundle/ollama" ]; then
  sh "$bundle/install-models.sh"
fi
