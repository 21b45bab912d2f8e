# PostgreSQL with pgvector, PgBouncer and Redis. The tests start them on ports of their own (tests/support/services.ts).
apt_install redis-server pgbouncer procps
if command -v micromamba >/dev/null; then
  # Debian 12 has no pgvector. The folder is open to all, since under root the server runs as another user.
  postgres_prefix=$(mktemp -d)
  chmod 755 "$postgres_prefix"
  at_exit "rm -rf '$postgres_prefix'"
  micromamba create -y -q -p "$postgres_prefix/env" -c conda-forge postgresql pgvector >/dev/null
  export TEST_POSTGRES_BIN="$postgres_prefix/env/bin"
else
  apt_install postgresql
  apt_install "postgresql-$(ls /usr/lib/postgresql | sort -n | head -1)-pgvector"
fi
