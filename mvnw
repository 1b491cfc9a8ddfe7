#!/bin/sh
# Runs an installed Maven 3.8 or newer, or else a pinned one, fetched once into the user's cache.
set -eu

version=3.9.16
sha512=831a8591fe20c8243b1dbe7d71e3244f31d1665b0804b2e825e38cbbe5ce0cafb8338851f90780735568773e0a6cd07bbec107cda0b896b008b861075358b6f6
url=https://archive.apache.org/dist/maven/maven-3/$version/binaries/apache-maven-$version-bin.tar.gz
cache=$HOME/.cache/mcp-clickhousex
pinned=$cache/apache-maven-$version

has() { command -v "$1" >/dev/null 2>&1; }

fail() {
  echo "mvnw: $1" >&2
  exit 1
}

installed_is_recent() {
  has mvn && mvn -B -v 2>/dev/null | grep -Eq 'Apache Maven (3\.([89]|[1-9][0-9])|[4-9])\.'
}

download() {
  if has curl; then curl -fL --retry 2 --progress-bar -o "$1" "$url"; else wget -O "$1" "$url"; fi
}

digest() {
  if has sha512sum; then sha512sum; else shasum -a 512; fi <"$1" | cut -d ' ' -f 1
}

# Unpacks beside the final place and then renames, so that an interrupted run leaves no half Maven.
fetch_pinned() (
  mend="Try again, or install Maven 3.8 or newer."
  echo "mvnw: fetching Maven $version into $cache" >&2
  mkdir -p "$cache"
  work=$(mktemp -d "$cache/maven.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  trap 'exit 1' HUP INT TERM
  download "$work/maven.tar.gz" || fail "Cannot fetch $url with curl or wget. $mend"
  [ "$(digest "$work/maven.tar.gz")" = "$sha512" ] || fail "The download's SHA-512 is not the pinned one. $mend"
  tar -xzf "$work/maven.tar.gz" -C "$work"
  [ -d "$pinned" ] || mv "$work/apache-maven-$version" "$cache"
)

has "${JAVA_HOME:+$JAVA_HOME/bin/}javac" || fail "No JDK found. Install JDK 17 or newer, or point JAVA_HOME at one."
if installed_is_recent; then
  exec mvn "$@"
fi
[ -d "$pinned" ] || fetch_pinned
exec "$pinned/bin/mvn" "$@"
