-- Gives each agent a role that owns its own schemas and nothing else. Postgres's image runs this when it makes the
-- database, and it can be run again. AGENTS is a list such as "lead=PASSWORD handbook=PASSWORD".

\set ON_ERROR_STOP on
\getenv team TEAM
\getenv agents AGENTS

CREATE EXTENSION IF NOT EXISTS vector;

CREATE TEMPORARY TABLE agents AS
  SELECT split_part(entry, '=', 1) AS name, substr(entry, strpos(entry, '=') + 1) AS password
  FROM regexp_split_to_table(trim(:'agents'), '\s+') AS entry;
CREATE TEMPORARY TABLE schemas AS
  SELECT name AS owner, 'a2a:' || :'team' || ':' || name || suffix AS name
  FROM agents, unnest(ARRAY['', ':documents']) AS suffix;

SELECT format('CREATE ROLE %I LOGIN', name) FROM agents WHERE name NOT IN (SELECT rolname FROM pg_roles) \gexec
SELECT format('ALTER ROLE %I PASSWORD %L', name, password) FROM agents \gexec

SELECT format('CREATE SCHEMA IF NOT EXISTS %I', name), format('ALTER SCHEMA %I OWNER TO %I', name, owner)
  FROM schemas \gexec
SELECT format('ALTER TABLE %I.%I OWNER TO %I', name, tablename, owner)
  FROM schemas JOIN pg_tables ON schemaname = name \gexec
SELECT format('ALTER ROUTINE %s OWNER TO %I', pg_proc.oid::regprocedure, owner)
  FROM schemas JOIN pg_namespace ON nspname = name JOIN pg_proc ON pronamespace = pg_namespace.oid \gexec
