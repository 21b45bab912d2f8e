-- Gives each agent a role that owns its own schemas and nothing else. Postgres's image runs this when it makes the
-- database, and it can be run again. AGENTS is a list such as "lead=PASSWORD handbook=PASSWORD". ENTRIES lists those
-- at which runs begin, if the first is not the only one. They alone share the schema of the team's spending.

\set ON_ERROR_STOP on
\getenv team TEAM
\getenv agents AGENTS
\set entries ''
\getenv entries ENTRIES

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

\set spending 'a2a:' :team ':@spending'
CREATE TEMPORARY TABLE entries AS SELECT name FROM regexp_split_to_table(
  coalesce(nullif(trim(:'entries'), ''), split_part(trim(:'agents'), '=', 1)), '\s+') AS name;
CREATE SCHEMA IF NOT EXISTS :"spending";
SELECT format('GRANT ALL ON SCHEMA %I TO %I', :'spending', name),
  format('GRANT ALL ON ALL TABLES IN SCHEMA %I TO %I', :'spending', name) FROM entries \gexec
SELECT format('ALTER DEFAULT PRIVILEGES FOR ROLE %I IN SCHEMA %I GRANT ALL ON TABLES TO %I', maker.name, :'spending', other.name)
  FROM entries AS maker, entries AS other \gexec
