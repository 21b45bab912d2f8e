# The HWP reader, an optional peer. It is installed apart, since its own optional parts take 500 MB.
peers=$(mktemp -d)
at_exit "rm -rf '$peers'"
npm install --prefix "$peers" --omit=optional --ignore-scripts --no-audit --no-fund kordoc@4
export NODE_PATH="$peers/node_modules"
