#!/usr/bin/env bash
# The GitHub action: downloads the release that this checkout belongs to, and runs `forecheck check`.
set -euo pipefail

fail() {
  echo "error: $*" >&2
  exit 2
}

case $RUNNER_OS-$RUNNER_ARCH in
  Linux-X64) platform=linux-amd64 ;;
  Linux-ARM64) platform=linux-arm64 ;;
  macOS-X64) platform=darwin-amd64 ;;
  macOS-ARM64) platform=darwin-arm64 ;;
  *) fail "forecheck has no binary for $RUNNER_OS on $RUNNER_ARCH. Use a Linux or macOS runner on X64 or ARM64" ;;
esac

version=$(sed -n 's/^version = "\(.*\)"$/\1/p' "$(dirname "$0")/../Cargo.toml")
archive=forecheck-$version-$platform.tar.gz
url=${INPUT_DOWNLOAD_URL:-$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v$version}
folder=$(mktemp -d "$RUNNER_TEMP/forecheck.XXXXXX")

for file in "$archive" SHA256SUMS; do
  curl -fsSL --retry 2 -o "$folder/$file" --url "$url/$file" || fail "cannot download $file of forecheck $version"
done
expected=$(awk -v name="$archive" '$2 == name { print $1 }' "$folder/SHA256SUMS")
actual=$(openssl dgst -sha256 -r "$folder/$archive" | cut -d' ' -f1)
[ "$actual" = "$expected" ] || fail "$archive does not match its checksum"
tar -xzf "$folder/$archive" -C "$folder" forecheck
echo "$folder" >>"$GITHUB_PATH"

base=${INPUT_BASE:-auto}
if [ "$base" = auto ]; then
  base=${TARGET_COMMIT:-none}
  # The event may name an older commit of the target than the one that the pull request was merged with.
  if [ "$GITHUB_EVENT_NAME" = pull_request ]; then
    parents=$(git cat-file commit HEAD 2>/dev/null | sed -n '/^$/q; s/^parent //p') || true
    if [ "$(wc -w <<<"$parents")" -eq 2 ] && [ "$(git rev-parse HEAD)" = "${GITHUB_SHA:-$(git rev-parse HEAD)}" ]; then
      base=${parents%%$'\n'*}
    fi
  fi
  # A checkout is shallow by default. If this fails, forecheck says what to do.
  [ "$base" = none ] || git cat-file -e "$base" 2>/dev/null || git fetch --quiet --depth=1 origin "$base" || true
fi
options=(--output github --summary "$GITHUB_STEP_SUMMARY")
[ "$base" = none ] || options+=("--base=$base")

# The inputs are split at white space, and are not expanded in any other way.
set -o noglob
# shellcheck disable=SC2086
exec "$folder/forecheck" check "${options[@]}" ${INPUT_ARGS:-} -- ${INPUT_PATHS:-.}
