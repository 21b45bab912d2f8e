CREATE SCHEMA "a2a:fixture:@spending";
CREATE SCHEMA "a2a:fixture:clerk";
CREATE SCHEMA "a2a:fixture:critic";
CREATE SCHEMA "a2a:fixture:desk";
CREATE SCHEMA "a2a:fixture:graph";
CREATE SCHEMA "a2a:fixture:handbook";
CREATE SCHEMA "a2a:fixture:handbook:documents";
CREATE SCHEMA "a2a:fixture:keeper";
CREATE SCHEMA "a2a:fixture:writer";
CREATE FUNCTION "a2a:fixture:@spending".add_to_totals() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:@spending".totals AS totals VALUES (NEW.person, NEW.day, NEW.agent, NEW.model, NEW."modelCalls", NEW."inputTokens", NEW."outputTokens", NEW."costUsd", NEW."estimatedUsd", NEW."unpricedCalls", NEW."agentRuns", NEW."modelRuns")
    ON CONFLICT (person, day, agent, model) DO UPDATE SET "modelCalls" = totals."modelCalls" + excluded."modelCalls", "inputTokens" = totals."inputTokens" + excluded."inputTokens", "outputTokens" = totals."outputTokens" + excluded."outputTokens", "costUsd" = totals."costUsd" + excluded."costUsd", "estimatedUsd" = totals."estimatedUsd" + excluded."estimatedUsd", "unpricedCalls" = totals."unpricedCalls" + excluded."unpricedCalls", "agentRuns" = totals."agentRuns" + excluded."agentRuns", "modelRuns" = totals."modelRuns" + excluded."modelRuns";
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:@spending".used(who text, first_day integer) RETURNS double precision
    LANGUAGE plpgsql
    AS $$ BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('a2a:quota'), hashtext(who));
    RETURN (SELECT coalesce(sum("costUsd"), 0) FROM "a2a:fixture:@spending".totals WHERE person = who AND day >= first_day) + (SELECT coalesce(sum("costUsd"), 0) FROM "a2a:fixture:@spending".calls WHERE open = 1 AND person = who AND day >= first_day);
  END $$;
CREATE FUNCTION "a2a:fixture:clerk".post_event(_id text, _name text, _sender text, _at bigint, _data text, _since bigint, _max_kept integer, _fits text[], _misses text[]) RETURNS json
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
  DECLARE
    _unchecked text[];
    _is_kept boolean;
  BEGIN
    PERFORM pg_advisory_xact_lock('"a2a:fixture:clerk".waiters'::regclass::oid::integer, hashtext(_name));
    IF EXISTS (SELECT FROM "a2a:fixture:clerk".sent_events WHERE id = _id AND at >= _since) THEN
      RETURN json_build_object('outcome', 'repeated');
    END IF;
    DELETE FROM "a2a:fixture:clerk".waiters WHERE name = _name AND data IS NULL
      AND (deadline < _at OR NOT coalesce((SELECT state NOT IN ('completed', 'failed', 'canceled', 'rejected') FROM "a2a:fixture:clerk".tasks WHERE id = task_id), false));
    _unchecked := ARRAY(
      SELECT schema FROM "a2a:fixture:clerk".waiters WHERE name = _name AND data IS NULL AND schema IS NOT NULL
      EXCEPT SELECT unnest(_fits || _misses));
    IF cardinality(_unchecked) > 0 THEN
      RETURN json_build_object('outcome', 'unchecked', 'schemas', _unchecked);
    END IF;
    UPDATE "a2a:fixture:clerk".waiters SET data = _data, unwoken = true
      WHERE name = _name AND data IS NULL AND (schema IS NULL OR schema = ANY(_fits));
    _is_kept := NOT FOUND;
    IF _is_kept THEN
      IF EXISTS (SELECT FROM "a2a:fixture:clerk".waiters WHERE name = _name AND data IS NULL) THEN
        RETURN json_build_object('outcome', 'refused');
      END IF;
      PERFORM pg_advisory_xact_lock('"a2a:fixture:clerk".sent_events'::regclass::oid::integer, hashtext(_sender));
      IF (SELECT count(*) FROM "a2a:fixture:clerk".sent_events WHERE sender = _sender AND at >= _since AND data IS NOT NULL)
        >= _max_kept THEN
        RETURN json_build_object('outcome', 'full');
      END IF;
    END IF;
    DELETE FROM "a2a:fixture:clerk".sent_events WHERE id = _id;
    INSERT INTO "a2a:fixture:clerk".sent_events (id, name, sender, at, data)
      VALUES (_id, _name, _sender, _at, CASE WHEN _is_kept THEN _data END);
    RETURN json_build_object('outcome', CASE WHEN _is_kept THEN 'kept' ELSE 'delivered' END);
  END $$;
CREATE FUNCTION "a2a:fixture:clerk".take_event(_id text, _task_id text, _name text, _deadline bigint, _schema text, _since bigint, _leaving boolean) RETURNS json
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
  DECLARE
    _given json;
    _kept_id text;
    _data text;
  BEGIN
    PERFORM pg_advisory_xact_lock('"a2a:fixture:clerk".waiters'::regclass::oid::integer, hashtext(_name));
    IF NOT EXISTS (SELECT FROM "a2a:fixture:clerk".tasks WHERE id = _task_id AND state NOT IN ('completed', 'failed', 'canceled', 'rejected')) THEN RETURN NULL; END IF;
    SELECT json_build_object('data', data, 'taskId', task_id) INTO _given FROM "a2a:fixture:clerk".waiters
      WHERE id = _id AND data IS NOT NULL;
    IF FOUND THEN RETURN _given; END IF;
    SELECT id, data INTO _kept_id, _data FROM "a2a:fixture:clerk".sent_events
      WHERE name = _name AND data IS NOT NULL AND at BETWEEN _since AND _deadline ORDER BY num LIMIT 1;
    IF FOUND THEN UPDATE "a2a:fixture:clerk".sent_events SET data = NULL WHERE id = _kept_id; END IF;
    DELETE FROM "a2a:fixture:clerk".waiters WHERE id = _id;
    IF _data IS NOT NULL OR NOT _leaving THEN
      INSERT INTO "a2a:fixture:clerk".waiters VALUES (_id, _task_id, _name, _deadline, _schema, _data);
    END IF;
    RETURN CASE WHEN _data IS NOT NULL THEN json_build_object('data', _data, 'taskId', _task_id) END;
  END $$;
CREATE FUNCTION "a2a:fixture:clerk".tally_delete() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:clerk".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, -1 AS change FROM removed) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:clerk".tally_insert() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:clerk".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, 1 AS change FROM added) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:clerk".tally_runs() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:clerk".run_counts AS counts
    SELECT owner, created_at / 86400000, pg_backend_pid() % 16, count(*) FROM added WHERE owner LIKE 'client:%'
    GROUP BY 1, 2 ORDER BY 1, 2 ON CONFLICT (owner, day, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:clerk".tally_update() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:clerk".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, 1 AS change FROM added UNION ALL SELECT owner, state, -1 AS change FROM removed) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:critic".post_event(_id text, _name text, _sender text, _at bigint, _data text, _since bigint, _max_kept integer, _fits text[], _misses text[]) RETURNS json
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
  DECLARE
    _unchecked text[];
    _is_kept boolean;
  BEGIN
    PERFORM pg_advisory_xact_lock('"a2a:fixture:critic".waiters'::regclass::oid::integer, hashtext(_name));
    IF EXISTS (SELECT FROM "a2a:fixture:critic".sent_events WHERE id = _id AND at >= _since) THEN
      RETURN json_build_object('outcome', 'repeated');
    END IF;
    DELETE FROM "a2a:fixture:critic".waiters WHERE name = _name AND data IS NULL
      AND (deadline < _at OR NOT coalesce((SELECT state NOT IN ('completed', 'failed', 'canceled', 'rejected') FROM "a2a:fixture:critic".tasks WHERE id = task_id), false));
    _unchecked := ARRAY(
      SELECT schema FROM "a2a:fixture:critic".waiters WHERE name = _name AND data IS NULL AND schema IS NOT NULL
      EXCEPT SELECT unnest(_fits || _misses));
    IF cardinality(_unchecked) > 0 THEN
      RETURN json_build_object('outcome', 'unchecked', 'schemas', _unchecked);
    END IF;
    UPDATE "a2a:fixture:critic".waiters SET data = _data, unwoken = true
      WHERE name = _name AND data IS NULL AND (schema IS NULL OR schema = ANY(_fits));
    _is_kept := NOT FOUND;
    IF _is_kept THEN
      IF EXISTS (SELECT FROM "a2a:fixture:critic".waiters WHERE name = _name AND data IS NULL) THEN
        RETURN json_build_object('outcome', 'refused');
      END IF;
      PERFORM pg_advisory_xact_lock('"a2a:fixture:critic".sent_events'::regclass::oid::integer, hashtext(_sender));
      IF (SELECT count(*) FROM "a2a:fixture:critic".sent_events WHERE sender = _sender AND at >= _since AND data IS NOT NULL)
        >= _max_kept THEN
        RETURN json_build_object('outcome', 'full');
      END IF;
    END IF;
    DELETE FROM "a2a:fixture:critic".sent_events WHERE id = _id;
    INSERT INTO "a2a:fixture:critic".sent_events (id, name, sender, at, data)
      VALUES (_id, _name, _sender, _at, CASE WHEN _is_kept THEN _data END);
    RETURN json_build_object('outcome', CASE WHEN _is_kept THEN 'kept' ELSE 'delivered' END);
  END $$;
CREATE FUNCTION "a2a:fixture:critic".take_event(_id text, _task_id text, _name text, _deadline bigint, _schema text, _since bigint, _leaving boolean) RETURNS json
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
  DECLARE
    _given json;
    _kept_id text;
    _data text;
  BEGIN
    PERFORM pg_advisory_xact_lock('"a2a:fixture:critic".waiters'::regclass::oid::integer, hashtext(_name));
    IF NOT EXISTS (SELECT FROM "a2a:fixture:critic".tasks WHERE id = _task_id AND state NOT IN ('completed', 'failed', 'canceled', 'rejected')) THEN RETURN NULL; END IF;
    SELECT json_build_object('data', data, 'taskId', task_id) INTO _given FROM "a2a:fixture:critic".waiters
      WHERE id = _id AND data IS NOT NULL;
    IF FOUND THEN RETURN _given; END IF;
    SELECT id, data INTO _kept_id, _data FROM "a2a:fixture:critic".sent_events
      WHERE name = _name AND data IS NOT NULL AND at BETWEEN _since AND _deadline ORDER BY num LIMIT 1;
    IF FOUND THEN UPDATE "a2a:fixture:critic".sent_events SET data = NULL WHERE id = _kept_id; END IF;
    DELETE FROM "a2a:fixture:critic".waiters WHERE id = _id;
    IF _data IS NOT NULL OR NOT _leaving THEN
      INSERT INTO "a2a:fixture:critic".waiters VALUES (_id, _task_id, _name, _deadline, _schema, _data);
    END IF;
    RETURN CASE WHEN _data IS NOT NULL THEN json_build_object('data', _data, 'taskId', _task_id) END;
  END $$;
CREATE FUNCTION "a2a:fixture:critic".tally_delete() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:critic".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, -1 AS change FROM removed) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:critic".tally_insert() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:critic".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, 1 AS change FROM added) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:critic".tally_runs() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:critic".run_counts AS counts
    SELECT owner, created_at / 86400000, pg_backend_pid() % 16, count(*) FROM added WHERE owner LIKE 'client:%'
    GROUP BY 1, 2 ORDER BY 1, 2 ON CONFLICT (owner, day, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:critic".tally_update() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:critic".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, 1 AS change FROM added UNION ALL SELECT owner, state, -1 AS change FROM removed) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:desk".post_event(_id text, _name text, _sender text, _at bigint, _data text, _since bigint, _max_kept integer, _fits text[], _misses text[]) RETURNS json
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
  DECLARE
    _unchecked text[];
    _is_kept boolean;
  BEGIN
    PERFORM pg_advisory_xact_lock('"a2a:fixture:desk".waiters'::regclass::oid::integer, hashtext(_name));
    IF EXISTS (SELECT FROM "a2a:fixture:desk".sent_events WHERE id = _id AND at >= _since) THEN
      RETURN json_build_object('outcome', 'repeated');
    END IF;
    DELETE FROM "a2a:fixture:desk".waiters WHERE name = _name AND data IS NULL
      AND (deadline < _at OR NOT coalesce((SELECT state NOT IN ('completed', 'failed', 'canceled', 'rejected') FROM "a2a:fixture:desk".tasks WHERE id = task_id), false));
    _unchecked := ARRAY(
      SELECT schema FROM "a2a:fixture:desk".waiters WHERE name = _name AND data IS NULL AND schema IS NOT NULL
      EXCEPT SELECT unnest(_fits || _misses));
    IF cardinality(_unchecked) > 0 THEN
      RETURN json_build_object('outcome', 'unchecked', 'schemas', _unchecked);
    END IF;
    UPDATE "a2a:fixture:desk".waiters SET data = _data, unwoken = true
      WHERE name = _name AND data IS NULL AND (schema IS NULL OR schema = ANY(_fits));
    _is_kept := NOT FOUND;
    IF _is_kept THEN
      IF EXISTS (SELECT FROM "a2a:fixture:desk".waiters WHERE name = _name AND data IS NULL) THEN
        RETURN json_build_object('outcome', 'refused');
      END IF;
      PERFORM pg_advisory_xact_lock('"a2a:fixture:desk".sent_events'::regclass::oid::integer, hashtext(_sender));
      IF (SELECT count(*) FROM "a2a:fixture:desk".sent_events WHERE sender = _sender AND at >= _since AND data IS NOT NULL)
        >= _max_kept THEN
        RETURN json_build_object('outcome', 'full');
      END IF;
    END IF;
    DELETE FROM "a2a:fixture:desk".sent_events WHERE id = _id;
    INSERT INTO "a2a:fixture:desk".sent_events (id, name, sender, at, data)
      VALUES (_id, _name, _sender, _at, CASE WHEN _is_kept THEN _data END);
    RETURN json_build_object('outcome', CASE WHEN _is_kept THEN 'kept' ELSE 'delivered' END);
  END $$;
CREATE FUNCTION "a2a:fixture:desk".take_event(_id text, _task_id text, _name text, _deadline bigint, _schema text, _since bigint, _leaving boolean) RETURNS json
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
  DECLARE
    _given json;
    _kept_id text;
    _data text;
  BEGIN
    PERFORM pg_advisory_xact_lock('"a2a:fixture:desk".waiters'::regclass::oid::integer, hashtext(_name));
    IF NOT EXISTS (SELECT FROM "a2a:fixture:desk".tasks WHERE id = _task_id AND state NOT IN ('completed', 'failed', 'canceled', 'rejected')) THEN RETURN NULL; END IF;
    SELECT json_build_object('data', data, 'taskId', task_id) INTO _given FROM "a2a:fixture:desk".waiters
      WHERE id = _id AND data IS NOT NULL;
    IF FOUND THEN RETURN _given; END IF;
    SELECT id, data INTO _kept_id, _data FROM "a2a:fixture:desk".sent_events
      WHERE name = _name AND data IS NOT NULL AND at BETWEEN _since AND _deadline ORDER BY num LIMIT 1;
    IF FOUND THEN UPDATE "a2a:fixture:desk".sent_events SET data = NULL WHERE id = _kept_id; END IF;
    DELETE FROM "a2a:fixture:desk".waiters WHERE id = _id;
    IF _data IS NOT NULL OR NOT _leaving THEN
      INSERT INTO "a2a:fixture:desk".waiters VALUES (_id, _task_id, _name, _deadline, _schema, _data);
    END IF;
    RETURN CASE WHEN _data IS NOT NULL THEN json_build_object('data', _data, 'taskId', _task_id) END;
  END $$;
CREATE FUNCTION "a2a:fixture:desk".tally_delete() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:desk".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, -1 AS change FROM removed) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:desk".tally_insert() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:desk".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, 1 AS change FROM added) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:desk".tally_runs() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:desk".run_counts AS counts
    SELECT owner, created_at / 86400000, pg_backend_pid() % 16, count(*) FROM added WHERE owner LIKE 'client:%'
    GROUP BY 1, 2 ORDER BY 1, 2 ON CONFLICT (owner, day, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:desk".tally_update() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:desk".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, 1 AS change FROM added UNION ALL SELECT owner, state, -1 AS change FROM removed) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:graph".post_event(_id text, _name text, _sender text, _at bigint, _data text, _since bigint, _max_kept integer, _fits text[], _misses text[]) RETURNS json
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
  DECLARE
    _unchecked text[];
    _is_kept boolean;
  BEGIN
    PERFORM pg_advisory_xact_lock('"a2a:fixture:graph".waiters'::regclass::oid::integer, hashtext(_name));
    IF EXISTS (SELECT FROM "a2a:fixture:graph".sent_events WHERE id = _id AND at >= _since) THEN
      RETURN json_build_object('outcome', 'repeated');
    END IF;
    DELETE FROM "a2a:fixture:graph".waiters WHERE name = _name AND data IS NULL
      AND (deadline < _at OR NOT coalesce((SELECT state NOT IN ('completed', 'failed', 'canceled', 'rejected') FROM "a2a:fixture:graph".tasks WHERE id = task_id), false));
    _unchecked := ARRAY(
      SELECT schema FROM "a2a:fixture:graph".waiters WHERE name = _name AND data IS NULL AND schema IS NOT NULL
      EXCEPT SELECT unnest(_fits || _misses));
    IF cardinality(_unchecked) > 0 THEN
      RETURN json_build_object('outcome', 'unchecked', 'schemas', _unchecked);
    END IF;
    UPDATE "a2a:fixture:graph".waiters SET data = _data, unwoken = true
      WHERE name = _name AND data IS NULL AND (schema IS NULL OR schema = ANY(_fits));
    _is_kept := NOT FOUND;
    IF _is_kept THEN
      IF EXISTS (SELECT FROM "a2a:fixture:graph".waiters WHERE name = _name AND data IS NULL) THEN
        RETURN json_build_object('outcome', 'refused');
      END IF;
      PERFORM pg_advisory_xact_lock('"a2a:fixture:graph".sent_events'::regclass::oid::integer, hashtext(_sender));
      IF (SELECT count(*) FROM "a2a:fixture:graph".sent_events WHERE sender = _sender AND at >= _since AND data IS NOT NULL)
        >= _max_kept THEN
        RETURN json_build_object('outcome', 'full');
      END IF;
    END IF;
    DELETE FROM "a2a:fixture:graph".sent_events WHERE id = _id;
    INSERT INTO "a2a:fixture:graph".sent_events (id, name, sender, at, data)
      VALUES (_id, _name, _sender, _at, CASE WHEN _is_kept THEN _data END);
    RETURN json_build_object('outcome', CASE WHEN _is_kept THEN 'kept' ELSE 'delivered' END);
  END $$;
CREATE FUNCTION "a2a:fixture:graph".take_event(_id text, _task_id text, _name text, _deadline bigint, _schema text, _since bigint, _leaving boolean) RETURNS json
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
  DECLARE
    _given json;
    _kept_id text;
    _data text;
  BEGIN
    PERFORM pg_advisory_xact_lock('"a2a:fixture:graph".waiters'::regclass::oid::integer, hashtext(_name));
    IF NOT EXISTS (SELECT FROM "a2a:fixture:graph".tasks WHERE id = _task_id AND state NOT IN ('completed', 'failed', 'canceled', 'rejected')) THEN RETURN NULL; END IF;
    SELECT json_build_object('data', data, 'taskId', task_id) INTO _given FROM "a2a:fixture:graph".waiters
      WHERE id = _id AND data IS NOT NULL;
    IF FOUND THEN RETURN _given; END IF;
    SELECT id, data INTO _kept_id, _data FROM "a2a:fixture:graph".sent_events
      WHERE name = _name AND data IS NOT NULL AND at BETWEEN _since AND _deadline ORDER BY num LIMIT 1;
    IF FOUND THEN UPDATE "a2a:fixture:graph".sent_events SET data = NULL WHERE id = _kept_id; END IF;
    DELETE FROM "a2a:fixture:graph".waiters WHERE id = _id;
    IF _data IS NOT NULL OR NOT _leaving THEN
      INSERT INTO "a2a:fixture:graph".waiters VALUES (_id, _task_id, _name, _deadline, _schema, _data);
    END IF;
    RETURN CASE WHEN _data IS NOT NULL THEN json_build_object('data', _data, 'taskId', _task_id) END;
  END $$;
CREATE FUNCTION "a2a:fixture:graph".tally_delete() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:graph".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, -1 AS change FROM removed) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:graph".tally_insert() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:graph".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, 1 AS change FROM added) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:graph".tally_runs() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:graph".run_counts AS counts
    SELECT owner, created_at / 86400000, pg_backend_pid() % 16, count(*) FROM added WHERE owner LIKE 'client:%'
    GROUP BY 1, 2 ORDER BY 1, 2 ON CONFLICT (owner, day, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:graph".tally_update() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:graph".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, 1 AS change FROM added UNION ALL SELECT owner, state, -1 AS change FROM removed) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:handbook".post_event(_id text, _name text, _sender text, _at bigint, _data text, _since bigint, _max_kept integer, _fits text[], _misses text[]) RETURNS json
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
  DECLARE
    _unchecked text[];
    _is_kept boolean;
  BEGIN
    PERFORM pg_advisory_xact_lock('"a2a:fixture:handbook".waiters'::regclass::oid::integer, hashtext(_name));
    IF EXISTS (SELECT FROM "a2a:fixture:handbook".sent_events WHERE id = _id AND at >= _since) THEN
      RETURN json_build_object('outcome', 'repeated');
    END IF;
    DELETE FROM "a2a:fixture:handbook".waiters WHERE name = _name AND data IS NULL
      AND (deadline < _at OR NOT coalesce((SELECT state NOT IN ('completed', 'failed', 'canceled', 'rejected') FROM "a2a:fixture:handbook".tasks WHERE id = task_id), false));
    _unchecked := ARRAY(
      SELECT schema FROM "a2a:fixture:handbook".waiters WHERE name = _name AND data IS NULL AND schema IS NOT NULL
      EXCEPT SELECT unnest(_fits || _misses));
    IF cardinality(_unchecked) > 0 THEN
      RETURN json_build_object('outcome', 'unchecked', 'schemas', _unchecked);
    END IF;
    UPDATE "a2a:fixture:handbook".waiters SET data = _data, unwoken = true
      WHERE name = _name AND data IS NULL AND (schema IS NULL OR schema = ANY(_fits));
    _is_kept := NOT FOUND;
    IF _is_kept THEN
      IF EXISTS (SELECT FROM "a2a:fixture:handbook".waiters WHERE name = _name AND data IS NULL) THEN
        RETURN json_build_object('outcome', 'refused');
      END IF;
      PERFORM pg_advisory_xact_lock('"a2a:fixture:handbook".sent_events'::regclass::oid::integer, hashtext(_sender));
      IF (SELECT count(*) FROM "a2a:fixture:handbook".sent_events WHERE sender = _sender AND at >= _since AND data IS NOT NULL)
        >= _max_kept THEN
        RETURN json_build_object('outcome', 'full');
      END IF;
    END IF;
    DELETE FROM "a2a:fixture:handbook".sent_events WHERE id = _id;
    INSERT INTO "a2a:fixture:handbook".sent_events (id, name, sender, at, data)
      VALUES (_id, _name, _sender, _at, CASE WHEN _is_kept THEN _data END);
    RETURN json_build_object('outcome', CASE WHEN _is_kept THEN 'kept' ELSE 'delivered' END);
  END $$;
CREATE FUNCTION "a2a:fixture:handbook".take_event(_id text, _task_id text, _name text, _deadline bigint, _schema text, _since bigint, _leaving boolean) RETURNS json
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
  DECLARE
    _given json;
    _kept_id text;
    _data text;
  BEGIN
    PERFORM pg_advisory_xact_lock('"a2a:fixture:handbook".waiters'::regclass::oid::integer, hashtext(_name));
    IF NOT EXISTS (SELECT FROM "a2a:fixture:handbook".tasks WHERE id = _task_id AND state NOT IN ('completed', 'failed', 'canceled', 'rejected')) THEN RETURN NULL; END IF;
    SELECT json_build_object('data', data, 'taskId', task_id) INTO _given FROM "a2a:fixture:handbook".waiters
      WHERE id = _id AND data IS NOT NULL;
    IF FOUND THEN RETURN _given; END IF;
    SELECT id, data INTO _kept_id, _data FROM "a2a:fixture:handbook".sent_events
      WHERE name = _name AND data IS NOT NULL AND at BETWEEN _since AND _deadline ORDER BY num LIMIT 1;
    IF FOUND THEN UPDATE "a2a:fixture:handbook".sent_events SET data = NULL WHERE id = _kept_id; END IF;
    DELETE FROM "a2a:fixture:handbook".waiters WHERE id = _id;
    IF _data IS NOT NULL OR NOT _leaving THEN
      INSERT INTO "a2a:fixture:handbook".waiters VALUES (_id, _task_id, _name, _deadline, _schema, _data);
    END IF;
    RETURN CASE WHEN _data IS NOT NULL THEN json_build_object('data', _data, 'taskId', _task_id) END;
  END $$;
CREATE FUNCTION "a2a:fixture:handbook".tally_delete() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:handbook".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, -1 AS change FROM removed) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:handbook".tally_insert() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:handbook".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, 1 AS change FROM added) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:handbook".tally_runs() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:handbook".run_counts AS counts
    SELECT owner, created_at / 86400000, pg_backend_pid() % 16, count(*) FROM added WHERE owner LIKE 'client:%'
    GROUP BY 1, 2 ORDER BY 1, 2 ON CONFLICT (owner, day, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:handbook".tally_update() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:handbook".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, 1 AS change FROM added UNION ALL SELECT owner, state, -1 AS change FROM removed) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:keeper".post_event(_id text, _name text, _sender text, _at bigint, _data text, _since bigint, _max_kept integer, _fits text[], _misses text[]) RETURNS json
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
  DECLARE
    _unchecked text[];
    _is_kept boolean;
  BEGIN
    PERFORM pg_advisory_xact_lock('"a2a:fixture:keeper".waiters'::regclass::oid::integer, hashtext(_name));
    IF EXISTS (SELECT FROM "a2a:fixture:keeper".sent_events WHERE id = _id AND at >= _since) THEN
      RETURN json_build_object('outcome', 'repeated');
    END IF;
    DELETE FROM "a2a:fixture:keeper".waiters WHERE name = _name AND data IS NULL
      AND (deadline < _at OR NOT coalesce((SELECT state NOT IN ('completed', 'failed', 'canceled', 'rejected') FROM "a2a:fixture:keeper".tasks WHERE id = task_id), false));
    _unchecked := ARRAY(
      SELECT schema FROM "a2a:fixture:keeper".waiters WHERE name = _name AND data IS NULL AND schema IS NOT NULL
      EXCEPT SELECT unnest(_fits || _misses));
    IF cardinality(_unchecked) > 0 THEN
      RETURN json_build_object('outcome', 'unchecked', 'schemas', _unchecked);
    END IF;
    UPDATE "a2a:fixture:keeper".waiters SET data = _data, unwoken = true
      WHERE name = _name AND data IS NULL AND (schema IS NULL OR schema = ANY(_fits));
    _is_kept := NOT FOUND;
    IF _is_kept THEN
      IF EXISTS (SELECT FROM "a2a:fixture:keeper".waiters WHERE name = _name AND data IS NULL) THEN
        RETURN json_build_object('outcome', 'refused');
      END IF;
      PERFORM pg_advisory_xact_lock('"a2a:fixture:keeper".sent_events'::regclass::oid::integer, hashtext(_sender));
      IF (SELECT count(*) FROM "a2a:fixture:keeper".sent_events WHERE sender = _sender AND at >= _since AND data IS NOT NULL)
        >= _max_kept THEN
        RETURN json_build_object('outcome', 'full');
      END IF;
    END IF;
    DELETE FROM "a2a:fixture:keeper".sent_events WHERE id = _id;
    INSERT INTO "a2a:fixture:keeper".sent_events (id, name, sender, at, data)
      VALUES (_id, _name, _sender, _at, CASE WHEN _is_kept THEN _data END);
    RETURN json_build_object('outcome', CASE WHEN _is_kept THEN 'kept' ELSE 'delivered' END);
  END $$;
CREATE FUNCTION "a2a:fixture:keeper".take_event(_id text, _task_id text, _name text, _deadline bigint, _schema text, _since bigint, _leaving boolean) RETURNS json
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
  DECLARE
    _given json;
    _kept_id text;
    _data text;
  BEGIN
    PERFORM pg_advisory_xact_lock('"a2a:fixture:keeper".waiters'::regclass::oid::integer, hashtext(_name));
    IF NOT EXISTS (SELECT FROM "a2a:fixture:keeper".tasks WHERE id = _task_id AND state NOT IN ('completed', 'failed', 'canceled', 'rejected')) THEN RETURN NULL; END IF;
    SELECT json_build_object('data', data, 'taskId', task_id) INTO _given FROM "a2a:fixture:keeper".waiters
      WHERE id = _id AND data IS NOT NULL;
    IF FOUND THEN RETURN _given; END IF;
    SELECT id, data INTO _kept_id, _data FROM "a2a:fixture:keeper".sent_events
      WHERE name = _name AND data IS NOT NULL AND at BETWEEN _since AND _deadline ORDER BY num LIMIT 1;
    IF FOUND THEN UPDATE "a2a:fixture:keeper".sent_events SET data = NULL WHERE id = _kept_id; END IF;
    DELETE FROM "a2a:fixture:keeper".waiters WHERE id = _id;
    IF _data IS NOT NULL OR NOT _leaving THEN
      INSERT INTO "a2a:fixture:keeper".waiters VALUES (_id, _task_id, _name, _deadline, _schema, _data);
    END IF;
    RETURN CASE WHEN _data IS NOT NULL THEN json_build_object('data', _data, 'taskId', _task_id) END;
  END $$;
CREATE FUNCTION "a2a:fixture:keeper".tally_delete() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:keeper".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, -1 AS change FROM removed) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:keeper".tally_insert() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:keeper".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, 1 AS change FROM added) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:keeper".tally_runs() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:keeper".run_counts AS counts
    SELECT owner, created_at / 86400000, pg_backend_pid() % 16, count(*) FROM added WHERE owner LIKE 'client:%'
    GROUP BY 1, 2 ORDER BY 1, 2 ON CONFLICT (owner, day, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:keeper".tally_update() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:keeper".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, 1 AS change FROM added UNION ALL SELECT owner, state, -1 AS change FROM removed) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:writer".post_event(_id text, _name text, _sender text, _at bigint, _data text, _since bigint, _max_kept integer, _fits text[], _misses text[]) RETURNS json
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
  DECLARE
    _unchecked text[];
    _is_kept boolean;
  BEGIN
    PERFORM pg_advisory_xact_lock('"a2a:fixture:writer".waiters'::regclass::oid::integer, hashtext(_name));
    IF EXISTS (SELECT FROM "a2a:fixture:writer".sent_events WHERE id = _id AND at >= _since) THEN
      RETURN json_build_object('outcome', 'repeated');
    END IF;
    DELETE FROM "a2a:fixture:writer".waiters WHERE name = _name AND data IS NULL
      AND (deadline < _at OR NOT coalesce((SELECT state NOT IN ('completed', 'failed', 'canceled', 'rejected') FROM "a2a:fixture:writer".tasks WHERE id = task_id), false));
    _unchecked := ARRAY(
      SELECT schema FROM "a2a:fixture:writer".waiters WHERE name = _name AND data IS NULL AND schema IS NOT NULL
      EXCEPT SELECT unnest(_fits || _misses));
    IF cardinality(_unchecked) > 0 THEN
      RETURN json_build_object('outcome', 'unchecked', 'schemas', _unchecked);
    END IF;
    UPDATE "a2a:fixture:writer".waiters SET data = _data, unwoken = true
      WHERE name = _name AND data IS NULL AND (schema IS NULL OR schema = ANY(_fits));
    _is_kept := NOT FOUND;
    IF _is_kept THEN
      IF EXISTS (SELECT FROM "a2a:fixture:writer".waiters WHERE name = _name AND data IS NULL) THEN
        RETURN json_build_object('outcome', 'refused');
      END IF;
      PERFORM pg_advisory_xact_lock('"a2a:fixture:writer".sent_events'::regclass::oid::integer, hashtext(_sender));
      IF (SELECT count(*) FROM "a2a:fixture:writer".sent_events WHERE sender = _sender AND at >= _since AND data IS NOT NULL)
        >= _max_kept THEN
        RETURN json_build_object('outcome', 'full');
      END IF;
    END IF;
    DELETE FROM "a2a:fixture:writer".sent_events WHERE id = _id;
    INSERT INTO "a2a:fixture:writer".sent_events (id, name, sender, at, data)
      VALUES (_id, _name, _sender, _at, CASE WHEN _is_kept THEN _data END);
    RETURN json_build_object('outcome', CASE WHEN _is_kept THEN 'kept' ELSE 'delivered' END);
  END $$;
CREATE FUNCTION "a2a:fixture:writer".take_event(_id text, _task_id text, _name text, _deadline bigint, _schema text, _since bigint, _leaving boolean) RETURNS json
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
  DECLARE
    _given json;
    _kept_id text;
    _data text;
  BEGIN
    PERFORM pg_advisory_xact_lock('"a2a:fixture:writer".waiters'::regclass::oid::integer, hashtext(_name));
    IF NOT EXISTS (SELECT FROM "a2a:fixture:writer".tasks WHERE id = _task_id AND state NOT IN ('completed', 'failed', 'canceled', 'rejected')) THEN RETURN NULL; END IF;
    SELECT json_build_object('data', data, 'taskId', task_id) INTO _given FROM "a2a:fixture:writer".waiters
      WHERE id = _id AND data IS NOT NULL;
    IF FOUND THEN RETURN _given; END IF;
    SELECT id, data INTO _kept_id, _data FROM "a2a:fixture:writer".sent_events
      WHERE name = _name AND data IS NOT NULL AND at BETWEEN _since AND _deadline ORDER BY num LIMIT 1;
    IF FOUND THEN UPDATE "a2a:fixture:writer".sent_events SET data = NULL WHERE id = _kept_id; END IF;
    DELETE FROM "a2a:fixture:writer".waiters WHERE id = _id;
    IF _data IS NOT NULL OR NOT _leaving THEN
      INSERT INTO "a2a:fixture:writer".waiters VALUES (_id, _task_id, _name, _deadline, _schema, _data);
    END IF;
    RETURN CASE WHEN _data IS NOT NULL THEN json_build_object('data', _data, 'taskId', _task_id) END;
  END $$;
CREATE FUNCTION "a2a:fixture:writer".tally_delete() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:writer".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, -1 AS change FROM removed) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:writer".tally_insert() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:writer".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, 1 AS change FROM added) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:writer".tally_runs() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:writer".run_counts AS counts
    SELECT owner, created_at / 86400000, pg_backend_pid() % 16, count(*) FROM added WHERE owner LIKE 'client:%'
    GROUP BY 1, 2 ORDER BY 1, 2 ON CONFLICT (owner, day, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE FUNCTION "a2a:fixture:writer".tally_update() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:writer".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, 1 AS change FROM added UNION ALL SELECT owner, state, -1 AS change FROM removed) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
CREATE TABLE "a2a:fixture:@spending".calls (
    id text NOT NULL,
    at bigint NOT NULL,
    open integer NOT NULL,
    person text NOT NULL,
    day integer NOT NULL,
    agent text NOT NULL,
    model text NOT NULL,
    "modelCalls" double precision NOT NULL,
    "inputTokens" double precision NOT NULL,
    "outputTokens" double precision NOT NULL,
    "costUsd" double precision NOT NULL,
    "estimatedUsd" double precision NOT NULL,
    "unpricedCalls" double precision NOT NULL,
    "agentRuns" double precision NOT NULL,
    "modelRuns" double precision NOT NULL
);
CREATE TABLE "a2a:fixture:@spending".migrations (
    version integer NOT NULL
);
CREATE TABLE "a2a:fixture:@spending".totals (
    person text NOT NULL,
    day integer NOT NULL,
    agent text NOT NULL,
    model text NOT NULL,
    "modelCalls" double precision NOT NULL,
    "inputTokens" double precision NOT NULL,
    "outputTokens" double precision NOT NULL,
    "costUsd" double precision NOT NULL,
    "estimatedUsd" double precision NOT NULL,
    "unpricedCalls" double precision NOT NULL,
    "agentRuns" double precision NOT NULL,
    "modelRuns" double precision NOT NULL
);
CREATE TABLE "a2a:fixture:clerk".commits (
    task bigint NOT NULL,
    seq integer NOT NULL,
    at bigint NOT NULL,
    events text NOT NULL
);
CREATE TABLE "a2a:fixture:clerk".counts (
    owner text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    shard integer NOT NULL,
    count bigint NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE "a2a:fixture:clerk".file_pieces (
    digest text NOT NULL COLLATE pg_catalog."C",
    place integer NOT NULL,
    bytes bytea NOT NULL
);
CREATE TABLE "a2a:fixture:clerk".files (
    digest text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE "a2a:fixture:clerk".holders (
    id text NOT NULL,
    host text NOT NULL,
    pid integer NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE "a2a:fixture:clerk".migrations (
    version integer NOT NULL
);
CREATE TABLE "a2a:fixture:clerk".records (
    space text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    task_id text COLLATE pg_catalog."C",
    value text NOT NULL,
    used_until bigint
);
CREATE TABLE "a2a:fixture:clerk".run_counts (
    owner text NOT NULL COLLATE pg_catalog."C",
    day integer NOT NULL,
    shard integer NOT NULL,
    count bigint NOT NULL
)
WITH (fillfactor='70');
CREATE TABLE "a2a:fixture:clerk".sent_events (
    num bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    sender text NOT NULL COLLATE pg_catalog."C",
    at bigint NOT NULL,
    data text
);
ALTER TABLE "a2a:fixture:clerk".sent_events ALTER COLUMN num ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME "a2a:fixture:clerk".sent_events_num_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE "a2a:fixture:clerk".task_files (
    task_id text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    linked_at bigint NOT NULL
);
CREATE TABLE "a2a:fixture:clerk".tasks (
    num bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL COLLATE pg_catalog."C",
    context_id text NOT NULL COLLATE pg_catalog."C",
    message_id text NOT NULL COLLATE pg_catalog."C",
    title text NOT NULL,
    priority integer NOT NULL,
    created_at bigint NOT NULL,
    state text NOT NULL,
    updated_at bigint NOT NULL,
    seq integer NOT NULL,
    due_at bigint,
    holder text,
    lease integer NOT NULL,
    crashes integer NOT NULL,
    questions text NOT NULL,
    revision integer DEFAULT 0 NOT NULL,
    retry_of text COLLATE pg_catalog."C"
)
WITH (fillfactor='85');
ALTER TABLE "a2a:fixture:clerk".tasks ALTER COLUMN num ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME "a2a:fixture:clerk".tasks_num_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE "a2a:fixture:clerk".waiters (
    id text NOT NULL COLLATE pg_catalog."C",
    task_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    deadline bigint NOT NULL,
    schema text COLLATE pg_catalog."C",
    data text,
    unwoken boolean DEFAULT false NOT NULL
);
CREATE TABLE "a2a:fixture:critic".commits (
    task bigint NOT NULL,
    seq integer NOT NULL,
    at bigint NOT NULL,
    events text NOT NULL
);
CREATE TABLE "a2a:fixture:critic".counts (
    owner text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    shard integer NOT NULL,
    count bigint NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE "a2a:fixture:critic".file_pieces (
    digest text NOT NULL COLLATE pg_catalog."C",
    place integer NOT NULL,
    bytes bytea NOT NULL
);
CREATE TABLE "a2a:fixture:critic".files (
    digest text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE "a2a:fixture:critic".holders (
    id text NOT NULL,
    host text NOT NULL,
    pid integer NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE "a2a:fixture:critic".migrations (
    version integer NOT NULL
);
CREATE TABLE "a2a:fixture:critic".records (
    space text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    task_id text COLLATE pg_catalog."C",
    value text NOT NULL,
    used_until bigint
);
CREATE TABLE "a2a:fixture:critic".run_counts (
    owner text NOT NULL COLLATE pg_catalog."C",
    day integer NOT NULL,
    shard integer NOT NULL,
    count bigint NOT NULL
)
WITH (fillfactor='70');
CREATE TABLE "a2a:fixture:critic".sent_events (
    num bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    sender text NOT NULL COLLATE pg_catalog."C",
    at bigint NOT NULL,
    data text
);
ALTER TABLE "a2a:fixture:critic".sent_events ALTER COLUMN num ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME "a2a:fixture:critic".sent_events_num_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE "a2a:fixture:critic".task_files (
    task_id text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    linked_at bigint NOT NULL
);
CREATE TABLE "a2a:fixture:critic".tasks (
    num bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL COLLATE pg_catalog."C",
    context_id text NOT NULL COLLATE pg_catalog."C",
    message_id text NOT NULL COLLATE pg_catalog."C",
    title text NOT NULL,
    priority integer NOT NULL,
    created_at bigint NOT NULL,
    state text NOT NULL,
    updated_at bigint NOT NULL,
    seq integer NOT NULL,
    due_at bigint,
    holder text,
    lease integer NOT NULL,
    crashes integer NOT NULL,
    questions text NOT NULL,
    revision integer DEFAULT 0 NOT NULL,
    retry_of text COLLATE pg_catalog."C"
)
WITH (fillfactor='85');
ALTER TABLE "a2a:fixture:critic".tasks ALTER COLUMN num ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME "a2a:fixture:critic".tasks_num_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE "a2a:fixture:critic".waiters (
    id text NOT NULL COLLATE pg_catalog."C",
    task_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    deadline bigint NOT NULL,
    schema text COLLATE pg_catalog."C",
    data text,
    unwoken boolean DEFAULT false NOT NULL
);
CREATE TABLE "a2a:fixture:desk".commits (
    task bigint NOT NULL,
    seq integer NOT NULL,
    at bigint NOT NULL,
    events text NOT NULL
);
CREATE TABLE "a2a:fixture:desk".counts (
    owner text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    shard integer NOT NULL,
    count bigint NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE "a2a:fixture:desk".file_pieces (
    digest text NOT NULL COLLATE pg_catalog."C",
    place integer NOT NULL,
    bytes bytea NOT NULL
);
CREATE TABLE "a2a:fixture:desk".files (
    digest text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE "a2a:fixture:desk".holders (
    id text NOT NULL,
    host text NOT NULL,
    pid integer NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE "a2a:fixture:desk".migrations (
    version integer NOT NULL
);
CREATE TABLE "a2a:fixture:desk".records (
    space text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    task_id text COLLATE pg_catalog."C",
    value text NOT NULL,
    used_until bigint
);
CREATE TABLE "a2a:fixture:desk".run_counts (
    owner text NOT NULL COLLATE pg_catalog."C",
    day integer NOT NULL,
    shard integer NOT NULL,
    count bigint NOT NULL
)
WITH (fillfactor='70');
CREATE TABLE "a2a:fixture:desk".sent_events (
    num bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    sender text NOT NULL COLLATE pg_catalog."C",
    at bigint NOT NULL,
    data text
);
ALTER TABLE "a2a:fixture:desk".sent_events ALTER COLUMN num ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME "a2a:fixture:desk".sent_events_num_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE "a2a:fixture:desk".task_files (
    task_id text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    linked_at bigint NOT NULL
);
CREATE TABLE "a2a:fixture:desk".tasks (
    num bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL COLLATE pg_catalog."C",
    context_id text NOT NULL COLLATE pg_catalog."C",
    message_id text NOT NULL COLLATE pg_catalog."C",
    title text NOT NULL,
    priority integer NOT NULL,
    created_at bigint NOT NULL,
    state text NOT NULL,
    updated_at bigint NOT NULL,
    seq integer NOT NULL,
    due_at bigint,
    holder text,
    lease integer NOT NULL,
    crashes integer NOT NULL,
    questions text NOT NULL,
    revision integer DEFAULT 0 NOT NULL,
    retry_of text COLLATE pg_catalog."C"
)
WITH (fillfactor='85');
ALTER TABLE "a2a:fixture:desk".tasks ALTER COLUMN num ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME "a2a:fixture:desk".tasks_num_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE "a2a:fixture:desk".waiters (
    id text NOT NULL COLLATE pg_catalog."C",
    task_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    deadline bigint NOT NULL,
    schema text COLLATE pg_catalog."C",
    data text,
    unwoken boolean DEFAULT false NOT NULL
);
CREATE TABLE "a2a:fixture:graph".commits (
    task bigint NOT NULL,
    seq integer NOT NULL,
    at bigint NOT NULL,
    events text NOT NULL
);
CREATE TABLE "a2a:fixture:graph".counts (
    owner text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    shard integer NOT NULL,
    count bigint NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE "a2a:fixture:graph".file_pieces (
    digest text NOT NULL COLLATE pg_catalog."C",
    place integer NOT NULL,
    bytes bytea NOT NULL
);
CREATE TABLE "a2a:fixture:graph".files (
    digest text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE "a2a:fixture:graph".holders (
    id text NOT NULL,
    host text NOT NULL,
    pid integer NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE "a2a:fixture:graph".migrations (
    version integer NOT NULL
);
CREATE TABLE "a2a:fixture:graph".records (
    space text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    task_id text COLLATE pg_catalog."C",
    value text NOT NULL,
    used_until bigint
);
CREATE TABLE "a2a:fixture:graph".run_counts (
    owner text NOT NULL COLLATE pg_catalog."C",
    day integer NOT NULL,
    shard integer NOT NULL,
    count bigint NOT NULL
)
WITH (fillfactor='70');
CREATE TABLE "a2a:fixture:graph".sent_events (
    num bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    sender text NOT NULL COLLATE pg_catalog."C",
    at bigint NOT NULL,
    data text
);
ALTER TABLE "a2a:fixture:graph".sent_events ALTER COLUMN num ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME "a2a:fixture:graph".sent_events_num_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE "a2a:fixture:graph".task_files (
    task_id text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    linked_at bigint NOT NULL
);
CREATE TABLE "a2a:fixture:graph".tasks (
    num bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL COLLATE pg_catalog."C",
    context_id text NOT NULL COLLATE pg_catalog."C",
    message_id text NOT NULL COLLATE pg_catalog."C",
    title text NOT NULL,
    priority integer NOT NULL,
    created_at bigint NOT NULL,
    state text NOT NULL,
    updated_at bigint NOT NULL,
    seq integer NOT NULL,
    due_at bigint,
    holder text,
    lease integer NOT NULL,
    crashes integer NOT NULL,
    questions text NOT NULL,
    revision integer DEFAULT 0 NOT NULL,
    retry_of text COLLATE pg_catalog."C"
)
WITH (fillfactor='85');
ALTER TABLE "a2a:fixture:graph".tasks ALTER COLUMN num ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME "a2a:fixture:graph".tasks_num_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE "a2a:fixture:graph".waiters (
    id text NOT NULL COLLATE pg_catalog."C",
    task_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    deadline bigint NOT NULL,
    schema text COLLATE pg_catalog."C",
    data text,
    unwoken boolean DEFAULT false NOT NULL
);
CREATE TABLE "a2a:fixture:handbook".commits (
    task bigint NOT NULL,
    seq integer NOT NULL,
    at bigint NOT NULL,
    events text NOT NULL
);
CREATE TABLE "a2a:fixture:handbook".counts (
    owner text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    shard integer NOT NULL,
    count bigint NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE "a2a:fixture:handbook".file_pieces (
    digest text NOT NULL COLLATE pg_catalog."C",
    place integer NOT NULL,
    bytes bytea NOT NULL
);
CREATE TABLE "a2a:fixture:handbook".files (
    digest text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE "a2a:fixture:handbook".holders (
    id text NOT NULL,
    host text NOT NULL,
    pid integer NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE "a2a:fixture:handbook".migrations (
    version integer NOT NULL
);
CREATE TABLE "a2a:fixture:handbook".records (
    space text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    task_id text COLLATE pg_catalog."C",
    value text NOT NULL,
    used_until bigint
);
CREATE TABLE "a2a:fixture:handbook".run_counts (
    owner text NOT NULL COLLATE pg_catalog."C",
    day integer NOT NULL,
    shard integer NOT NULL,
    count bigint NOT NULL
)
WITH (fillfactor='70');
CREATE TABLE "a2a:fixture:handbook".sent_events (
    num bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    sender text NOT NULL COLLATE pg_catalog."C",
    at bigint NOT NULL,
    data text
);
ALTER TABLE "a2a:fixture:handbook".sent_events ALTER COLUMN num ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME "a2a:fixture:handbook".sent_events_num_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE "a2a:fixture:handbook".task_files (
    task_id text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    linked_at bigint NOT NULL
);
CREATE TABLE "a2a:fixture:handbook".tasks (
    num bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL COLLATE pg_catalog."C",
    context_id text NOT NULL COLLATE pg_catalog."C",
    message_id text NOT NULL COLLATE pg_catalog."C",
    title text NOT NULL,
    priority integer NOT NULL,
    created_at bigint NOT NULL,
    state text NOT NULL,
    updated_at bigint NOT NULL,
    seq integer NOT NULL,
    due_at bigint,
    holder text,
    lease integer NOT NULL,
    crashes integer NOT NULL,
    questions text NOT NULL,
    revision integer DEFAULT 0 NOT NULL,
    retry_of text COLLATE pg_catalog."C"
)
WITH (fillfactor='85');
ALTER TABLE "a2a:fixture:handbook".tasks ALTER COLUMN num ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME "a2a:fixture:handbook".tasks_num_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE "a2a:fixture:handbook".waiters (
    id text NOT NULL COLLATE pg_catalog."C",
    task_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    deadline bigint NOT NULL,
    schema text COLLATE pg_catalog."C",
    data text,
    unwoken boolean DEFAULT false NOT NULL
);
CREATE TABLE "a2a:fixture:handbook:documents".documents (
    id integer NOT NULL,
    scope text NOT NULL,
    name text NOT NULL,
    stamp text DEFAULT ''::text NOT NULL,
    digest text DEFAULT ''::text NOT NULL,
    problem text,
    passages integer DEFAULT 0 NOT NULL,
    written_at double precision NOT NULL,
    reading text DEFAULT ''::text NOT NULL,
    profile text DEFAULT '{}'::text NOT NULL
);
ALTER TABLE "a2a:fixture:handbook:documents".documents ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME "a2a:fixture:handbook:documents".documents_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE "a2a:fixture:handbook:documents".migrations (
    version integer NOT NULL
);
CREATE TABLE "a2a:fixture:handbook:documents".originals (
    document integer NOT NULL,
    piece integer NOT NULL,
    bytes bytea NOT NULL
);
CREATE TABLE "a2a:fixture:handbook:documents".passages (
    id bigint NOT NULL,
    key text NOT NULL,
    place text NOT NULL,
    headings text NOT NULL,
    text text NOT NULL,
    repeated integer DEFAULT 0 NOT NULL
);
CREATE TABLE "a2a:fixture:handbook:documents".words (
    passage bigint NOT NULL,
    terms text[] NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE "a2a:fixture:keeper".commits (
    task bigint NOT NULL,
    seq integer NOT NULL,
    at bigint NOT NULL,
    events text NOT NULL
);
CREATE TABLE "a2a:fixture:keeper".counts (
    owner text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    shard integer NOT NULL,
    count bigint NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE "a2a:fixture:keeper".file_pieces (
    digest text NOT NULL COLLATE pg_catalog."C",
    place integer NOT NULL,
    bytes bytea NOT NULL
);
CREATE TABLE "a2a:fixture:keeper".files (
    digest text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE "a2a:fixture:keeper".holders (
    id text NOT NULL,
    host text NOT NULL,
    pid integer NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE "a2a:fixture:keeper".migrations (
    version integer NOT NULL
);
CREATE TABLE "a2a:fixture:keeper".records (
    space text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    task_id text COLLATE pg_catalog."C",
    value text NOT NULL,
    used_until bigint
);
CREATE TABLE "a2a:fixture:keeper".run_counts (
    owner text NOT NULL COLLATE pg_catalog."C",
    day integer NOT NULL,
    shard integer NOT NULL,
    count bigint NOT NULL
)
WITH (fillfactor='70');
CREATE TABLE "a2a:fixture:keeper".sent_events (
    num bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    sender text NOT NULL COLLATE pg_catalog."C",
    at bigint NOT NULL,
    data text
);
ALTER TABLE "a2a:fixture:keeper".sent_events ALTER COLUMN num ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME "a2a:fixture:keeper".sent_events_num_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE "a2a:fixture:keeper".task_files (
    task_id text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    linked_at bigint NOT NULL
);
CREATE TABLE "a2a:fixture:keeper".tasks (
    num bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL COLLATE pg_catalog."C",
    context_id text NOT NULL COLLATE pg_catalog."C",
    message_id text NOT NULL COLLATE pg_catalog."C",
    title text NOT NULL,
    priority integer NOT NULL,
    created_at bigint NOT NULL,
    state text NOT NULL,
    updated_at bigint NOT NULL,
    seq integer NOT NULL,
    due_at bigint,
    holder text,
    lease integer NOT NULL,
    crashes integer NOT NULL,
    questions text NOT NULL,
    revision integer DEFAULT 0 NOT NULL,
    retry_of text COLLATE pg_catalog."C"
)
WITH (fillfactor='85');
ALTER TABLE "a2a:fixture:keeper".tasks ALTER COLUMN num ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME "a2a:fixture:keeper".tasks_num_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE "a2a:fixture:keeper".waiters (
    id text NOT NULL COLLATE pg_catalog."C",
    task_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    deadline bigint NOT NULL,
    schema text COLLATE pg_catalog."C",
    data text,
    unwoken boolean DEFAULT false NOT NULL
);
CREATE TABLE "a2a:fixture:writer".commits (
    task bigint NOT NULL,
    seq integer NOT NULL,
    at bigint NOT NULL,
    events text NOT NULL
);
CREATE TABLE "a2a:fixture:writer".counts (
    owner text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    shard integer NOT NULL,
    count bigint NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE "a2a:fixture:writer".file_pieces (
    digest text NOT NULL COLLATE pg_catalog."C",
    place integer NOT NULL,
    bytes bytea NOT NULL
);
CREATE TABLE "a2a:fixture:writer".files (
    digest text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE "a2a:fixture:writer".holders (
    id text NOT NULL,
    host text NOT NULL,
    pid integer NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE "a2a:fixture:writer".migrations (
    version integer NOT NULL
);
CREATE TABLE "a2a:fixture:writer".records (
    space text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    task_id text COLLATE pg_catalog."C",
    value text NOT NULL,
    used_until bigint
);
CREATE TABLE "a2a:fixture:writer".run_counts (
    owner text NOT NULL COLLATE pg_catalog."C",
    day integer NOT NULL,
    shard integer NOT NULL,
    count bigint NOT NULL
)
WITH (fillfactor='70');
CREATE TABLE "a2a:fixture:writer".sent_events (
    num bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    sender text NOT NULL COLLATE pg_catalog."C",
    at bigint NOT NULL,
    data text
);
ALTER TABLE "a2a:fixture:writer".sent_events ALTER COLUMN num ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME "a2a:fixture:writer".sent_events_num_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE "a2a:fixture:writer".task_files (
    task_id text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    linked_at bigint NOT NULL
);
CREATE TABLE "a2a:fixture:writer".tasks (
    num bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL COLLATE pg_catalog."C",
    context_id text NOT NULL COLLATE pg_catalog."C",
    message_id text NOT NULL COLLATE pg_catalog."C",
    title text NOT NULL,
    priority integer NOT NULL,
    created_at bigint NOT NULL,
    state text NOT NULL,
    updated_at bigint NOT NULL,
    seq integer NOT NULL,
    due_at bigint,
    holder text,
    lease integer NOT NULL,
    crashes integer NOT NULL,
    questions text NOT NULL,
    revision integer DEFAULT 0 NOT NULL,
    retry_of text COLLATE pg_catalog."C"
)
WITH (fillfactor='85');
ALTER TABLE "a2a:fixture:writer".tasks ALTER COLUMN num ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME "a2a:fixture:writer".tasks_num_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE "a2a:fixture:writer".waiters (
    id text NOT NULL COLLATE pg_catalog."C",
    task_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    deadline bigint NOT NULL,
    schema text COLLATE pg_catalog."C",
    data text,
    unwoken boolean DEFAULT false NOT NULL
);
INSERT INTO "a2a:fixture:@spending".calls VALUES ('01a2c69e-d4a4-71b1-83aa-12e987489578', 1798628627621, 0, 'local', 20817, 'keeper', './model.ts', 1, 1000, 500, 0.002, 0, 0, 0, 1);
INSERT INTO "a2a:fixture:@spending".calls VALUES ('01a2c69e-d4dd-7fe6-b9de-eaa5aaebb743', 1798628627677, 0, 'local', 20817, 'keeper', './model.ts', 1, 1000, 500, 0.002, 0, 0, 0, 0);
INSERT INTO "a2a:fixture:@spending".migrations VALUES (1);
INSERT INTO "a2a:fixture:@spending".totals VALUES ('local', 20817, 'keeper', './model.ts', 2, 2000, 1000, 0.004, 0, 0, 0, 1);
INSERT INTO "a2a:fixture:clerk".commits VALUES (1, 2, 1798628627105, '[{"type":"task_submitted","message":{"messageId":"87b9120cae0119f06664f067e62292f6","role":"ROLE_USER","parts":[{"text":"decline"}],"contextId":"d83ffb0d3901500f5d162ade1089bc1e","metadata":{"urn:a2a-team:v1":{"priority":"medium","limits":{"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}},"attached":{"searchConsent":"unasked"},"parent":{"run":"01a2c69e-d23b-79ab-973d-19398756cdd6","call":"87b9120cae0119f06664f067e62292f6","depth":1,"task":"01a2c69e-d23b-79ab-973d-19398756cdd6"},"traceparent":"00-01a2c69ed23b79ab973d19398756cdd6-6664f067e62292f6-01"}}},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}}},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:clerk".commits VALUES (1, 3, 1798628627123, '[{"type":"task_ended","state":"rejected","error":{"code":"declined","message":"Not today."}}]');
INSERT INTO "a2a:fixture:clerk".commits VALUES (2, 2, 1798628627241, '[{"type":"task_submitted","message":{"messageId":"9fbd9c2c83f6c926bb63efcebd909b08","role":"ROLE_USER","parts":[{"text":"refund"}],"contextId":"c8da5495f0a21b547d7b2142376bc2b1","metadata":{"urn:a2a-team:v1":{"priority":"medium","limits":{"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}},"attached":{"searchConsent":"unasked"},"parent":{"run":"01a2c69e-d311-7f09-9e1b-6bad62adde51","call":"9fbd9c2c83f6c926bb63efcebd909b08","depth":1,"task":"01a2c69e-d311-7f09-9e1b-6bad62adde51"},"traceparent":"00-01a2c69ed3117f099e1b6bad62adde51-bb63efcebd909b08-01"}}},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}}},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:clerk".commits VALUES (2, 4, 1798628627257, '[{"type":"operation_started","key":"6f8297671ece27995013eacb9fc2af49#1","label":"step \"ticket\"","after":"055539df"},{"type":"operation_finished","key":"6f8297671ece27995013eacb9fc2af49#1","outcome":{"value":"79efc2e6-6249-4cb3-bfb7-8384f46f01e9"}}]');
INSERT INTO "a2a:fixture:clerk".commits VALUES (2, 7, 1798628627277, '[{"type":"activity_reported","activity":{"type":"progress","text":"79efc2e6-6249-4cb3-bfb7-8384f46f01e9"}},{"type":"operation_started","key":"a9254fb976f0ab5779c2f25604c4d33f#1","label":"approve \"refund\"","follows":1,"own":true},{"type":"question_asked","question":{"id":"5d84737e8edc16937e41d1e8dc9a324e","kind":"approval","text":"refund","details":{"amount":5}}}]');
INSERT INTO "a2a:fixture:clerk".counts VALUES ('agent:desk:local', 'rejected', 9, 1);
INSERT INTO "a2a:fixture:clerk".counts VALUES ('agent:desk:local', 'working', 9, 1);
INSERT INTO "a2a:fixture:clerk".counts VALUES ('agent:desk:local', 'input-required', 14, 1);
INSERT INTO "a2a:fixture:clerk".counts VALUES ('agent:desk:local', 'working', 14, -1);
INSERT INTO "a2a:fixture:clerk".migrations VALUES (1);
INSERT INTO "a2a:fixture:clerk".migrations VALUES (2);
INSERT INTO "a2a:fixture:clerk".migrations VALUES (3);
INSERT INTO "a2a:fixture:clerk".migrations VALUES (4);
INSERT INTO "a2a:fixture:clerk".migrations VALUES (5);
INSERT INTO "a2a:fixture:clerk".records VALUES ('metrics', 'ended rejected', NULL, '1', NULL);
INSERT INTO "a2a:fixture:clerk".records VALUES ('metrics', 'seconds all', NULL, '0.018', NULL);
INSERT INTO "a2a:fixture:clerk".records VALUES ('metrics', 'within 0.1', NULL, '1', NULL);
INSERT INTO "a2a:fixture:clerk".tasks OVERRIDING SYSTEM VALUE VALUES (1, '01a2c69e-d29e-7e7f-8a3a-7da5c3643cdd', 'agent:desk:local', 'd83ffb0d3901500f5d162ade1089bc1e', '87b9120cae0119f06664f067e62292f6', 'decline', 1, 1798628627105, 'rejected', 1798628627123, 3, NULL, NULL, 2, 0, '', 2, NULL);
INSERT INTO "a2a:fixture:clerk".tasks OVERRIDING SYSTEM VALUE VALUES (2, '01a2c69e-d328-76f7-ac65-7a1560a25afd', 'agent:desk:local', 'c8da5495f0a21b547d7b2142376bc2b1', '9fbd9c2c83f6c926bb63efcebd909b08', 'refund', 1, 1798628627241, 'input-required', 1798628627277, 7, 1798628627803, NULL, 4, 0, '5d84737e8edc16937e41d1e8dc9a324e', 4, NULL);
INSERT INTO "a2a:fixture:critic".commits VALUES (1, 2, 1798628626829, '[{"type":"task_submitted","message":{"messageId":"a5f632fb2780c14c31d8e4c9417a5184","role":"ROLE_USER","parts":[{"text":"Here it is."},{"raw":{"digest":"da892e4e82bcf839d96015d7782564f860296b3312b1e18d6b2f3622185d2cbf","size":22},"filename":"one.js","mediaType":"text/javascript"}],"contextId":"7f822d528a72105c91a92ea3e8a5c5f7","metadata":{"urn:a2a-team:v1":{"priority":"medium","limits":{"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}},"attached":{"submission":{"assignment":"eyJhbGciOiJFZERTQSIsInR5cCI6ImEyYS10ZWFtLWFzc2lnbm1lbnQrandzIiwia2lkIjoid3JpdGVyIn0.eyJieSI6IndyaXRlciIsInRvIjoid3JpdGVyIiwibm9uY2UiOiIyNmEyY2Q3OGRlMDZkYzgwNDE4NjI1NzVhMmJmOGE5ZCIsInRyYWlsIjpbXSwicG9saWN5Ijp7ImJ5IjpbImNyaXRpYyJdLCJydWxlIjoiYWxsIiwicmV3b3JrcyI6M30sInJlcXVlc3QiOiJkMWNmNTVjZGYzMmEwMzIwZDRjOWIwNzM3NzVjY2ZlZDVjMGRkYzk3OTgwNTllMTNkYjkxNjFhM2U3Y2QxZjMxIiwicmVxdWlyZW1lbnRzIjoiNGY1M2NkYTE4YzJiYWEwYzAzNTRiYjVmOWEzZWNiZTVlZDEyYWI0ZDhlMTFiYTg3M2MyZjExMTYxMjAyYjk0NSIsInRlc3RzIjpbXX0.PWHQRo3MDcbi7UO02NQS2zIEJzPrbxltbSo6SUifxqFQ3_QQCAWXugYUA1jw8so-a0JhZMFXprVl1oPzC0jkAA","request":{"text":"Write one","files":0},"requirements":[]},"searchConsent":"unasked"},"parent":{"run":"01a2c69e-d0ee-79ce-8635-fd5268ffff48","call":"a5f632fb2780c14c31d8e4c9417a5184","depth":1,"task":"01a2c69e-d0ee-79ce-8635-fd5268ffff48"},"traceparent":"00-01a2c69ed0ee79ce8635fd5268ffff48-31d8e4c9417a5184-01"}}},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}},"revision":2},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:critic".commits VALUES (1, 4, 1798628626855, '[{"type":"operation_started","key":"81530ccb9fb8560e3f40628570d33fad#1","label":"step \"read the settings\"","after":"055539df"},{"type":"operation_finished","key":"81530ccb9fb8560e3f40628570d33fad#1","outcome":{"value":{"checks":["syntax"],"require_tests":true}}}]');
INSERT INTO "a2a:fixture:critic".commits VALUES (1, 6, 1798628626888, '[{"type":"operation_started","key":"245aa2fc787d62cddaf8eb4085e42d70#1","label":"step \"syntax\"","follows":1,"after":"35db1c73"},{"type":"operation_finished","key":"245aa2fc787d62cddaf8eb4085e42d70#1","outcome":{"value":{"name":"syntax","method":"run","outcome":"passed","summary":"0 problems in 1 JavaScript file.","findings":[]}}}]');
INSERT INTO "a2a:fixture:critic".commits VALUES (1, 7, 1798628626915, '[{"type":"operation_started","key":"c3b4bbf6e46017776eb2d7c67f476b10#1","label":"step \"round\"","follows":2,"after":"5ea9e262"}]');
INSERT INTO "a2a:fixture:critic".commits VALUES (1, 8, 1798628626922, '[{"type":"operation_finished","key":"c3b4bbf6e46017776eb2d7c67f476b10#1","outcome":{"value":{"round":1,"previous":null}}}]');
INSERT INTO "a2a:fixture:critic".commits VALUES (1, 9, 1798628626950, '[{"type":"task_ended","state":"completed","reply":{"verdicts":[{"reviewer":"critic","worker":"writer","outcome":"passed","verified":true,"round":1,"checks":[{"name":"syntax","outcome":"passed","method":"run","summary":"0 problems in 1 JavaScript file.","findings":[]}],"jws":"eyJhbGciOiJFZERTQSIsInR5cCI6ImEyYS10ZWFtLXZlcmRpY3QrandzIiwia2lkIjoiY3JpdGljIn0.eyJ2ZXJzaW9uIjoxLCJyZXZpZXdlciI6ImNyaXRpYyIsImFzc2lnbm1lbnQiOnsiYnkiOiJ3cml0ZXIiLCJ0byI6IndyaXRlciIsIm5vbmNlIjoiMjZhMmNkNzhkZTA2ZGM4MDQxODYyNTc1YTJiZjhhOWQiLCJ0cmFpbCI6W10sInJlcXVlc3QiOiJkMWNmNTVjZGYzMmEwMzIwZDRjOWIwNzM3NzVjY2ZlZDVjMGRkYzk3OTgwNTllMTNkYjkxNjFhM2U3Y2QxZjMxIiwidGVzdHMiOltdLCJyZXF1aXJlbWVudHMiOiI0ZjUzY2RhMThjMmJhYTBjMDM1NGJiNWY5YTNlY2JlNWVkMTJhYjRkOGUxMWJhODczYzJmMTExNjEyMDJiOTQ1IiwicG9saWN5Ijp7ImJ5IjpbImNyaXRpYyJdLCJydWxlIjoiYWxsIiwicmV3b3JrcyI6M319LCJ3b3JrIjp7InRleHQiOiIxNmM3NjMzYmE3YzllNmU0MGZiOWY3MTRjYjc4NjFiMmYyMTU4MmNmYzlmOTEyMjJiMzEyYWJhNWUzNDY5ZjRjIiwiZmlsZXMiOlt7Im5hbWUiOiJvbmUuanMiLCJzaGEyNTYiOiJkYTg5MmU0ZTgyYmNmODM5ZDk2MDE1ZDc3ODI1NjRmODYwMjk2YjMzMTJiMWUxOGQ2YjJmMzYyMjE4NWQyY2JmIn1dfSwic2V0dGluZ3MiOnsiZGlnZXN0IjoiZGI5ZGFkZjUwOTA0OGJlZTg0NWIzZGQ5YTFmM2I3NjQxMzExOGZjNDUwOTc0NzAxYjllMjQ5ZjM4YzFkN2NhMyIsInNhbmRib3hlZCI6dHJ1ZX0sIm91dGNvbWUiOiJwYXNzZWQiLCJjaGVja3MiOlt7Im5hbWUiOiJzeW50YXgiLCJvdXRjb21lIjoicGFzc2VkIiwibWV0aG9kIjoicnVuIiwic3VtbWFyeSI6IjAgcHJvYmxlbXMgaW4gMSBKYXZhU2NyaXB0IGZpbGUuIiwiZmluZGluZ3MiOltdfV0sInJvdW5kIjoxLCJwcmV2aW91cyI6bnVsbH0.olOmjyCgA6BBAJOOY_vZQ7Ktr6j-Ro8E6utyblFqCoaPO8mz_VhHbaFkW08dhe12bCw_8vOOh6f9Wt0barYHBg"}],"review":"passed","parts":[{"text":"syntax: passed. 0 problems in 1 JavaScript file."}]}}]');
INSERT INTO "a2a:fixture:critic".counts VALUES ('agent:writer:local', 'completed', 10, 1);
INSERT INTO "a2a:fixture:critic".counts VALUES ('agent:writer:local', 'working', 10, 0);
INSERT INTO "a2a:fixture:critic".file_pieces VALUES ('da892e4e82bcf839d96015d7782564f860296b3312b1e18d6b2f3622185d2cbf', 0, '\x6578706f727420636f6e7374206f6e65203d20313b0a');
INSERT INTO "a2a:fixture:critic".files VALUES ('da892e4e82bcf839d96015d7782564f860296b3312b1e18d6b2f3622185d2cbf');
INSERT INTO "a2a:fixture:critic".migrations VALUES (1);
INSERT INTO "a2a:fixture:critic".migrations VALUES (2);
INSERT INTO "a2a:fixture:critic".migrations VALUES (3);
INSERT INTO "a2a:fixture:critic".migrations VALUES (4);
INSERT INTO "a2a:fixture:critic".migrations VALUES (5);
INSERT INTO "a2a:fixture:critic".records VALUES ('review-rounds', '6390ca44dc5b247a569704e0d8e3114a410651aef9589f214c1bce86c062ba15', '01a2c69e-d169-74a6-97f9-9728362c6b59', '{"round":1,"previous":null,"link":"f3c99c04d398cf97985a3cdba3db65a5ddc029224f4a6a21868cae89c10f762e"}', NULL);
INSERT INTO "a2a:fixture:critic".records VALUES ('metrics', 'ended completed', NULL, '1', NULL);
INSERT INTO "a2a:fixture:critic".records VALUES ('metrics', 'seconds all', NULL, '0.121', NULL);
INSERT INTO "a2a:fixture:critic".records VALUES ('metrics', 'within 0.5', NULL, '1', NULL);
INSERT INTO "a2a:fixture:critic".task_files VALUES ('01a2c69e-d169-74a6-97f9-9728362c6b59', 'da892e4e82bcf839d96015d7782564f860296b3312b1e18d6b2f3622185d2cbf', 1798628626801);
INSERT INTO "a2a:fixture:critic".tasks OVERRIDING SYSTEM VALUE VALUES (1, '01a2c69e-d169-74a6-97f9-9728362c6b59', 'agent:writer:local', '7f822d528a72105c91a92ea3e8a5c5f7', 'a5f632fb2780c14c31d8e4c9417a5184', 'Here it is.', 1, 1798628626829, 'completed', 1798628626950, 9, NULL, NULL, 6, 0, '', 6, NULL);
INSERT INTO "a2a:fixture:desk".commits VALUES (1, 2, 1798628627003, '[{"type":"task_submitted","message":{"messageId":"01a2c69e-d232-734b-972d-4f2007a4b6cc","role":"ROLE_USER","parts":[{"text":"decline"}]},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}}},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (1, 5, 1798628627069, '[{"type":"peers_frozen","digest":"086763b18e59660db620a4551cb268efd604a08d9a791cb09d56b52831f6b22e"},{"type":"operation_started","key":"e20be78d33379b3374151f9fbde141ce#1","label":"call \"clerk\""},{"type":"activity_reported","activity":{"type":"call_started","call":"87b9120cae0119f06664f067e62292f6","peer":"clerk","message":{"messageId":"87b9120cae0119f06664f067e62292f6","contextId":"d83ffb0d3901500f5d162ade1089bc1e","role":"ROLE_USER","parts":[{"text":"decline"}]}},"key":"e20be78d33379b3374151f9fbde141ce#1"}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (1, 7, 1798628627138, '[{"type":"child_attached","call":"87b9120cae0119f06664f067e62292f6","key":"e20be78d33379b3374151f9fbde141ce#1","taskId":"01a2c69e-d29e-7e7f-8a3a-7da5c3643cdd"},{"type":"entry_relayed","call":"87b9120cae0119f06664f067e62292f6","entry":{"seq":2,"at":1798628627105,"agent":"clerk","task":"01a2c69e-d29e-7e7f-8a3a-7da5c3643cdd","via":"87b9120cae0119f06664f067e62292f6","type":"task_started"}}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (1, 10, 1798628627148, '[{"type":"entry_relayed","call":"87b9120cae0119f06664f067e62292f6","entry":{"seq":3,"at":1798628627123,"agent":"clerk","task":"01a2c69e-d29e-7e7f-8a3a-7da5c3643cdd","via":"87b9120cae0119f06664f067e62292f6","type":"task_ended","state":"rejected","error":{"code":"declined","message":"Not today."}}},{"type":"activity_reported","activity":{"type":"call_ended","call":"87b9120cae0119f06664f067e62292f6","peer":"clerk","state":"rejected","metered":true,"parts":[]}},{"type":"operation_finished","key":"e20be78d33379b3374151f9fbde141ce#1","outcome":{"error":{"code":"declined","message":"Not today."},"partial":{"sources":[],"verdicts":[],"review":"none","parts":[{"text":""}]}}}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (1, 11, 1798628627189, '[{"type":"task_ended","state":"rejected","error":{"code":"declined","message":"Not today."}}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (2, 2, 1798628627217, '[{"type":"task_submitted","message":{"messageId":"01a2c69e-d30d-794e-a380-959d876ebcb6","role":"ROLE_USER","parts":[{"text":"refund"}]},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}}},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (2, 5, 1798628627228, '[{"type":"peers_frozen","digest":"086763b18e59660db620a4551cb268efd604a08d9a791cb09d56b52831f6b22e"},{"type":"operation_started","key":"dd4a8a078db59c98c55881371fab6a3e#1","label":"call \"clerk\""},{"type":"activity_reported","activity":{"type":"call_started","call":"9fbd9c2c83f6c926bb63efcebd909b08","peer":"clerk","message":{"messageId":"9fbd9c2c83f6c926bb63efcebd909b08","contextId":"c8da5495f0a21b547d7b2142376bc2b1","role":"ROLE_USER","parts":[{"text":"refund"}]}},"key":"dd4a8a078db59c98c55881371fab6a3e#1"}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (2, 7, 1798628627268, '[{"type":"child_attached","call":"9fbd9c2c83f6c926bb63efcebd909b08","key":"dd4a8a078db59c98c55881371fab6a3e#1","taskId":"01a2c69e-d328-76f7-ac65-7a1560a25afd"},{"type":"entry_relayed","call":"9fbd9c2c83f6c926bb63efcebd909b08","entry":{"seq":2,"at":1798628627241,"agent":"clerk","task":"01a2c69e-d328-76f7-ac65-7a1560a25afd","via":"9fbd9c2c83f6c926bb63efcebd909b08","type":"task_started"}}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (2, 10, 1798628627318, '[{"type":"entry_relayed","call":"9fbd9c2c83f6c926bb63efcebd909b08","entry":{"seq":5,"at":1798628627277,"agent":"clerk","task":"01a2c69e-d328-76f7-ac65-7a1560a25afd","via":"9fbd9c2c83f6c926bb63efcebd909b08","type":"progress","text":"79efc2e6-6249-4cb3-bfb7-8384f46f01e9"}},{"type":"entry_relayed","call":"9fbd9c2c83f6c926bb63efcebd909b08","entry":{"seq":7,"at":1798628627277,"agent":"clerk","task":"01a2c69e-d328-76f7-ac65-7a1560a25afd","via":"9fbd9c2c83f6c926bb63efcebd909b08","type":"question_asked","question":{"id":"5d84737e8edc16937e41d1e8dc9a324e","kind":"approval","text":"refund","details":{"amount":5}}}},{"type":"question_asked","question":{"id":"4df38abfe95b74ea9024e3d09a196df4","kind":"approval","text":"refund","details":{"amount":5}},"call":"9fbd9c2c83f6c926bb63efcebd909b08"}]');
INSERT INTO "a2a:fixture:desk".counts VALUES ('client:local', 'working', 4, 1);
INSERT INTO "a2a:fixture:desk".counts VALUES ('client:local', 'rejected', 15, 1);
INSERT INTO "a2a:fixture:desk".counts VALUES ('client:local', 'input-required', 15, 1);
INSERT INTO "a2a:fixture:desk".counts VALUES ('client:local', 'working', 15, -1);
INSERT INTO "a2a:fixture:desk".migrations VALUES (1);
INSERT INTO "a2a:fixture:desk".migrations VALUES (2);
INSERT INTO "a2a:fixture:desk".migrations VALUES (3);
INSERT INTO "a2a:fixture:desk".migrations VALUES (4);
INSERT INTO "a2a:fixture:desk".migrations VALUES (5);
INSERT INTO "a2a:fixture:desk".records VALUES ('peers', '086763b18e59660db620a4551cb268efd604a08d9a791cb09d56b52831f6b22e', NULL, '[{"name":"clerk","description":"clerk","skills":[{"id":"clerk","name":"clerk","description":"clerk","tags":["clerk"]}],"healthy":true}]', 1798628687062);
INSERT INTO "a2a:fixture:desk".records VALUES ('metrics', 'ended rejected', NULL, '1', NULL);
INSERT INTO "a2a:fixture:desk".records VALUES ('metrics', 'seconds all', NULL, '0.186', NULL);
INSERT INTO "a2a:fixture:desk".records VALUES ('metrics', 'within 0.5', NULL, '1', NULL);
INSERT INTO "a2a:fixture:desk".run_counts VALUES ('client:local', 20817, 4, 1);
INSERT INTO "a2a:fixture:desk".run_counts VALUES ('client:local', 20817, 15, 1);
INSERT INTO "a2a:fixture:desk".tasks OVERRIDING SYSTEM VALUE VALUES (1, '01a2c69e-d23b-79ab-973d-19398756cdd6', 'client:local', '01a2c69e-d23b-71db-8659-19a914baa2d2', '01a2c69e-d232-734b-972d-4f2007a4b6cc', 'decline', 1, 1798628627003, 'rejected', 1798628627189, 11, NULL, NULL, 5, 0, '', 5, NULL);
INSERT INTO "a2a:fixture:desk".tasks OVERRIDING SYSTEM VALUE VALUES (2, '01a2c69e-d311-7f09-9e1b-6bad62adde51', 'client:local', '01a2c69e-d311-7400-b4a9-c9dae06e344a', '01a2c69e-d30d-794e-a380-959d876ebcb6', 'refund', 1, 1798628627217, 'input-required', 1798628627318, 10, 1798628627803, NULL, 5, 0, '4df38abfe95b74ea9024e3d09a196df4', 5, NULL);
INSERT INTO "a2a:fixture:graph".commits VALUES (1, 2, 1798628627363, '[{"type":"task_submitted","message":{"messageId":"01a2c69e-d38e-7f2b-a2af-b0c9ff49a2dd","role":"ROLE_USER","parts":[{"text":"hello"}]},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}}},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:graph".commits VALUES (1, 4, 1798628627492, '[{"type":"operation_started","key":"162587d77909b162b8957d1cfc90521d#1","label":"ask \"To whom? 0 20eef240eb39bb17a7dec65dd82cb699\""},{"type":"question_asked","question":{"id":"ea169b1426f2cf563a33c0e7b570e360","kind":"input","text":"To whom?"}}]');
INSERT INTO "a2a:fixture:graph".counts VALUES ('client:local', 'working', 7, 1);
INSERT INTO "a2a:fixture:graph".counts VALUES ('client:local', 'input-required', 1, 1);
INSERT INTO "a2a:fixture:graph".counts VALUES ('client:local', 'working', 1, -1);
INSERT INTO "a2a:fixture:graph".migrations VALUES (1);
INSERT INTO "a2a:fixture:graph".migrations VALUES (2);
INSERT INTO "a2a:fixture:graph".migrations VALUES (3);
INSERT INTO "a2a:fixture:graph".migrations VALUES (4);
INSERT INTO "a2a:fixture:graph".migrations VALUES (5);
INSERT INTO "a2a:fixture:graph".records VALUES ('langgraph', '"b233b6ac709172076a66758d70511e7a"
"base"
"358be947ab5313a5ded5d42e26329c70"
', '01a2c69e-d3a3-7cdc-907c-c545229e7b27', '', NULL);
INSERT INTO "a2a:fixture:graph".records VALUES ('langgraph', '"b233b6ac709172076a66758d70511e7a"
"checkpoint"
""
"1f20440a-fb2b-67d0-ffff-8132416a6f78"
', '01a2c69e-d3a3-7cdc-907c-c545229e7b27', '{"checkpoint":{"v":4,"id":"1f20440a-fb2b-67d0-ffff-8132416a6f78","ts":"2026-12-30T11:03:47.405Z","channel_values":{"__start__":{"input":"hello"},"__pregel_tasks":[]},"channel_versions":{"__start__":1},"versions_seen":{"__input__":{}}},"metadata":{"source":"input","step":-1,"parents":{}},"parent":{"lc":2,"type":"undefined"}}', NULL);
INSERT INTO "a2a:fixture:graph".records VALUES ('langgraph', '"b233b6ac709172076a66758d70511e7a"
"writes"
""
"1f20440a-fb2b-67d0-ffff-8132416a6f78"
"89b84f73-7d56-5cad-978e-a9fe42285b51"
0
', '01a2c69e-d3a3-7cdc-907c-c545229e7b27', '[["89b84f73-7d56-5cad-978e-a9fe42285b51","input","hello"],["89b84f73-7d56-5cad-978e-a9fe42285b51","branch:to:shout",null]]', NULL);
INSERT INTO "a2a:fixture:graph".records VALUES ('langgraph', '"b233b6ac709172076a66758d70511e7a"
"checkpoint"
""
"1f20440a-fb4b-63a0-8000-bab884bac8bb"
', '01a2c69e-d3a3-7cdc-907c-c545229e7b27', '{"checkpoint":{"v":4,"id":"1f20440a-fb4b-63a0-8000-bab884bac8bb","ts":"2026-12-30T11:03:47.418Z","channel_values":{"input":"hello","__pregel_tasks":[],"branch:to:shout":null},"channel_versions":{"__start__":2,"input":2,"branch:to:shout":2},"versions_seen":{"__input__":{},"__start__":{"__start__":1}}},"metadata":{"source":"loop","step":0,"parents":{}},"parent":"1f20440a-fb2b-67d0-ffff-8132416a6f78"}', NULL);
INSERT INTO "a2a:fixture:graph".records VALUES ('langgraph', '"b233b6ac709172076a66758d70511e7a"
"writes"
""
"1f20440a-fb4b-63a0-8000-bab884bac8bb"
"3a6536b4-37e7-50dc-a846-b4b893e3f3f3"
0
', '01a2c69e-d3a3-7cdc-907c-c545229e7b27', '[["3a6536b4-37e7-50dc-a846-b4b893e3f3f3","loud","HELLO"],["3a6536b4-37e7-50dc-a846-b4b893e3f3f3","branch:to:ask",null]]', NULL);
INSERT INTO "a2a:fixture:graph".records VALUES ('langgraph', '"b233b6ac709172076a66758d70511e7a"
"checkpoint"
""
"1f20440a-fb8a-6b40-8001-085a5b836ad8"
', '01a2c69e-d3a3-7cdc-907c-c545229e7b27', '{"checkpoint":{"v":4,"id":"1f20440a-fb8a-6b40-8001-085a5b836ad8","ts":"2026-12-30T11:03:47.444Z","channel_values":{"input":"hello","loud":"HELLO","__pregel_tasks":[],"branch:to:ask":null},"channel_versions":{"__start__":2,"input":2,"branch:to:shout":3,"loud":3,"branch:to:ask":3},"versions_seen":{"__input__":{},"__start__":{"__start__":1},"shout":{"branch:to:shout":2}}},"metadata":{"source":"loop","step":1,"parents":{}},"parent":"1f20440a-fb4b-63a0-8000-bab884bac8bb"}', NULL);
INSERT INTO "a2a:fixture:graph".records VALUES ('langgraph', '"b233b6ac709172076a66758d70511e7a"
"head"
""
"dbe4f43aedea1f1780e4ad9da57a9138"
', '01a2c69e-d3a3-7cdc-907c-c545229e7b27', '1f20440a-fb8a-6b40-8001-085a5b836ad8', NULL);
INSERT INTO "a2a:fixture:graph".records VALUES ('langgraph', '"b233b6ac709172076a66758d70511e7a"
"writes"
""
"1f20440a-fb8a-6b40-8001-085a5b836ad8"
"f29dbca1-7c10-59cc-8b11-388753403fa0"
-3
', '01a2c69e-d3a3-7cdc-907c-c545229e7b27', '[["f29dbca1-7c10-59cc-8b11-388753403fa0","__interrupt__",[{"id":"20eef240eb39bb17a7dec65dd82cb699","value":"To whom?"}]]]', NULL);
INSERT INTO "a2a:fixture:graph".run_counts VALUES ('client:local', 20817, 7, 1);
INSERT INTO "a2a:fixture:graph".tasks OVERRIDING SYSTEM VALUE VALUES (1, '01a2c69e-d3a3-7cdc-907c-c545229e7b27', 'client:local', '01a2c69e-d3a3-7355-8c11-e80fef5200db', '01a2c69e-d38e-7f2b-a2af-b0c9ff49a2dd', 'hello', 1, 1798628627363, 'input-required', 1798628627492, 4, 1798628627804, NULL, 3, 0, 'ea169b1426f2cf563a33c0e7b570e360', 3, NULL);
INSERT INTO "a2a:fixture:handbook".commits VALUES (1, 2, 1798628626167, '[{"type":"task_submitted","message":{"messageId":"01a2c69e-cee8-7bae-ac4e-4a8142aaaa93","role":"ROLE_USER","parts":[{"text":"연차 휴가는 며칠인가?"}]},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}},"revision":3},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:handbook".commits VALUES (1, 3, 1798628626233, '[{"type":"operation_started","key":"aefbe40d0f9f57ce2d697c2d3705bd24#1","label":"step \"list\"","after":"055539df"}]');
INSERT INTO "a2a:fixture:handbook".commits VALUES (1, 4, 1798628626246, '[{"type":"operation_finished","key":"aefbe40d0f9f57ce2d697c2d3705bd24#1","outcome":{"value":[]}}]');
INSERT INTO "a2a:fixture:handbook".commits VALUES (1, 6, 1798628626273, '[{"type":"activity_reported","activity":{"type":"progress","text":"문서를 검색하는 중"}},{"type":"operation_started","key":"2b34fb2d4bbd6b807f35b6f7cc2f4e5b#1","label":"step \"quote\"","follows":1,"after":"b7d904cf"}]');
INSERT INTO "a2a:fixture:handbook".commits VALUES (1, 7, 1798628626434, '[{"type":"operation_finished","key":"2b34fb2d4bbd6b807f35b6f7cc2f4e5b#1","outcome":{"value":{"result":{"text":"연차 휴가는 해마다 18일이다.","basis":"documents","sources":[{"file":"leave.md","sha256":"7709a64d178e968ad8ebcae3aea1a5b05af60e6580dbed335ee4faecf877e82f","quote":"연차 휴가는 해마다 18일이다."}]},"warnings":[]}}}]');
INSERT INTO "a2a:fixture:handbook".commits VALUES (1, 8, 1798628626445, '[{"type":"task_ended","state":"completed","reply":{"basis":"documents","sources":[{"file":"leave.md","sha256":"7709a64d178e968ad8ebcae3aea1a5b05af60e6580dbed335ee4faecf877e82f","quote":"연차 휴가는 해마다 18일이다."}],"parts":[{"text":"연차 휴가는 해마다 18일이다."}]}}]');
INSERT INTO "a2a:fixture:handbook".commits VALUES (2, 2, 1798628626489, '[{"type":"task_submitted","message":{"messageId":"01a2c69e-d015-7b3a-973a-f1f59e91df87","role":"ROLE_USER","parts":[{"text":"Index this"},{"raw":{"digest":"39fda68c21b59a747b54c667fc3873d729b2152c5da0b7d51f387f408730cd77","size":25},"filename":"deal.txt","mediaType":"text/plain"}]},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}},"revision":3},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:handbook".commits VALUES (2, 4, 1798628626512, '[{"type":"operation_started","key":"f1250fd7f68676b32981ae29b0e569b7#1","label":"step \"compare\"","after":"055539df"},{"type":"operation_finished","key":"f1250fd7f68676b32981ae29b0e569b7#1","outcome":{"value":{"held":[],"clashing":[]}}}]');
INSERT INTO "a2a:fixture:handbook".commits VALUES (2, 7, 1798628626522, '[{"type":"activity_reported","activity":{"type":"note","kind":"tool","data":{"name":"keep_document","input":{"files":["deal.txt"]}}},"key":"c1311b012a6e9247c42f281372c8bf8c#1"},{"type":"activity_reported","activity":{"type":"progress","text":"Reading the files"}},{"type":"operation_started","key":"b8b0e2c789b6cd71fbf75f90b4b894c1#1","label":"step \"read\"","follows":1,"after":"42ad8a81"}]');
INSERT INTO "a2a:fixture:handbook".commits VALUES (2, 8, 1798628626627, '[{"type":"operation_finished","key":"b8b0e2c789b6cd71fbf75f90b4b894c1#1","outcome":{"value":{"names":["deal.txt"],"warnings":[]}}}]');
INSERT INTO "a2a:fixture:handbook".commits VALUES (2, 9, 1798628626633, '[{"type":"task_ended","state":"completed","reply":{"basis":"documents","sources":[{"file":"deal.txt"}],"attached":{"stored":"Indexed 1 file: deal.txt. Kept in your own index, which only you can ask about, until you say \"Forget NAME\"."},"parts":[{"text":"Indexed 1 file: deal.txt. Kept in your own index, which only you can ask about, until you say \"Forget NAME\"."}]}}]');
INSERT INTO "a2a:fixture:handbook".counts VALUES ('client:local', 'working', 7, 1);
INSERT INTO "a2a:fixture:handbook".counts VALUES ('client:local', 'completed', 5, 2);
INSERT INTO "a2a:fixture:handbook".counts VALUES ('client:local', 'working', 5, -1);
INSERT INTO "a2a:fixture:handbook".file_pieces VALUES ('39fda68c21b59a747b54c667fc3873d729b2152c5da0b7d51f387f408730cd77', 0, '\x546865206d657267657220636c6f73657320696e204d61792e');
INSERT INTO "a2a:fixture:handbook".files VALUES ('39fda68c21b59a747b54c667fc3873d729b2152c5da0b7d51f387f408730cd77');
INSERT INTO "a2a:fixture:handbook".migrations VALUES (1);
INSERT INTO "a2a:fixture:handbook".migrations VALUES (2);
INSERT INTO "a2a:fixture:handbook".migrations VALUES (3);
INSERT INTO "a2a:fixture:handbook".migrations VALUES (4);
INSERT INTO "a2a:fixture:handbook".migrations VALUES (5);
INSERT INTO "a2a:fixture:handbook".records VALUES ('metrics', 'ended completed', NULL, '2', NULL);
INSERT INTO "a2a:fixture:handbook".records VALUES ('metrics', 'seconds all', NULL, '0.42200000000000004', NULL);
INSERT INTO "a2a:fixture:handbook".records VALUES ('metrics', 'within 0.5', NULL, '2', NULL);
INSERT INTO "a2a:fixture:handbook".records VALUES ('ratings', '01a2c69e-cef7-7811-ac23-d23e3af29199', '01a2c69e-cef7-7811-ac23-d23e3af29199', '{"rating":"down","note":"Which year?","at":"2026-12-30T11:03:48.969Z"}', NULL);
INSERT INTO "a2a:fixture:handbook".run_counts VALUES ('client:local', 20817, 5, 1);
INSERT INTO "a2a:fixture:handbook".run_counts VALUES ('client:local', 20817, 7, 1);
INSERT INTO "a2a:fixture:handbook".task_files VALUES ('01a2c69e-d01c-78af-9a11-7997017a3fe5', '39fda68c21b59a747b54c667fc3873d729b2152c5da0b7d51f387f408730cd77', 1798628626461);
INSERT INTO "a2a:fixture:handbook".tasks OVERRIDING SYSTEM VALUE VALUES (1, '01a2c69e-cef7-7811-ac23-d23e3af29199', 'client:local', '01a2c69e-cef7-7a58-a210-02fe77b7395a', '01a2c69e-cee8-7bae-ac4e-4a8142aaaa93', '연차 휴가는 며칠인가?', 1, 1798628626167, 'completed', 1798628626445, 8, NULL, NULL, 6, 0, '', 6, NULL);
INSERT INTO "a2a:fixture:handbook".tasks OVERRIDING SYSTEM VALUE VALUES (2, '01a2c69e-d01c-78af-9a11-7997017a3fe5', 'client:local', '01a2c69e-d039-7a34-bc45-cc65f10d707c', '01a2c69e-d015-7b3a-973a-f1f59e91df87', 'Index this', 1, 1798628626489, 'completed', 1798628626633, 9, NULL, NULL, 5, 0, '', 5, NULL);
INSERT INTO "a2a:fixture:handbook:documents".documents OVERRIDING SYSTEM VALUE VALUES (1, '', 'leave.md', '40:1798628602335.7146:1798628602335.7146', '7709a64d178e968ad8ebcae3aea1a5b05af60e6580dbed335ee4faecf877e82f', NULL, 1, 1798628626338, '2', '{"opening":"연차 휴가 가는 해마 마다 18 일이 이다","about":"","sections":1,"headings":0,"chars":17,"isSheet":false}');
INSERT INTO "a2a:fixture:handbook:documents".documents OVERRIDING SYSTEM VALUE VALUES (2, 'p410f56ffc397313bc96deb8d6ac150e9', 'deal.txt', '01a2c69e-d01c-78af-9a11-7997017a3fe5', '39fda68c21b59a747b54c667fc3873d729b2152c5da0b7d51f387f408730cd77', NULL, 1, 1798628626581, '2', '{"mediaType":"text/plain","opening":"the merger_ close in mai merger","about":"May","sections":1,"headings":0,"chars":25,"isSheet":false}');
INSERT INTO "a2a:fixture:handbook:documents".migrations VALUES (1);
INSERT INTO "a2a:fixture:handbook:documents".migrations VALUES (2);
INSERT INTO "a2a:fixture:handbook:documents".originals VALUES (2, 0, '\x546865206d657267657220636c6f73657320696e204d61792e');
INSERT INTO "a2a:fixture:handbook:documents".passages VALUES (16777216, '4cbf6cb0dc2224704ef255f9', '{}', '', '연차 휴가는 해마다 18일이다.', 0);
INSERT INTO "a2a:fixture:handbook:documents".passages VALUES (33554432, 'c2c6c94ea36d72294346ce75', '{}', '', 'The merger closes in May.', 0);
INSERT INTO "a2a:fixture:handbook:documents".words VALUES (16777216, '{연차,휴가,가는,해마,마다,18,일이,이다}');
INSERT INTO "a2a:fixture:handbook:documents".words VALUES (33554432, '{p410f56ffc397313bc96deb8d6ac150e9_the,p410f56ffc397313bc96deb8d6ac150e9_merger_,p410f56ffc397313bc96deb8d6ac150e9_close,p410f56ffc397313bc96deb8d6ac150e9_in,p410f56ffc397313bc96deb8d6ac150e9_mai,p410f56ffc397313bc96deb8d6ac150e9_merger}');
INSERT INTO "a2a:fixture:keeper".commits VALUES (1, 2, 1798628627577, '[{"type":"task_submitted","message":{"messageId":"01a2c69e-d451-7869-879d-ec705f67c628","role":"ROLE_USER","parts":[{"text":"Wait"},{"raw":{"digest":"b544a7686d1186680a9d8f24ff542b00d8ae60da4dd2613a38f6292a8337cc37","size":5},"filename":"lease.txt","mediaType":"text/plain"}]},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}}},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:keeper".commits VALUES (1, 4, 1798628627608, '[{"type":"operation_started","key":"d22986ca38d4e46516f7d697fd6c3854#1","label":"memory.set \"city\""},{"type":"operation_finished","key":"d22986ca38d4e46516f7d697fd6c3854#1","outcome":{"value":"2756f6d567618757c899345ac5460c08"}}]');
INSERT INTO "a2a:fixture:keeper".commits VALUES (1, 8, 1798628627621, '[{"type":"operation_started","key":"44e47d5a1d091589d80e03ff2154bfb8#1","label":"generate \"turn 1, 6b7ca68deba2abe1\"","follows":1},{"type":"budget_held","id":"01a2c69e-d4a4-71b1-83aa-12e987489578","amount":{"modelCalls":1,"tokens":16042,"costUsd":0.032042}},{"type":"prompt_recorded","id":"01a2c69e-d4a4-71b1-83aa-12e987489578","added":[{"digest":"0480defccf1717044f547a7d283a8c3f","entry":{"role":"tools","tools":[{"name":"ticket","description":"Draws a ticket","input":{"type":"object"}}]}},{"digest":"d9a7c382870843877c776e802f067abc","entry":{"role":"user","text":"Draw a ticket."}}],"spans":[[0,2]],"key":"44e47d5a1d091589d80e03ff2154bfb8#1"},{"type":"activity_reported","activity":{"type":"model_started","id":"01a2c69e-d4a4-71b1-83aa-12e987489578","model":"./model.ts"}}]');
INSERT INTO "a2a:fixture:keeper".commits VALUES (1, 10, 1798628627662, '[{"type":"activity_reported","activity":{"type":"model_finished","id":"01a2c69e-d4a4-71b1-83aa-12e987489578","charged":true,"model":"./model.ts","tokens":{"inputTokens":1000,"outputTokens":500},"costUsd":0.002}},{"type":"operation_finished","key":"44e47d5a1d091589d80e03ff2154bfb8#1","outcome":{"value":{"text":"","toolCalls":[{"id":"call","name":"ticket","input":{}}],"truncated":false,"model":"./model.ts"}}}]');
INSERT INTO "a2a:fixture:keeper".commits VALUES (1, 13, 1798628627668, '[{"type":"activity_reported","activity":{"type":"note","kind":"tool","data":{"name":"ticket","input":{}}},"key":"43235b7cf7c390f214b74afd5ca582be#1"},{"type":"operation_started","key":"3eb9db27f8a256084a523a093f572101#1","label":"step \"ticket\"","follows":2,"after":"0766d679"},{"type":"operation_finished","key":"3eb9db27f8a256084a523a093f572101#1","outcome":{"value":{"text":"0abaf452-699d-4525-89dc-afbf7b3c9e58"}}}]');
INSERT INTO "a2a:fixture:keeper".commits VALUES (1, 17, 1798628627677, '[{"type":"operation_started","key":"a0dcf4413888c6b30433f773d3953396#1","label":"generate \"turn 2, fcce59aa00d48edd\"","follows":3},{"type":"budget_held","id":"01a2c69e-d4dd-7fe6-b9de-eaa5aaebb743","amount":{"modelCalls":1,"tokens":16098,"costUsd":0.032098}},{"type":"prompt_recorded","id":"01a2c69e-d4dd-7fe6-b9de-eaa5aaebb743","added":[{"digest":"325fba63f7151efd2a07c4711c2114a4","entry":{"role":"assistant","text":"","toolCalls":[{"id":"call","name":"ticket","input":{}}]}},{"digest":"beca602e20c8305c581947808b79d914","entry":{"role":"tool","toolCallId":"call","text":"0abaf452-699d-4525-89dc-afbf7b3c9e58"}}],"spans":[[0,4]],"key":"a0dcf4413888c6b30433f773d3953396#1"},{"type":"activity_reported","activity":{"type":"model_started","id":"01a2c69e-d4dd-7fe6-b9de-eaa5aaebb743","model":"./model.ts"}}]');
INSERT INTO "a2a:fixture:keeper".commits VALUES (1, 19, 1798628627689, '[{"type":"activity_reported","activity":{"type":"model_finished","id":"01a2c69e-d4dd-7fe6-b9de-eaa5aaebb743","charged":true,"model":"./model.ts","tokens":{"inputTokens":1000,"outputTokens":500},"costUsd":0.002}},{"type":"operation_finished","key":"a0dcf4413888c6b30433f773d3953396#1","outcome":{"value":{"text":"0abaf452-699d-4525-89dc-afbf7b3c9e58","toolCalls":[],"truncated":false,"model":"./model.ts"}}}]');
INSERT INTO "a2a:fixture:keeper".commits VALUES (1, 23, 1798628627707, '[{"type":"activity_reported","activity":{"type":"progress","text":"0abaf452-699d-4525-89dc-afbf7b3c9e58"}},{"type":"operation_started","key":"cbcfece349d7d7fedb812cf352a5c5d6#1","label":"waitFor \"paid\"","follows":4},{"type":"operation_started","key":"8281288ce486998ec6c26ecccf8a5cdd#1","label":"sleep","follows":4},{"type":"deadline_set","key":"8281288ce486998ec6c26ecccf8a5cdd#1","deadline":4952228627702}]');
INSERT INTO "a2a:fixture:keeper".commits VALUES (1, 25, 1798628627776, '[{"type":"waiting_changed","waiting":{"kind":"sleep","until":"2126-12-06T11:03:47.702Z"}},{"type":"attempt_parked","working":false}]');
INSERT INTO "a2a:fixture:keeper".counts VALUES ('client:local', 'working', 13, 1);
INSERT INTO "a2a:fixture:keeper".file_pieces VALUES ('b544a7686d1186680a9d8f24ff542b00d8ae60da4dd2613a38f6292a8337cc37', 0, '\x6c65617365');
INSERT INTO "a2a:fixture:keeper".files VALUES ('b544a7686d1186680a9d8f24ff542b00d8ae60da4dd2613a38f6292a8337cc37');
INSERT INTO "a2a:fixture:keeper".migrations VALUES (1);
INSERT INTO "a2a:fixture:keeper".migrations VALUES (2);
INSERT INTO "a2a:fixture:keeper".migrations VALUES (3);
INSERT INTO "a2a:fixture:keeper".migrations VALUES (4);
INSERT INTO "a2a:fixture:keeper".migrations VALUES (5);
INSERT INTO "a2a:fixture:keeper".records VALUES ('receipts', '955f2bd2037a73e17cb5aea9a3709826', '01a2c69e-d45b-7d8b-a8b7-35e4be86d588', '', NULL);
INSERT INTO "a2a:fixture:keeper".records VALUES ('memory', '"local"city', NULL, '"서울"', NULL);
INSERT INTO "a2a:fixture:keeper".records VALUES ('metrics', 'calls ./model.ts', NULL, '2', NULL);
INSERT INTO "a2a:fixture:keeper".records VALUES ('metrics', 'cost ./model.ts', NULL, '0.004', NULL);
INSERT INTO "a2a:fixture:keeper".records VALUES ('metrics', 'input ./model.ts', NULL, '2000', NULL);
INSERT INTO "a2a:fixture:keeper".records VALUES ('metrics', 'output ./model.ts', NULL, '1000', NULL);
INSERT INTO "a2a:fixture:keeper".run_counts VALUES ('client:local', 20817, 13, 1);
INSERT INTO "a2a:fixture:keeper".task_files VALUES ('01a2c69e-d45b-7d8b-a8b7-35e4be86d588', 'b544a7686d1186680a9d8f24ff542b00d8ae60da4dd2613a38f6292a8337cc37', 1798628627547);
INSERT INTO "a2a:fixture:keeper".tasks OVERRIDING SYSTEM VALUE VALUES (1, '01a2c69e-d45b-7d8b-a8b7-35e4be86d588', 'client:local', '01a2c69e-d479-7e82-80a6-a572681f924c', '01a2c69e-d451-7869-879d-ec705f67c628', 'Wait', 1, 1798628627577, 'working', 1798628627577, 25, 4952228627702, NULL, 10, 0, '', 10, NULL);
INSERT INTO "a2a:fixture:keeper".waiters VALUES ('1519c08198272eca6ee7865bbd712cca', '01a2c69e-d45b-7d8b-a8b7-35e4be86d588', 'paid', 9007199254740991, NULL, NULL, false);
INSERT INTO "a2a:fixture:writer".commits VALUES (1, 2, 1798628626670, '[{"type":"task_submitted","message":{"messageId":"01a2c69e-d0d7-7a38-af99-91fc1cb6d71e","role":"ROLE_USER","parts":[{"text":"Write one"}]},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}}},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:writer".commits VALUES (1, 6, 1798628626753, '[{"type":"peers_frozen","digest":"9a18c513967f48366cb829c00481ea22948902da2c98de0ae25f0a4cfaf5a567"},{"type":"activity_reported","activity":{"type":"note","kind":"draft","data":{"round":1},"files":[{"name":"one.js","digest":"da892e4e82bcf839d96015d7782564f860296b3312b1e18d6b2f3622185d2cbf","size":22}]}},{"type":"operation_started","key":"4e90746a18c2175dafab43894d96b56d#1","label":"call \"critic\""},{"type":"activity_reported","activity":{"type":"call_started","call":"a5f632fb2780c14c31d8e4c9417a5184","peer":"critic","message":{"messageId":"a5f632fb2780c14c31d8e4c9417a5184","contextId":"7f822d528a72105c91a92ea3e8a5c5f7","role":"ROLE_USER","parts":[{"text":"Here it is."},{"raw":"","filename":"one.js","mediaType":"text/javascript"}]}},"key":"4e90746a18c2175dafab43894d96b56d#1"}]');
INSERT INTO "a2a:fixture:writer".commits VALUES (1, 8, 1798628626860, '[{"type":"child_attached","call":"a5f632fb2780c14c31d8e4c9417a5184","key":"4e90746a18c2175dafab43894d96b56d#1","taskId":"01a2c69e-d169-74a6-97f9-9728362c6b59"},{"type":"entry_relayed","call":"a5f632fb2780c14c31d8e4c9417a5184","entry":{"seq":2,"at":1798628626829,"agent":"critic","task":"01a2c69e-d169-74a6-97f9-9728362c6b59","via":"a5f632fb2780c14c31d8e4c9417a5184","type":"task_started"}}]');
INSERT INTO "a2a:fixture:writer".commits VALUES (1, 11, 1798628626957, '[{"type":"entry_relayed","call":"a5f632fb2780c14c31d8e4c9417a5184","entry":{"seq":9,"at":1798628626950,"agent":"critic","task":"01a2c69e-d169-74a6-97f9-9728362c6b59","via":"a5f632fb2780c14c31d8e4c9417a5184","type":"task_ended","state":"completed"}},{"type":"activity_reported","activity":{"type":"call_ended","call":"a5f632fb2780c14c31d8e4c9417a5184","peer":"critic","state":"completed","metered":true,"parts":[{"text":"syntax: passed. 0 problems in 1 JavaScript file."}]}},{"type":"operation_finished","key":"4e90746a18c2175dafab43894d96b56d#1","outcome":{"value":{"parts":[{"text":"syntax: passed. 0 problems in 1 JavaScript file."}],"sources":[],"verdicts":[{"reviewer":"critic","worker":"writer","outcome":"passed","verified":true,"round":1,"checks":[{"name":"syntax","outcome":"passed","method":"run","summary":"0 problems in 1 JavaScript file.","findings":[]}],"jws":"eyJhbGciOiJFZERTQSIsInR5cCI6ImEyYS10ZWFtLXZlcmRpY3QrandzIiwia2lkIjoiY3JpdGljIn0.eyJ2ZXJzaW9uIjoxLCJyZXZpZXdlciI6ImNyaXRpYyIsImFzc2lnbm1lbnQiOnsiYnkiOiJ3cml0ZXIiLCJ0byI6IndyaXRlciIsIm5vbmNlIjoiMjZhMmNkNzhkZTA2ZGM4MDQxODYyNTc1YTJiZjhhOWQiLCJ0cmFpbCI6W10sInJlcXVlc3QiOiJkMWNmNTVjZGYzMmEwMzIwZDRjOWIwNzM3NzVjY2ZlZDVjMGRkYzk3OTgwNTllMTNkYjkxNjFhM2U3Y2QxZjMxIiwidGVzdHMiOltdLCJyZXF1aXJlbWVudHMiOiI0ZjUzY2RhMThjMmJhYTBjMDM1NGJiNWY5YTNlY2JlNWVkMTJhYjRkOGUxMWJhODczYzJmMTExNjEyMDJiOTQ1IiwicG9saWN5Ijp7ImJ5IjpbImNyaXRpYyJdLCJydWxlIjoiYWxsIiwicmV3b3JrcyI6M319LCJ3b3JrIjp7InRleHQiOiIxNmM3NjMzYmE3YzllNmU0MGZiOWY3MTRjYjc4NjFiMmYyMTU4MmNmYzlmOTEyMjJiMzEyYWJhNWUzNDY5ZjRjIiwiZmlsZXMiOlt7Im5hbWUiOiJvbmUuanMiLCJzaGEyNTYiOiJkYTg5MmU0ZTgyYmNmODM5ZDk2MDE1ZDc3ODI1NjRmODYwMjk2YjMzMTJiMWUxOGQ2YjJmMzYyMjE4NWQyY2JmIn1dfSwic2V0dGluZ3MiOnsiZGlnZXN0IjoiZGI5ZGFkZjUwOTA0OGJlZTg0NWIzZGQ5YTFmM2I3NjQxMzExOGZjNDUwOTc0NzAxYjllMjQ5ZjM4YzFkN2NhMyIsInNhbmRib3hlZCI6dHJ1ZX0sIm91dGNvbWUiOiJwYXNzZWQiLCJjaGVja3MiOlt7Im5hbWUiOiJzeW50YXgiLCJvdXRjb21lIjoicGFzc2VkIiwibWV0aG9kIjoicnVuIiwic3VtbWFyeSI6IjAgcHJvYmxlbXMgaW4gMSBKYXZhU2NyaXB0IGZpbGUuIiwiZmluZGluZ3MiOltdfV0sInJvdW5kIjoxLCJwcmV2aW91cyI6bnVsbH0.olOmjyCgA6BBAJOOY_vZQ7Ktr6j-Ro8E6utyblFqCoaPO8mz_VhHbaFkW08dhe12bCw_8vOOh6f9Wt0barYHBg"}],"review":"passed"}}}]');
INSERT INTO "a2a:fixture:writer".commits VALUES (1, 14, 1798628626983, '[{"type":"activity_reported","activity":{"type":"note","kind":"verdict","data":{"reviewer":"critic","worker":"writer","outcome":"passed","verified":true,"round":1,"checks":[{"name":"syntax","outcome":"passed","method":"run","summary":"0 problems in 1 JavaScript file.","findings":[]}]},"files":[{"name":"verdict.jws","digest":"2bf85d0aa2953b430145fc708f733f51d0466fe433ab588b992bd6ac0af93ad3","size":1250}]}},{"type":"activity_reported","activity":{"type":"progress","text":"critic: passed (syntax)"}},{"type":"task_ended","state":"completed","reply":{"verdicts":[{"reviewer":"critic","worker":"writer","outcome":"passed","verified":true,"round":1,"checks":[{"name":"syntax","outcome":"passed","method":"run","summary":"0 problems in 1 JavaScript file.","findings":[]}],"jws":"eyJhbGciOiJFZERTQSIsInR5cCI6ImEyYS10ZWFtLXZlcmRpY3QrandzIiwia2lkIjoiY3JpdGljIn0.eyJ2ZXJzaW9uIjoxLCJyZXZpZXdlciI6ImNyaXRpYyIsImFzc2lnbm1lbnQiOnsiYnkiOiJ3cml0ZXIiLCJ0byI6IndyaXRlciIsIm5vbmNlIjoiMjZhMmNkNzhkZTA2ZGM4MDQxODYyNTc1YTJiZjhhOWQiLCJ0cmFpbCI6W10sInJlcXVlc3QiOiJkMWNmNTVjZGYzMmEwMzIwZDRjOWIwNzM3NzVjY2ZlZDVjMGRkYzk3OTgwNTllMTNkYjkxNjFhM2U3Y2QxZjMxIiwidGVzdHMiOltdLCJyZXF1aXJlbWVudHMiOiI0ZjUzY2RhMThjMmJhYTBjMDM1NGJiNWY5YTNlY2JlNWVkMTJhYjRkOGUxMWJhODczYzJmMTExNjEyMDJiOTQ1IiwicG9saWN5Ijp7ImJ5IjpbImNyaXRpYyJdLCJydWxlIjoiYWxsIiwicmV3b3JrcyI6M319LCJ3b3JrIjp7InRleHQiOiIxNmM3NjMzYmE3YzllNmU0MGZiOWY3MTRjYjc4NjFiMmYyMTU4MmNmYzlmOTEyMjJiMzEyYWJhNWUzNDY5ZjRjIiwiZmlsZXMiOlt7Im5hbWUiOiJvbmUuanMiLCJzaGEyNTYiOiJkYTg5MmU0ZTgyYmNmODM5ZDk2MDE1ZDc3ODI1NjRmODYwMjk2YjMzMTJiMWUxOGQ2YjJmMzYyMjE4NWQyY2JmIn1dfSwic2V0dGluZ3MiOnsiZGlnZXN0IjoiZGI5ZGFkZjUwOTA0OGJlZTg0NWIzZGQ5YTFmM2I3NjQxMzExOGZjNDUwOTc0NzAxYjllMjQ5ZjM4YzFkN2NhMyIsInNhbmRib3hlZCI6dHJ1ZX0sIm91dGNvbWUiOiJwYXNzZWQiLCJjaGVja3MiOlt7Im5hbWUiOiJzeW50YXgiLCJvdXRjb21lIjoicGFzc2VkIiwibWV0aG9kIjoicnVuIiwic3VtbWFyeSI6IjAgcHJvYmxlbXMgaW4gMSBKYXZhU2NyaXB0IGZpbGUuIiwiZmluZGluZ3MiOltdfV0sInJvdW5kIjoxLCJwcmV2aW91cyI6bnVsbH0.olOmjyCgA6BBAJOOY_vZQ7Ktr6j-Ro8E6utyblFqCoaPO8mz_VhHbaFkW08dhe12bCw_8vOOh6f9Wt0barYHBg"}],"review":"passed","parts":[{"text":"Here it is."},{"raw":{"digest":"da892e4e82bcf839d96015d7782564f860296b3312b1e18d6b2f3622185d2cbf","size":22},"filename":"one.js","mediaType":"text/javascript"}]}}]');
INSERT INTO "a2a:fixture:writer".counts VALUES ('client:local', 'completed', 15, 1);
INSERT INTO "a2a:fixture:writer".counts VALUES ('client:local', 'working', 15, 0);
INSERT INTO "a2a:fixture:writer".file_pieces VALUES ('da892e4e82bcf839d96015d7782564f860296b3312b1e18d6b2f3622185d2cbf', 0, '\x6578706f727420636f6e7374206f6e65203d20313b0a');
INSERT INTO "a2a:fixture:writer".file_pieces VALUES ('2bf85d0aa2953b430145fc708f733f51d0466fe433ab588b992bd6ac0af93ad3', 0, '\x65794a68624763694f694a465a45525451534973496e523563434936496d4579595331305a5746744c585a6c636d527059335172616e647a4969776961326c6b496a6f6959334a7064476c6a496e302e65794a325a584a7a61573975496a6f784c434a795a585a705a58646c63694936496d4e796158527059794973496d467a63326c6e626d316c626e51694f6e7369596e6b694f694a33636d6c305a5849694c434a3062794936496e64796158526c63694973496d3576626d4e6c496a6f694d6a5a684d6d4e6b4e7a686b5a5441325a474d344d4451784f4459794e54633159544a695a6a68684f5751694c434a30636d46706243493657313073496e4a6c6358566c633351694f694a6b4d574e6d4e54566a5a47597a4d6d45774d7a49775a44526a4f5749774e7a4d334e7a566a59325a6c5a44566a4d47526b597a6b334f5467774e546c6c4d544e6b596a6b784e6a46684d325533593251785a6a4d78496977696447567a64484d694f6c74644c434a795a58463161584a6c6257567564484d694f6949305a6a557a593252684d54686a4d6d4a685954426a4d444d314e474a694e57593559544e6c59324a6c4e57566b4d544a68596a526b4f4755784d574a684f44637a597a4a6d4d5445784e6a45794d444a694f545131496977696347397361574e35496a7037496d4a35496a7062496d4e796158527059794a644c434a796457786c496a6f695957787349697769636d563362334a72637949364d3331394c434a3362334a72496a7037496e526c654851694f6949784e6d4d334e6a4d7a596d4533597a6c6c4e6d55304d475a694f5759334d54526a596a63344e6a46694d6d59794d5455344d6d4e6d597a6c6d4f5445794d6a4a694d7a457959574a684e57557a4e4459355a6a526a496977695a6d6c735a584d694f6c7437496d3568625755694f694a76626d5575616e4d694c434a7a614745794e5459694f694a6b595467354d6d55305a546779596d4e6d4f444d355a446b324d4445315a4463334f4449314e6a526d4f4459774d6a6b32596a4d7a4d544a694d5755784f475132596a4a6d4d7a59794d6a45344e57517959324a6d496e3164665377696332563064476c755a334d694f6e73695a476c6e5a584e30496a6f695a4749355a47466b5a6a55774f5441304f474a6c5a5467304e57497a5a4751355954466d4d3249334e6a51784d7a45784f475a6a4e4455774f5463304e7a4178596a6c6c4d6a51355a6a4d34597a466b4e324e684d794973496e4e68626d52696233686c5a43493664484a315a583073496d393164474e76625755694f694a7759584e7a5a5751694c434a6a6147566a61334d694f6c7437496d3568625755694f694a7a65573530595867694c434a766458526a6232316c496a6f696347467a6332566b49697769625756306147396b496a6f69636e567549697769633356746257467965534936496a416763484a76596d786c62584d67615734674d53424b59585a6855324e796158423049475a7062475575496977695a6d6c755a476c755a334d694f6c746466563073496e4a766457356b496a6f784c434a77636d56326157393163794936626e56736248302e6f6c4f6d6a79436741364242414a4f4f595f765a51374b7472366a2d526f384536757479626c4671436f61504f386d7a5f5668486261466b57303864686531326243775f38764f4f6836663957743062617259484267');
INSERT INTO "a2a:fixture:writer".files VALUES ('2bf85d0aa2953b430145fc708f733f51d0466fe433ab588b992bd6ac0af93ad3');
INSERT INTO "a2a:fixture:writer".files VALUES ('da892e4e82bcf839d96015d7782564f860296b3312b1e18d6b2f3622185d2cbf');
INSERT INTO "a2a:fixture:writer".migrations VALUES (1);
INSERT INTO "a2a:fixture:writer".migrations VALUES (2);
INSERT INTO "a2a:fixture:writer".migrations VALUES (3);
INSERT INTO "a2a:fixture:writer".migrations VALUES (4);
INSERT INTO "a2a:fixture:writer".migrations VALUES (5);
INSERT INTO "a2a:fixture:writer".records VALUES ('peers', '9a18c513967f48366cb829c00481ea22948902da2c98de0ae25f0a4cfaf5a567', NULL, '[{"name":"critic","description":"Checks attached code and runs its tests in a sandbox","skills":[{"name":"Review","description":"Reviews attached files, and signs a verdict with its findings","tags":["review","check","lint","리뷰","검토"],"id":"review"}]}]', 1798628686713);
INSERT INTO "a2a:fixture:writer".records VALUES ('metrics', 'ended completed', NULL, '1', NULL);
INSERT INTO "a2a:fixture:writer".records VALUES ('metrics', 'seconds all', NULL, '0.313', NULL);
INSERT INTO "a2a:fixture:writer".records VALUES ('metrics', 'within 0.5', NULL, '1', NULL);
INSERT INTO "a2a:fixture:writer".run_counts VALUES ('client:local', 20817, 15, 1);
INSERT INTO "a2a:fixture:writer".task_files VALUES ('01a2c69e-d0ee-79ce-8635-fd5268ffff48', 'da892e4e82bcf839d96015d7782564f860296b3312b1e18d6b2f3622185d2cbf', 1798628626729);
INSERT INTO "a2a:fixture:writer".task_files VALUES ('01a2c69e-d0ee-79ce-8635-fd5268ffff48', '2bf85d0aa2953b430145fc708f733f51d0466fe433ab588b992bd6ac0af93ad3', 1798628626975);
INSERT INTO "a2a:fixture:writer".tasks OVERRIDING SYSTEM VALUE VALUES (1, '01a2c69e-d0ee-79ce-8635-fd5268ffff48', 'client:local', '01a2c69e-d0ee-76c8-8672-db6af42601f7', '01a2c69e-d0d7-7a38-af99-91fc1cb6d71e', 'Write one', 1, 1798628626670, 'completed', 1798628626983, 14, NULL, NULL, 5, 0, '', 5, NULL);
SELECT pg_catalog.setval('"a2a:fixture:clerk".sent_events_num_seq', 1, false);
SELECT pg_catalog.setval('"a2a:fixture:clerk".tasks_num_seq', 2, true);
SELECT pg_catalog.setval('"a2a:fixture:critic".sent_events_num_seq', 1, false);
SELECT pg_catalog.setval('"a2a:fixture:critic".tasks_num_seq', 1, true);
SELECT pg_catalog.setval('"a2a:fixture:desk".sent_events_num_seq', 1, false);
SELECT pg_catalog.setval('"a2a:fixture:desk".tasks_num_seq', 2, true);
SELECT pg_catalog.setval('"a2a:fixture:graph".sent_events_num_seq', 1, false);
SELECT pg_catalog.setval('"a2a:fixture:graph".tasks_num_seq', 1, true);
SELECT pg_catalog.setval('"a2a:fixture:handbook".sent_events_num_seq', 1, false);
SELECT pg_catalog.setval('"a2a:fixture:handbook".tasks_num_seq', 2, true);
SELECT pg_catalog.setval('"a2a:fixture:handbook:documents".documents_id_seq', 2, true);
SELECT pg_catalog.setval('"a2a:fixture:keeper".sent_events_num_seq', 1, false);
SELECT pg_catalog.setval('"a2a:fixture:keeper".tasks_num_seq', 1, true);
SELECT pg_catalog.setval('"a2a:fixture:writer".sent_events_num_seq', 1, false);
SELECT pg_catalog.setval('"a2a:fixture:writer".tasks_num_seq', 1, true);
ALTER TABLE ONLY "a2a:fixture:@spending".calls
    ADD CONSTRAINT calls_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:@spending".migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY "a2a:fixture:@spending".totals
    ADD CONSTRAINT totals_pkey PRIMARY KEY (person, day, agent, model);
ALTER TABLE ONLY "a2a:fixture:clerk".commits
    ADD CONSTRAINT commits_pkey PRIMARY KEY (task, seq);
ALTER TABLE ONLY "a2a:fixture:clerk".counts
    ADD CONSTRAINT counts_pkey PRIMARY KEY (owner, state, shard);
ALTER TABLE ONLY "a2a:fixture:clerk".file_pieces
    ADD CONSTRAINT file_pieces_pkey PRIMARY KEY (digest, place);
ALTER TABLE ONLY "a2a:fixture:clerk".files
    ADD CONSTRAINT files_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY "a2a:fixture:clerk".holders
    ADD CONSTRAINT holders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:clerk".migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY "a2a:fixture:clerk".records
    ADD CONSTRAINT records_pkey PRIMARY KEY (space, key);
ALTER TABLE ONLY "a2a:fixture:clerk".run_counts
    ADD CONSTRAINT run_counts_pkey PRIMARY KEY (owner, day, shard);
ALTER TABLE ONLY "a2a:fixture:clerk".sent_events
    ADD CONSTRAINT sent_events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:clerk".task_files
    ADD CONSTRAINT task_files_pkey PRIMARY KEY (task_id, digest);
ALTER TABLE ONLY "a2a:fixture:clerk".tasks
    ADD CONSTRAINT tasks_owner_message_id_key UNIQUE (owner, message_id);
ALTER TABLE ONLY "a2a:fixture:clerk".tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:clerk".waiters
    ADD CONSTRAINT waiters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:critic".commits
    ADD CONSTRAINT commits_pkey PRIMARY KEY (task, seq);
ALTER TABLE ONLY "a2a:fixture:critic".counts
    ADD CONSTRAINT counts_pkey PRIMARY KEY (owner, state, shard);
ALTER TABLE ONLY "a2a:fixture:critic".file_pieces
    ADD CONSTRAINT file_pieces_pkey PRIMARY KEY (digest, place);
ALTER TABLE ONLY "a2a:fixture:critic".files
    ADD CONSTRAINT files_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY "a2a:fixture:critic".holders
    ADD CONSTRAINT holders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:critic".migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY "a2a:fixture:critic".records
    ADD CONSTRAINT records_pkey PRIMARY KEY (space, key);
ALTER TABLE ONLY "a2a:fixture:critic".run_counts
    ADD CONSTRAINT run_counts_pkey PRIMARY KEY (owner, day, shard);
ALTER TABLE ONLY "a2a:fixture:critic".sent_events
    ADD CONSTRAINT sent_events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:critic".task_files
    ADD CONSTRAINT task_files_pkey PRIMARY KEY (task_id, digest);
ALTER TABLE ONLY "a2a:fixture:critic".tasks
    ADD CONSTRAINT tasks_owner_message_id_key UNIQUE (owner, message_id);
ALTER TABLE ONLY "a2a:fixture:critic".tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:critic".waiters
    ADD CONSTRAINT waiters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:desk".commits
    ADD CONSTRAINT commits_pkey PRIMARY KEY (task, seq);
ALTER TABLE ONLY "a2a:fixture:desk".counts
    ADD CONSTRAINT counts_pkey PRIMARY KEY (owner, state, shard);
ALTER TABLE ONLY "a2a:fixture:desk".file_pieces
    ADD CONSTRAINT file_pieces_pkey PRIMARY KEY (digest, place);
ALTER TABLE ONLY "a2a:fixture:desk".files
    ADD CONSTRAINT files_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY "a2a:fixture:desk".holders
    ADD CONSTRAINT holders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:desk".migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY "a2a:fixture:desk".records
    ADD CONSTRAINT records_pkey PRIMARY KEY (space, key);
ALTER TABLE ONLY "a2a:fixture:desk".run_counts
    ADD CONSTRAINT run_counts_pkey PRIMARY KEY (owner, day, shard);
ALTER TABLE ONLY "a2a:fixture:desk".sent_events
    ADD CONSTRAINT sent_events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:desk".task_files
    ADD CONSTRAINT task_files_pkey PRIMARY KEY (task_id, digest);
ALTER TABLE ONLY "a2a:fixture:desk".tasks
    ADD CONSTRAINT tasks_owner_message_id_key UNIQUE (owner, message_id);
ALTER TABLE ONLY "a2a:fixture:desk".tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:desk".waiters
    ADD CONSTRAINT waiters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:graph".commits
    ADD CONSTRAINT commits_pkey PRIMARY KEY (task, seq);
ALTER TABLE ONLY "a2a:fixture:graph".counts
    ADD CONSTRAINT counts_pkey PRIMARY KEY (owner, state, shard);
ALTER TABLE ONLY "a2a:fixture:graph".file_pieces
    ADD CONSTRAINT file_pieces_pkey PRIMARY KEY (digest, place);
ALTER TABLE ONLY "a2a:fixture:graph".files
    ADD CONSTRAINT files_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY "a2a:fixture:graph".holders
    ADD CONSTRAINT holders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:graph".migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY "a2a:fixture:graph".records
    ADD CONSTRAINT records_pkey PRIMARY KEY (space, key);
ALTER TABLE ONLY "a2a:fixture:graph".run_counts
    ADD CONSTRAINT run_counts_pkey PRIMARY KEY (owner, day, shard);
ALTER TABLE ONLY "a2a:fixture:graph".sent_events
    ADD CONSTRAINT sent_events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:graph".task_files
    ADD CONSTRAINT task_files_pkey PRIMARY KEY (task_id, digest);
ALTER TABLE ONLY "a2a:fixture:graph".tasks
    ADD CONSTRAINT tasks_owner_message_id_key UNIQUE (owner, message_id);
ALTER TABLE ONLY "a2a:fixture:graph".tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:graph".waiters
    ADD CONSTRAINT waiters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:handbook".commits
    ADD CONSTRAINT commits_pkey PRIMARY KEY (task, seq);
ALTER TABLE ONLY "a2a:fixture:handbook".counts
    ADD CONSTRAINT counts_pkey PRIMARY KEY (owner, state, shard);
ALTER TABLE ONLY "a2a:fixture:handbook".file_pieces
    ADD CONSTRAINT file_pieces_pkey PRIMARY KEY (digest, place);
ALTER TABLE ONLY "a2a:fixture:handbook".files
    ADD CONSTRAINT files_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY "a2a:fixture:handbook".holders
    ADD CONSTRAINT holders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:handbook".migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY "a2a:fixture:handbook".records
    ADD CONSTRAINT records_pkey PRIMARY KEY (space, key);
ALTER TABLE ONLY "a2a:fixture:handbook".run_counts
    ADD CONSTRAINT run_counts_pkey PRIMARY KEY (owner, day, shard);
ALTER TABLE ONLY "a2a:fixture:handbook".sent_events
    ADD CONSTRAINT sent_events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:handbook".task_files
    ADD CONSTRAINT task_files_pkey PRIMARY KEY (task_id, digest);
ALTER TABLE ONLY "a2a:fixture:handbook".tasks
    ADD CONSTRAINT tasks_owner_message_id_key UNIQUE (owner, message_id);
ALTER TABLE ONLY "a2a:fixture:handbook".tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:handbook".waiters
    ADD CONSTRAINT waiters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:handbook:documents".documents
    ADD CONSTRAINT documents_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:handbook:documents".documents
    ADD CONSTRAINT documents_scope_name_key UNIQUE (scope, name);
ALTER TABLE ONLY "a2a:fixture:handbook:documents".migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY "a2a:fixture:handbook:documents".originals
    ADD CONSTRAINT originals_pkey PRIMARY KEY (document, piece);
ALTER TABLE ONLY "a2a:fixture:handbook:documents".passages
    ADD CONSTRAINT passages_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:handbook:documents".words
    ADD CONSTRAINT words_pkey PRIMARY KEY (passage);
ALTER TABLE ONLY "a2a:fixture:keeper".commits
    ADD CONSTRAINT commits_pkey PRIMARY KEY (task, seq);
ALTER TABLE ONLY "a2a:fixture:keeper".counts
    ADD CONSTRAINT counts_pkey PRIMARY KEY (owner, state, shard);
ALTER TABLE ONLY "a2a:fixture:keeper".file_pieces
    ADD CONSTRAINT file_pieces_pkey PRIMARY KEY (digest, place);
ALTER TABLE ONLY "a2a:fixture:keeper".files
    ADD CONSTRAINT files_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY "a2a:fixture:keeper".holders
    ADD CONSTRAINT holders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:keeper".migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY "a2a:fixture:keeper".records
    ADD CONSTRAINT records_pkey PRIMARY KEY (space, key);
ALTER TABLE ONLY "a2a:fixture:keeper".run_counts
    ADD CONSTRAINT run_counts_pkey PRIMARY KEY (owner, day, shard);
ALTER TABLE ONLY "a2a:fixture:keeper".sent_events
    ADD CONSTRAINT sent_events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:keeper".task_files
    ADD CONSTRAINT task_files_pkey PRIMARY KEY (task_id, digest);
ALTER TABLE ONLY "a2a:fixture:keeper".tasks
    ADD CONSTRAINT tasks_owner_message_id_key UNIQUE (owner, message_id);
ALTER TABLE ONLY "a2a:fixture:keeper".tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:keeper".waiters
    ADD CONSTRAINT waiters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:writer".commits
    ADD CONSTRAINT commits_pkey PRIMARY KEY (task, seq);
ALTER TABLE ONLY "a2a:fixture:writer".counts
    ADD CONSTRAINT counts_pkey PRIMARY KEY (owner, state, shard);
ALTER TABLE ONLY "a2a:fixture:writer".file_pieces
    ADD CONSTRAINT file_pieces_pkey PRIMARY KEY (digest, place);
ALTER TABLE ONLY "a2a:fixture:writer".files
    ADD CONSTRAINT files_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY "a2a:fixture:writer".holders
    ADD CONSTRAINT holders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:writer".migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY "a2a:fixture:writer".records
    ADD CONSTRAINT records_pkey PRIMARY KEY (space, key);
ALTER TABLE ONLY "a2a:fixture:writer".run_counts
    ADD CONSTRAINT run_counts_pkey PRIMARY KEY (owner, day, shard);
ALTER TABLE ONLY "a2a:fixture:writer".sent_events
    ADD CONSTRAINT sent_events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:writer".task_files
    ADD CONSTRAINT task_files_pkey PRIMARY KEY (task_id, digest);
ALTER TABLE ONLY "a2a:fixture:writer".tasks
    ADD CONSTRAINT tasks_owner_message_id_key UNIQUE (owner, message_id);
ALTER TABLE ONLY "a2a:fixture:writer".tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:writer".waiters
    ADD CONSTRAINT waiters_pkey PRIMARY KEY (id);
CREATE INDEX calls_open ON "a2a:fixture:@spending".calls USING btree (person) WHERE (open = 1);
CREATE INDEX commits_task_idx ON "a2a:fixture:clerk".commits USING btree (task) WHERE (strpos(events, '"basis":"none"'::text) > 0);
CREATE INDEX records_task_id_idx ON "a2a:fixture:clerk".records USING btree (task_id) WHERE (task_id IS NOT NULL);
CREATE INDEX records_used_until_idx ON "a2a:fixture:clerk".records USING btree (used_until) WHERE (used_until IS NOT NULL);
CREATE INDEX sent_events_at_idx ON "a2a:fixture:clerk".sent_events USING btree (at);
CREATE INDEX sent_events_name_num_idx ON "a2a:fixture:clerk".sent_events USING btree (name, num) WHERE (data IS NOT NULL);
CREATE INDEX sent_events_sender_at_idx ON "a2a:fixture:clerk".sent_events USING btree (sender, at) WHERE (data IS NOT NULL);
CREATE INDEX task_files_digest_idx ON "a2a:fixture:clerk".task_files USING btree (digest);
CREATE INDEX tasks_due_at_owner_priority_idx ON "a2a:fixture:clerk".tasks USING btree (due_at, owner, priority) WHERE (due_at IS NOT NULL);
CREATE INDEX tasks_owner_context_id_idx ON "a2a:fixture:clerk".tasks USING btree (owner, context_id);
CREATE INDEX tasks_owner_priority_due_at_idx ON "a2a:fixture:clerk".tasks USING btree (owner, priority, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX tasks_owner_state_updated_at_id_idx ON "a2a:fixture:clerk".tasks USING btree (owner, state, updated_at, id) WHERE (state <> 'completed'::text);
CREATE INDEX tasks_owner_updated_at_id_idx ON "a2a:fixture:clerk".tasks USING btree (owner, updated_at, id);
CREATE UNIQUE INDEX tasks_retry_of_idx ON "a2a:fixture:clerk".tasks USING btree (retry_of) WHERE (retry_of IS NOT NULL);
CREATE INDEX waiters_id_idx ON "a2a:fixture:clerk".waiters USING btree (id) WHERE unwoken;
CREATE INDEX waiters_name_idx ON "a2a:fixture:clerk".waiters USING btree (name) WHERE (data IS NULL);
CREATE INDEX waiters_task_id_idx ON "a2a:fixture:clerk".waiters USING btree (task_id);
CREATE INDEX commits_task_idx ON "a2a:fixture:critic".commits USING btree (task) WHERE (strpos(events, '"basis":"none"'::text) > 0);
CREATE INDEX records_task_id_idx ON "a2a:fixture:critic".records USING btree (task_id) WHERE (task_id IS NOT NULL);
CREATE INDEX records_used_until_idx ON "a2a:fixture:critic".records USING btree (used_until) WHERE (used_until IS NOT NULL);
CREATE INDEX sent_events_at_idx ON "a2a:fixture:critic".sent_events USING btree (at);
CREATE INDEX sent_events_name_num_idx ON "a2a:fixture:critic".sent_events USING btree (name, num) WHERE (data IS NOT NULL);
CREATE INDEX sent_events_sender_at_idx ON "a2a:fixture:critic".sent_events USING btree (sender, at) WHERE (data IS NOT NULL);
CREATE INDEX task_files_digest_idx ON "a2a:fixture:critic".task_files USING btree (digest);
CREATE INDEX tasks_due_at_owner_priority_idx ON "a2a:fixture:critic".tasks USING btree (due_at, owner, priority) WHERE (due_at IS NOT NULL);
CREATE INDEX tasks_owner_context_id_idx ON "a2a:fixture:critic".tasks USING btree (owner, context_id);
CREATE INDEX tasks_owner_priority_due_at_idx ON "a2a:fixture:critic".tasks USING btree (owner, priority, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX tasks_owner_state_updated_at_id_idx ON "a2a:fixture:critic".tasks USING btree (owner, state, updated_at, id) WHERE (state <> 'completed'::text);
CREATE INDEX tasks_owner_updated_at_id_idx ON "a2a:fixture:critic".tasks USING btree (owner, updated_at, id);
CREATE UNIQUE INDEX tasks_retry_of_idx ON "a2a:fixture:critic".tasks USING btree (retry_of) WHERE (retry_of IS NOT NULL);
CREATE INDEX waiters_id_idx ON "a2a:fixture:critic".waiters USING btree (id) WHERE unwoken;
CREATE INDEX waiters_name_idx ON "a2a:fixture:critic".waiters USING btree (name) WHERE (data IS NULL);
CREATE INDEX waiters_task_id_idx ON "a2a:fixture:critic".waiters USING btree (task_id);
CREATE INDEX commits_task_idx ON "a2a:fixture:desk".commits USING btree (task) WHERE (strpos(events, '"basis":"none"'::text) > 0);
CREATE INDEX records_task_id_idx ON "a2a:fixture:desk".records USING btree (task_id) WHERE (task_id IS NOT NULL);
CREATE INDEX records_used_until_idx ON "a2a:fixture:desk".records USING btree (used_until) WHERE (used_until IS NOT NULL);
CREATE INDEX sent_events_at_idx ON "a2a:fixture:desk".sent_events USING btree (at);
CREATE INDEX sent_events_name_num_idx ON "a2a:fixture:desk".sent_events USING btree (name, num) WHERE (data IS NOT NULL);
CREATE INDEX sent_events_sender_at_idx ON "a2a:fixture:desk".sent_events USING btree (sender, at) WHERE (data IS NOT NULL);
CREATE INDEX task_files_digest_idx ON "a2a:fixture:desk".task_files USING btree (digest);
CREATE INDEX tasks_due_at_owner_priority_idx ON "a2a:fixture:desk".tasks USING btree (due_at, owner, priority) WHERE (due_at IS NOT NULL);
CREATE INDEX tasks_owner_context_id_idx ON "a2a:fixture:desk".tasks USING btree (owner, context_id);
CREATE INDEX tasks_owner_priority_due_at_idx ON "a2a:fixture:desk".tasks USING btree (owner, priority, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX tasks_owner_state_updated_at_id_idx ON "a2a:fixture:desk".tasks USING btree (owner, state, updated_at, id) WHERE (state <> 'completed'::text);
CREATE INDEX tasks_owner_updated_at_id_idx ON "a2a:fixture:desk".tasks USING btree (owner, updated_at, id);
CREATE UNIQUE INDEX tasks_retry_of_idx ON "a2a:fixture:desk".tasks USING btree (retry_of) WHERE (retry_of IS NOT NULL);
CREATE INDEX waiters_id_idx ON "a2a:fixture:desk".waiters USING btree (id) WHERE unwoken;
CREATE INDEX waiters_name_idx ON "a2a:fixture:desk".waiters USING btree (name) WHERE (data IS NULL);
CREATE INDEX waiters_task_id_idx ON "a2a:fixture:desk".waiters USING btree (task_id);
CREATE INDEX commits_task_idx ON "a2a:fixture:graph".commits USING btree (task) WHERE (strpos(events, '"basis":"none"'::text) > 0);
CREATE INDEX records_task_id_idx ON "a2a:fixture:graph".records USING btree (task_id) WHERE (task_id IS NOT NULL);
CREATE INDEX records_used_until_idx ON "a2a:fixture:graph".records USING btree (used_until) WHERE (used_until IS NOT NULL);
CREATE INDEX sent_events_at_idx ON "a2a:fixture:graph".sent_events USING btree (at);
CREATE INDEX sent_events_name_num_idx ON "a2a:fixture:graph".sent_events USING btree (name, num) WHERE (data IS NOT NULL);
CREATE INDEX sent_events_sender_at_idx ON "a2a:fixture:graph".sent_events USING btree (sender, at) WHERE (data IS NOT NULL);
CREATE INDEX task_files_digest_idx ON "a2a:fixture:graph".task_files USING btree (digest);
CREATE INDEX tasks_due_at_owner_priority_idx ON "a2a:fixture:graph".tasks USING btree (due_at, owner, priority) WHERE (due_at IS NOT NULL);
CREATE INDEX tasks_owner_context_id_idx ON "a2a:fixture:graph".tasks USING btree (owner, context_id);
CREATE INDEX tasks_owner_priority_due_at_idx ON "a2a:fixture:graph".tasks USING btree (owner, priority, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX tasks_owner_state_updated_at_id_idx ON "a2a:fixture:graph".tasks USING btree (owner, state, updated_at, id) WHERE (state <> 'completed'::text);
CREATE INDEX tasks_owner_updated_at_id_idx ON "a2a:fixture:graph".tasks USING btree (owner, updated_at, id);
CREATE UNIQUE INDEX tasks_retry_of_idx ON "a2a:fixture:graph".tasks USING btree (retry_of) WHERE (retry_of IS NOT NULL);
CREATE INDEX waiters_id_idx ON "a2a:fixture:graph".waiters USING btree (id) WHERE unwoken;
CREATE INDEX waiters_name_idx ON "a2a:fixture:graph".waiters USING btree (name) WHERE (data IS NULL);
CREATE INDEX waiters_task_id_idx ON "a2a:fixture:graph".waiters USING btree (task_id);
CREATE INDEX commits_task_idx ON "a2a:fixture:handbook".commits USING btree (task) WHERE (strpos(events, '"basis":"none"'::text) > 0);
CREATE INDEX records_task_id_idx ON "a2a:fixture:handbook".records USING btree (task_id) WHERE (task_id IS NOT NULL);
CREATE INDEX records_used_until_idx ON "a2a:fixture:handbook".records USING btree (used_until) WHERE (used_until IS NOT NULL);
CREATE INDEX sent_events_at_idx ON "a2a:fixture:handbook".sent_events USING btree (at);
CREATE INDEX sent_events_name_num_idx ON "a2a:fixture:handbook".sent_events USING btree (name, num) WHERE (data IS NOT NULL);
CREATE INDEX sent_events_sender_at_idx ON "a2a:fixture:handbook".sent_events USING btree (sender, at) WHERE (data IS NOT NULL);
CREATE INDEX task_files_digest_idx ON "a2a:fixture:handbook".task_files USING btree (digest);
CREATE INDEX tasks_due_at_owner_priority_idx ON "a2a:fixture:handbook".tasks USING btree (due_at, owner, priority) WHERE (due_at IS NOT NULL);
CREATE INDEX tasks_owner_context_id_idx ON "a2a:fixture:handbook".tasks USING btree (owner, context_id);
CREATE INDEX tasks_owner_priority_due_at_idx ON "a2a:fixture:handbook".tasks USING btree (owner, priority, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX tasks_owner_state_updated_at_id_idx ON "a2a:fixture:handbook".tasks USING btree (owner, state, updated_at, id) WHERE (state <> 'completed'::text);
CREATE INDEX tasks_owner_updated_at_id_idx ON "a2a:fixture:handbook".tasks USING btree (owner, updated_at, id);
CREATE UNIQUE INDEX tasks_retry_of_idx ON "a2a:fixture:handbook".tasks USING btree (retry_of) WHERE (retry_of IS NOT NULL);
CREATE INDEX waiters_id_idx ON "a2a:fixture:handbook".waiters USING btree (id) WHERE unwoken;
CREATE INDEX waiters_name_idx ON "a2a:fixture:handbook".waiters USING btree (name) WHERE (data IS NULL);
CREATE INDEX waiters_task_id_idx ON "a2a:fixture:handbook".waiters USING btree (task_id);
CREATE INDEX passages_key_idx ON "a2a:fixture:handbook:documents".passages USING btree (key);
CREATE INDEX words_terms_idx ON "a2a:fixture:handbook:documents".words USING gin (terms) WITH (gin_pending_list_limit='256');
CREATE INDEX commits_task_idx ON "a2a:fixture:keeper".commits USING btree (task) WHERE (strpos(events, '"basis":"none"'::text) > 0);
CREATE INDEX records_task_id_idx ON "a2a:fixture:keeper".records USING btree (task_id) WHERE (task_id IS NOT NULL);
CREATE INDEX records_used_until_idx ON "a2a:fixture:keeper".records USING btree (used_until) WHERE (used_until IS NOT NULL);
CREATE INDEX sent_events_at_idx ON "a2a:fixture:keeper".sent_events USING btree (at);
CREATE INDEX sent_events_name_num_idx ON "a2a:fixture:keeper".sent_events USING btree (name, num) WHERE (data IS NOT NULL);
CREATE INDEX sent_events_sender_at_idx ON "a2a:fixture:keeper".sent_events USING btree (sender, at) WHERE (data IS NOT NULL);
CREATE INDEX task_files_digest_idx ON "a2a:fixture:keeper".task_files USING btree (digest);
CREATE INDEX tasks_due_at_owner_priority_idx ON "a2a:fixture:keeper".tasks USING btree (due_at, owner, priority) WHERE (due_at IS NOT NULL);
CREATE INDEX tasks_owner_context_id_idx ON "a2a:fixture:keeper".tasks USING btree (owner, context_id);
CREATE INDEX tasks_owner_priority_due_at_idx ON "a2a:fixture:keeper".tasks USING btree (owner, priority, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX tasks_owner_state_updated_at_id_idx ON "a2a:fixture:keeper".tasks USING btree (owner, state, updated_at, id) WHERE (state <> 'completed'::text);
CREATE INDEX tasks_owner_updated_at_id_idx ON "a2a:fixture:keeper".tasks USING btree (owner, updated_at, id);
CREATE UNIQUE INDEX tasks_retry_of_idx ON "a2a:fixture:keeper".tasks USING btree (retry_of) WHERE (retry_of IS NOT NULL);
CREATE INDEX waiters_id_idx ON "a2a:fixture:keeper".waiters USING btree (id) WHERE unwoken;
CREATE INDEX waiters_name_idx ON "a2a:fixture:keeper".waiters USING btree (name) WHERE (data IS NULL);
CREATE INDEX waiters_task_id_idx ON "a2a:fixture:keeper".waiters USING btree (task_id);
CREATE INDEX commits_task_idx ON "a2a:fixture:writer".commits USING btree (task) WHERE (strpos(events, '"basis":"none"'::text) > 0);
CREATE INDEX records_task_id_idx ON "a2a:fixture:writer".records USING btree (task_id) WHERE (task_id IS NOT NULL);
CREATE INDEX records_used_until_idx ON "a2a:fixture:writer".records USING btree (used_until) WHERE (used_until IS NOT NULL);
CREATE INDEX sent_events_at_idx ON "a2a:fixture:writer".sent_events USING btree (at);
CREATE INDEX sent_events_name_num_idx ON "a2a:fixture:writer".sent_events USING btree (name, num) WHERE (data IS NOT NULL);
CREATE INDEX sent_events_sender_at_idx ON "a2a:fixture:writer".sent_events USING btree (sender, at) WHERE (data IS NOT NULL);
CREATE INDEX task_files_digest_idx ON "a2a:fixture:writer".task_files USING btree (digest);
CREATE INDEX tasks_due_at_owner_priority_idx ON "a2a:fixture:writer".tasks USING btree (due_at, owner, priority) WHERE (due_at IS NOT NULL);
CREATE INDEX tasks_owner_context_id_idx ON "a2a:fixture:writer".tasks USING btree (owner, context_id);
CREATE INDEX tasks_owner_priority_due_at_idx ON "a2a:fixture:writer".tasks USING btree (owner, priority, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX tasks_owner_state_updated_at_id_idx ON "a2a:fixture:writer".tasks USING btree (owner, state, updated_at, id) WHERE (state <> 'completed'::text);
CREATE INDEX tasks_owner_updated_at_id_idx ON "a2a:fixture:writer".tasks USING btree (owner, updated_at, id);
CREATE UNIQUE INDEX tasks_retry_of_idx ON "a2a:fixture:writer".tasks USING btree (retry_of) WHERE (retry_of IS NOT NULL);
CREATE INDEX waiters_id_idx ON "a2a:fixture:writer".waiters USING btree (id) WHERE unwoken;
CREATE INDEX waiters_name_idx ON "a2a:fixture:writer".waiters USING btree (name) WHERE (data IS NULL);
CREATE INDEX waiters_task_id_idx ON "a2a:fixture:writer".waiters USING btree (task_id);
CREATE TRIGGER spent AFTER INSERT OR UPDATE ON "a2a:fixture:@spending".calls FOR EACH ROW WHEN (((new.open = 0) AND (new."modelCalls" > (0)::double precision))) EXECUTE FUNCTION "a2a:fixture:@spending".add_to_totals();
CREATE TRIGGER tally_delete AFTER DELETE ON "a2a:fixture:clerk".tasks REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:clerk".tally_delete();
CREATE TRIGGER tally_insert AFTER INSERT ON "a2a:fixture:clerk".tasks REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:clerk".tally_insert();
CREATE TRIGGER tally_runs AFTER INSERT ON "a2a:fixture:clerk".tasks REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:clerk".tally_runs();
CREATE TRIGGER tally_update AFTER UPDATE ON "a2a:fixture:clerk".tasks REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:clerk".tally_update();
CREATE TRIGGER tally_delete AFTER DELETE ON "a2a:fixture:critic".tasks REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:critic".tally_delete();
CREATE TRIGGER tally_insert AFTER INSERT ON "a2a:fixture:critic".tasks REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:critic".tally_insert();
CREATE TRIGGER tally_runs AFTER INSERT ON "a2a:fixture:critic".tasks REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:critic".tally_runs();
CREATE TRIGGER tally_update AFTER UPDATE ON "a2a:fixture:critic".tasks REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:critic".tally_update();
CREATE TRIGGER tally_delete AFTER DELETE ON "a2a:fixture:desk".tasks REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:desk".tally_delete();
CREATE TRIGGER tally_insert AFTER INSERT ON "a2a:fixture:desk".tasks REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:desk".tally_insert();
CREATE TRIGGER tally_runs AFTER INSERT ON "a2a:fixture:desk".tasks REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:desk".tally_runs();
CREATE TRIGGER tally_update AFTER UPDATE ON "a2a:fixture:desk".tasks REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:desk".tally_update();
CREATE TRIGGER tally_delete AFTER DELETE ON "a2a:fixture:graph".tasks REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:graph".tally_delete();
CREATE TRIGGER tally_insert AFTER INSERT ON "a2a:fixture:graph".tasks REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:graph".tally_insert();
CREATE TRIGGER tally_runs AFTER INSERT ON "a2a:fixture:graph".tasks REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:graph".tally_runs();
CREATE TRIGGER tally_update AFTER UPDATE ON "a2a:fixture:graph".tasks REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:graph".tally_update();
CREATE TRIGGER tally_delete AFTER DELETE ON "a2a:fixture:handbook".tasks REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:handbook".tally_delete();
CREATE TRIGGER tally_insert AFTER INSERT ON "a2a:fixture:handbook".tasks REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:handbook".tally_insert();
CREATE TRIGGER tally_runs AFTER INSERT ON "a2a:fixture:handbook".tasks REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:handbook".tally_runs();
CREATE TRIGGER tally_update AFTER UPDATE ON "a2a:fixture:handbook".tasks REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:handbook".tally_update();
CREATE TRIGGER tally_delete AFTER DELETE ON "a2a:fixture:keeper".tasks REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:keeper".tally_delete();
CREATE TRIGGER tally_insert AFTER INSERT ON "a2a:fixture:keeper".tasks REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:keeper".tally_insert();
CREATE TRIGGER tally_runs AFTER INSERT ON "a2a:fixture:keeper".tasks REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:keeper".tally_runs();
CREATE TRIGGER tally_update AFTER UPDATE ON "a2a:fixture:keeper".tasks REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:keeper".tally_update();
CREATE TRIGGER tally_delete AFTER DELETE ON "a2a:fixture:writer".tasks REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:writer".tally_delete();
CREATE TRIGGER tally_insert AFTER INSERT ON "a2a:fixture:writer".tasks REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:writer".tally_insert();
CREATE TRIGGER tally_runs AFTER INSERT ON "a2a:fixture:writer".tasks REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:writer".tally_runs();
CREATE TRIGGER tally_update AFTER UPDATE ON "a2a:fixture:writer".tasks REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:writer".tally_update();
ALTER TABLE ONLY "a2a:fixture:clerk".file_pieces
    ADD CONSTRAINT file_pieces_digest_fkey FOREIGN KEY (digest) REFERENCES "a2a:fixture:clerk".files(digest) ON DELETE CASCADE;
ALTER TABLE ONLY "a2a:fixture:clerk".task_files
    ADD CONSTRAINT task_files_digest_fkey FOREIGN KEY (digest) REFERENCES "a2a:fixture:clerk".files(digest);
ALTER TABLE ONLY "a2a:fixture:critic".file_pieces
    ADD CONSTRAINT file_pieces_digest_fkey FOREIGN KEY (digest) REFERENCES "a2a:fixture:critic".files(digest) ON DELETE CASCADE;
ALTER TABLE ONLY "a2a:fixture:critic".task_files
    ADD CONSTRAINT task_files_digest_fkey FOREIGN KEY (digest) REFERENCES "a2a:fixture:critic".files(digest);
ALTER TABLE ONLY "a2a:fixture:desk".file_pieces
    ADD CONSTRAINT file_pieces_digest_fkey FOREIGN KEY (digest) REFERENCES "a2a:fixture:desk".files(digest) ON DELETE CASCADE;
ALTER TABLE ONLY "a2a:fixture:desk".task_files
    ADD CONSTRAINT task_files_digest_fkey FOREIGN KEY (digest) REFERENCES "a2a:fixture:desk".files(digest);
ALTER TABLE ONLY "a2a:fixture:graph".file_pieces
    ADD CONSTRAINT file_pieces_digest_fkey FOREIGN KEY (digest) REFERENCES "a2a:fixture:graph".files(digest) ON DELETE CASCADE;
ALTER TABLE ONLY "a2a:fixture:graph".task_files
    ADD CONSTRAINT task_files_digest_fkey FOREIGN KEY (digest) REFERENCES "a2a:fixture:graph".files(digest);
ALTER TABLE ONLY "a2a:fixture:handbook".file_pieces
    ADD CONSTRAINT file_pieces_digest_fkey FOREIGN KEY (digest) REFERENCES "a2a:fixture:handbook".files(digest) ON DELETE CASCADE;
ALTER TABLE ONLY "a2a:fixture:handbook".task_files
    ADD CONSTRAINT task_files_digest_fkey FOREIGN KEY (digest) REFERENCES "a2a:fixture:handbook".files(digest);
ALTER TABLE ONLY "a2a:fixture:handbook:documents".words
    ADD CONSTRAINT words_passage_fkey FOREIGN KEY (passage) REFERENCES "a2a:fixture:handbook:documents".passages(id) ON DELETE CASCADE;
ALTER TABLE ONLY "a2a:fixture:keeper".file_pieces
    ADD CONSTRAINT file_pieces_digest_fkey FOREIGN KEY (digest) REFERENCES "a2a:fixture:keeper".files(digest) ON DELETE CASCADE;
ALTER TABLE ONLY "a2a:fixture:keeper".task_files
    ADD CONSTRAINT task_files_digest_fkey FOREIGN KEY (digest) REFERENCES "a2a:fixture:keeper".files(digest);
ALTER TABLE ONLY "a2a:fixture:writer".file_pieces
    ADD CONSTRAINT file_pieces_digest_fkey FOREIGN KEY (digest) REFERENCES "a2a:fixture:writer".files(digest) ON DELETE CASCADE;
ALTER TABLE ONLY "a2a:fixture:writer".task_files
    ADD CONSTRAINT task_files_digest_fkey FOREIGN KEY (digest) REFERENCES "a2a:fixture:writer".files(digest);
