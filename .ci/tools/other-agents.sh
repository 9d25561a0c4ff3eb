#!/usr/bin/env bash
# The real Gemini CLI, Copilot CLI, OpenCode and Grok clients, and what it takes to drive them with loopback as their only network.
set -euo pipefail
cd "$(dirname "$0")/../.."

{ command -v ip && command -v tmux; } >/dev/null || { apt-get update -qq && apt-get install -y -qq iproute2 tmux; }

install() {
  local folder=.tools/$1 package=$2 version=$3
  grep -qs "\"version\": \"$version\"" "$folder/node_modules/$package/package.json" ||
    npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund "$package@$version"
}
install other-agents @google/gemini-cli 0.72.0
install other-agents opencode-ai 1.19.5
install copilot @github/copilot 1.0.102
# A version from before OpenCode used SQLite.
install opencode-storage opencode-ai 1.1.65
install opencode-2 @opencode/cli 2.2.5

# Grok's package holds its program packed with Brotli.
grok=1.0.41
install grok @xai-official/grok $grok
[ -x .tools/grok/grok-$grok ] || {
  node -e 'process.stdin.pipe(zlib.createBrotliDecompress()).pipe(process.stdout)' \
    <.tools/grok/node_modules/@xai-official/grok-linux-"$(node -p process.arch)"/bin/grok.br >.tools/grok/grok-$grok
  chmod +x .tools/grok/grok-$grok
}
