/** The tables and functions of `mailbox.ts`. As a part of a migration, this never changes once it is released. */

const GOING_ON = "state NOT IN ('completed', 'failed', 'canceled', 'rejected')";

export function mailboxMigration(schema: string): string {
  const lock = (table: string, key: string): string =>
    `PERFORM pg_advisory_xact_lock('${schema}.${table}'::regclass::oid::integer, hashtext(${key}))`;
  // A function keeps its plans, and one that was made for an empty table would scan a full one.
  const language = "LANGUAGE plpgsql SET enable_seqscan = off";
  return `
  CREATE TABLE ${schema}.sent_events (
    num bigint GENERATED ALWAYS AS IDENTITY,
    id text COLLATE "C" PRIMARY KEY,
    name text COLLATE "C" NOT NULL,
    sender text COLLATE "C" NOT NULL,
    at bigint NOT NULL,
    -- Null once it is taken. The row stays, so that a repeat is known.
    data text
  );
  CREATE INDEX ON ${schema}.sent_events (name, num) WHERE data IS NOT NULL;
  CREATE INDEX ON ${schema}.sent_events (sender, at) WHERE data IS NOT NULL;
  CREATE INDEX ON ${schema}.sent_events (at);

  CREATE TABLE ${schema}.waiters (
    id text COLLATE "C" PRIMARY KEY,
    task_id text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    deadline bigint NOT NULL,
    schema text COLLATE "C",
    -- Null until it is given an event.
    data text,
    unwoken boolean NOT NULL DEFAULT false
  );
  CREATE INDEX ON ${schema}.waiters (name) WHERE data IS NULL;
  CREATE INDEX ON ${schema}.waiters (task_id);
  CREATE INDEX ON ${schema}.waiters (id) WHERE unwoken;

  CREATE FUNCTION ${schema}.post_event(
    _id text, _name text, _sender text, _at bigint, _data text,
    _since bigint, _max_kept integer, _fits text[], _misses text[]
  ) RETURNS json ${language} AS $$
  DECLARE
    _unchecked text[];
    _is_kept boolean;
  BEGIN
    ${lock("waiters", "_name")};
    IF EXISTS (SELECT FROM ${schema}.sent_events WHERE id = _id AND at >= _since) THEN
      RETURN json_build_object('outcome', 'repeated');
    END IF;
    DELETE FROM ${schema}.waiters WHERE name = _name AND data IS NULL
      AND (deadline < _at OR NOT coalesce((SELECT ${GOING_ON} FROM ${schema}.tasks WHERE id = task_id), false));
    _unchecked := ARRAY(
      SELECT schema FROM ${schema}.waiters WHERE name = _name AND data IS NULL AND schema IS NOT NULL
      EXCEPT SELECT unnest(_fits || _misses));
    IF cardinality(_unchecked) > 0 THEN
      RETURN json_build_object('outcome', 'unchecked', 'schemas', _unchecked);
    END IF;

    UPDATE ${schema}.waiters SET data = _data, unwoken = true
      WHERE name = _name AND data IS NULL AND (schema IS NULL OR schema = ANY(_fits));
    _is_kept := NOT FOUND;
    IF _is_kept THEN
      IF EXISTS (SELECT FROM ${schema}.waiters WHERE name = _name AND data IS NULL) THEN
        RETURN json_build_object('outcome', 'refused');
      END IF;
      ${lock("sent_events", "_sender")};
      IF (SELECT count(*) FROM ${schema}.sent_events WHERE sender = _sender AND at >= _since AND data IS NOT NULL)
        >= _max_kept THEN
        RETURN json_build_object('outcome', 'full');
      END IF;
    END IF;
    DELETE FROM ${schema}.sent_events WHERE id = _id;
    INSERT INTO ${schema}.sent_events (id, name, sender, at, data)
      VALUES (_id, _name, _sender, _at, CASE WHEN _is_kept THEN _data END);
    RETURN json_build_object('outcome', CASE WHEN _is_kept THEN 'kept' ELSE 'delivered' END);
  END $$;

  CREATE FUNCTION ${schema}.take_event(
    _id text, _task_id text, _name text, _deadline bigint, _schema text, _since bigint, _leaving boolean
  ) RETURNS json ${language} AS $$
  DECLARE
    _given json;
    _kept_id text;
    _data text;
  BEGIN
    ${lock("waiters", "_name")};
    IF NOT EXISTS (SELECT FROM ${schema}.tasks WHERE id = _task_id AND ${GOING_ON}) THEN RETURN NULL; END IF;
    SELECT json_build_object('data', data, 'taskId', task_id) INTO _given FROM ${schema}.waiters
      WHERE id = _id AND data IS NOT NULL;
    IF FOUND THEN RETURN _given; END IF;

    SELECT id, data INTO _kept_id, _data FROM ${schema}.sent_events
      WHERE name = _name AND data IS NOT NULL AND at BETWEEN _since AND _deadline ORDER BY num LIMIT 1;
    IF FOUND THEN UPDATE ${schema}.sent_events SET data = NULL WHERE id = _kept_id; END IF;
    DELETE FROM ${schema}.waiters WHERE id = _id;
    IF _data IS NOT NULL OR NOT _leaving THEN
      INSERT INTO ${schema}.waiters VALUES (_id, _task_id, _name, _deadline, _schema, _data);
    END IF;
    RETURN CASE WHEN _data IS NOT NULL THEN json_build_object('data', _data, 'taskId', _task_id) END;
  END $$;
  `;
}
