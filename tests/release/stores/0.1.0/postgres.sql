CREATE SCHEMA "a2a:fixture:clerk";
CREATE SCHEMA "a2a:fixture:critic";
CREATE SCHEMA "a2a:fixture:desk";
CREATE SCHEMA "a2a:fixture:graph";
CREATE SCHEMA "a2a:fixture:handbook";
CREATE SCHEMA "a2a:fixture:handbook:documents";
CREATE SCHEMA "a2a:fixture:writer";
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
CREATE FUNCTION "a2a:fixture:clerk".tally_update() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:clerk".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, 1 AS change FROM added UNION ALL SELECT owner, state, -1 AS change FROM removed) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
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
CREATE FUNCTION "a2a:fixture:critic".tally_update() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:critic".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, 1 AS change FROM added UNION ALL SELECT owner, state, -1 AS change FROM removed) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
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
CREATE FUNCTION "a2a:fixture:desk".tally_update() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:desk".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, 1 AS change FROM added UNION ALL SELECT owner, state, -1 AS change FROM removed) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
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
CREATE FUNCTION "a2a:fixture:graph".tally_update() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:graph".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, 1 AS change FROM added UNION ALL SELECT owner, state, -1 AS change FROM removed) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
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
CREATE FUNCTION "a2a:fixture:handbook".tally_update() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:handbook".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, 1 AS change FROM added UNION ALL SELECT owner, state, -1 AS change FROM removed) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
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
CREATE FUNCTION "a2a:fixture:writer".tally_update() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "a2a:fixture:writer".counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (SELECT owner, state, 1 AS change FROM added UNION ALL SELECT owner, state, -1 AS change FROM removed) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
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
    value text NOT NULL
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
    revision integer DEFAULT 0 NOT NULL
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
    value text NOT NULL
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
    revision integer DEFAULT 0 NOT NULL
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
    value text NOT NULL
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
    revision integer DEFAULT 0 NOT NULL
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
    value text NOT NULL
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
    revision integer DEFAULT 0 NOT NULL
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
    value text NOT NULL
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
    revision integer DEFAULT 0 NOT NULL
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
CREATE TABLE "a2a:fixture:handbook:documents".documents (
    id integer NOT NULL,
    scope text NOT NULL,
    name text NOT NULL,
    stamp text NOT NULL,
    digest text NOT NULL,
    problem text,
    passages integer NOT NULL,
    written_at timestamp with time zone NOT NULL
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
CREATE TABLE "a2a:fixture:handbook:documents".passages (
    id bigint NOT NULL,
    document integer NOT NULL,
    "position" integer NOT NULL,
    key text NOT NULL,
    place jsonb NOT NULL,
    headings text NOT NULL,
    text text NOT NULL
);
ALTER TABLE "a2a:fixture:handbook:documents".passages ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME "a2a:fixture:handbook:documents".passages_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE "a2a:fixture:handbook:documents".words (
    passage bigint NOT NULL,
    terms text[] NOT NULL COLLATE pg_catalog."C"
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
    value text NOT NULL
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
    revision integer DEFAULT 0 NOT NULL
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
INSERT INTO "a2a:fixture:clerk".commits VALUES (1, 2, 1798231125631, '[{"type":"task_submitted","message":{"messageId":"5cb52aecec528f641a227ca94e60ef03","role":"ROLE_USER","parts":[{"text":"decline"}],"contextId":"a39cc98e0732e979baf2e05f59ea3554","metadata":{"urn:a2a-team:v1":{"priority":"medium","limits":{"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}},"parent":{"run":"01a2aeed-6e62-7b1f-994b-edb241b79557","call":"5cb52aecec528f641a227ca94e60ef03","depth":1},"traceparent":"00-01a2aeed6e627b1f994bedb241b79557-1a227ca94e60ef03-01"}}},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}}},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:clerk".commits VALUES (1, 3, 1798231125640, '[{"type":"task_ended","state":"rejected","error":{"code":"declined","message":"Not today."}}]');
INSERT INTO "a2a:fixture:clerk".commits VALUES (2, 2, 1798231125660, '[{"type":"task_submitted","message":{"messageId":"a77782d59280c5311d23993dd41e1bd0","role":"ROLE_USER","parts":[{"text":"refund"}],"contextId":"11c899bd6a2db363f57cb0f5ff7b29bd","metadata":{"urn:a2a-team:v1":{"priority":"medium","limits":{"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}},"parent":{"run":"01a2aeed-6e94-7e8b-9c3e-a3ebf65b7881","call":"a77782d59280c5311d23993dd41e1bd0","depth":1},"traceparent":"00-01a2aeed6e947e8b9c3ea3ebf65b7881-1d23993dd41e1bd0-01"}}},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}}},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:clerk".commits VALUES (2, 4, 1798231125665, '[{"type":"operation_started","key":"6f8297671ece27995013eacb9fc2af49#1","label":"step \"ticket\""},{"type":"operation_finished","key":"6f8297671ece27995013eacb9fc2af49#1","outcome":{"value":"725946fc-7971-4eb4-8078-45f507b7c935"}}]');
INSERT INTO "a2a:fixture:clerk".commits VALUES (2, 6, 1798231125671, '[{"type":"activity_reported","activity":{"type":"progress","text":"725946fc-7971-4eb4-8078-45f507b7c935"}},{"type":"operation_started","key":"a9254fb976f0ab5779c2f25604c4d33f#1","label":"approve \"refund\""}]');
INSERT INTO "a2a:fixture:clerk".commits VALUES (2, 7, 1798231125672, '[{"type":"question_asked","question":{"id":"c7675790bdaff1dd3a28fdffdb06a755","kind":"approval","text":"refund","details":{"amount":5}}}]');
INSERT INTO "a2a:fixture:clerk".commits VALUES (2, 8, 1798231126671, '[{"type":"attempt_parked","working":false}]');
INSERT INTO "a2a:fixture:clerk".counts VALUES ('agent:desk:local', 'rejected', 11, 1);
INSERT INTO "a2a:fixture:clerk".counts VALUES ('agent:desk:local', 'input-required', 11, 1);
INSERT INTO "a2a:fixture:clerk".counts VALUES ('agent:desk:local', 'working', 11, 0);
INSERT INTO "a2a:fixture:clerk".migrations VALUES (1);
INSERT INTO "a2a:fixture:clerk".tasks OVERRIDING SYSTEM VALUE VALUES (1, '01a2aeed-6e80-7725-a5fb-5cac7ae9d93b', 'agent:desk:local', 'a39cc98e0732e979baf2e05f59ea3554', '5cb52aecec528f641a227ca94e60ef03', 'decline', 1, 1798231125631, 'rejected', 1798231125640, 3, NULL, NULL, 2, 0, '', 1);
INSERT INTO "a2a:fixture:clerk".tasks OVERRIDING SYSTEM VALUE VALUES (2, '01a2aeed-6e9d-7286-b69d-c4391ac5a609', 'agent:desk:local', '11c899bd6a2db363f57cb0f5ff7b29bd', 'a77782d59280c5311d23993dd41e1bd0', 'refund', 1, 1798231125660, 'input-required', 1798231125672, 8, NULL, NULL, 5, 0, 'c7675790bdaff1dd3a28fdffdb06a755', 4);
INSERT INTO "a2a:fixture:critic".commits VALUES (1, 2, 1798231125562, '[{"type":"task_submitted","message":{"messageId":"b74062efcb945ce895c7427eb4923c51","role":"ROLE_USER","parts":[{"text":"Here it is."},{"raw":"ZXhwb3J0IGNvbnN0IG9uZSA9IDE7Cg==","filename":"one.js","mediaType":"text/javascript"}],"contextId":"8b86a73bfc8850341517c2a9b5ac9c1d","metadata":{"urn:a2a-team:v1":{"priority":"medium","limits":{"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}},"attached":{"submission":{"assignment":"eyJhbGciOiJFZERTQSIsInR5cCI6ImEyYS10ZWFtLWFzc2lnbm1lbnQrandzIiwia2lkIjoid3JpdGVyIn0.eyJieSI6IndyaXRlciIsInRvIjoid3JpdGVyIiwibm9uY2UiOiIwYzQ0N2EwYzEyOGEwZTZlN2VkZTM5NGU0MDExYzk5NiIsInRyYWlsIjpbXSwicG9saWN5Ijp7ImJ5IjpbImNyaXRpYyJdLCJydWxlIjoiYWxsIiwicmV3b3JrcyI6M30sInJlcXVlc3QiOiJkMWNmNTVjZGYzMmEwMzIwZDRjOWIwNzM3NzVjY2ZlZDVjMGRkYzk3OTgwNTllMTNkYjkxNjFhM2U3Y2QxZjMxIiwicmVxdWlyZW1lbnRzIjoiNGY1M2NkYTE4YzJiYWEwYzAzNTRiYjVmOWEzZWNiZTVlZDEyYWI0ZDhlMTFiYTg3M2MyZjExMTYxMjAyYjk0NSIsInRlc3RzIjpbXX0.ATw1cWOSbhQExNPwe4DS7OWa-cOgWKt3TBvErrK-aLwoOuKadQng1AtmWEH_aGg9IbjcQppceir5HzXXjAJ3Bg","request":{"text":"Write one","files":0},"requirements":[]}},"parent":{"run":"01a2aeed-6e15-7d4e-bb02-8ea447c376bf","call":"b74062efcb945ce895c7427eb4923c51","depth":1},"traceparent":"00-01a2aeed6e157d4ebb028ea447c376bf-95c7427eb4923c51-01"}}},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}}},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:critic".commits VALUES (1, 4, 1798231125572, '[{"type":"operation_started","key":"245aa2fc787d62cddaf8eb4085e42d70#1","label":"step \"syntax\""},{"type":"operation_finished","key":"245aa2fc787d62cddaf8eb4085e42d70#1","outcome":{"value":{"name":"syntax","method":"run","outcome":"passed","summary":"0 problems in 1 JavaScript file.","findings":[]}}}]');
INSERT INTO "a2a:fixture:critic".commits VALUES (1, 6, 1798231125581, '[{"type":"operation_started","key":"c3b4bbf6e46017776eb2d7c67f476b10#1","label":"step \"round\""},{"type":"operation_finished","key":"c3b4bbf6e46017776eb2d7c67f476b10#1","outcome":{"value":{"round":1,"previous":null}}}]');
INSERT INTO "a2a:fixture:critic".commits VALUES (1, 7, 1798231125586, '[{"type":"task_ended","state":"completed","reply":{"verdicts":[{"reviewer":"critic","worker":"writer","outcome":"passed","verified":true,"round":1,"checks":[{"name":"syntax","outcome":"passed","method":"run","summary":"0 problems in 1 JavaScript file.","findings":[]}],"jws":"eyJhbGciOiJFZERTQSIsInR5cCI6ImEyYS10ZWFtLXZlcmRpY3QrandzIiwia2lkIjoiY3JpdGljIn0.eyJ2ZXJzaW9uIjoxLCJyZXZpZXdlciI6ImNyaXRpYyIsImFzc2lnbm1lbnQiOnsiYnkiOiJ3cml0ZXIiLCJ0byI6IndyaXRlciIsIm5vbmNlIjoiMGM0NDdhMGMxMjhhMGU2ZTdlZGUzOTRlNDAxMWM5OTYiLCJ0cmFpbCI6W10sInJlcXVlc3QiOiJkMWNmNTVjZGYzMmEwMzIwZDRjOWIwNzM3NzVjY2ZlZDVjMGRkYzk3OTgwNTllMTNkYjkxNjFhM2U3Y2QxZjMxIiwidGVzdHMiOltdLCJyZXF1aXJlbWVudHMiOiI0ZjUzY2RhMThjMmJhYTBjMDM1NGJiNWY5YTNlY2JlNWVkMTJhYjRkOGUxMWJhODczYzJmMTExNjEyMDJiOTQ1IiwicG9saWN5Ijp7ImJ5IjpbImNyaXRpYyJdLCJydWxlIjoiYWxsIiwicmV3b3JrcyI6M319LCJ3b3JrIjp7InRleHQiOiIxNmM3NjMzYmE3YzllNmU0MGZiOWY3MTRjYjc4NjFiMmYyMTU4MmNmYzlmOTEyMjJiMzEyYWJhNWUzNDY5ZjRjIiwiZmlsZXMiOlt7Im5hbWUiOiJvbmUuanMiLCJzaGEyNTYiOiJkYTg5MmU0ZTgyYmNmODM5ZDk2MDE1ZDc3ODI1NjRmODYwMjk2YjMzMTJiMWUxOGQ2YjJmMzYyMjE4NWQyY2JmIn1dfSwic2V0dGluZ3MiOnsiZGlnZXN0IjoiYTlkNmM2MzA3NDFjOWQ5OTUxYWM2OGY0YTk3ZWQ5MjZiMWQ1ZWJhYzNjYmI2N2IxZmU4ODdjZjE5YjJlOGE0NCIsInNhbmRib3hlZCI6dHJ1ZX0sIm91dGNvbWUiOiJwYXNzZWQiLCJjaGVja3MiOlt7Im5hbWUiOiJzeW50YXgiLCJvdXRjb21lIjoicGFzc2VkIiwibWV0aG9kIjoicnVuIiwic3VtbWFyeSI6IjAgcHJvYmxlbXMgaW4gMSBKYXZhU2NyaXB0IGZpbGUuIiwiZmluZGluZ3MiOltdfV0sInJvdW5kIjoxLCJwcmV2aW91cyI6bnVsbH0.XvIlIp3qrUyZaw8PumnAxeXkXqL9ip12Ix2vDLYtf9HCCHiOeYIdg4V1f-TCFce-jQJUzgQTGiN11U-vPASfAA"}],"review":"passed","parts":[{"text":"syntax: passed. 0 problems in 1 JavaScript file."}]}}]');
INSERT INTO "a2a:fixture:critic".counts VALUES ('agent:writer:local', 'completed', 1, 1);
INSERT INTO "a2a:fixture:critic".counts VALUES ('agent:writer:local', 'working', 1, 0);
INSERT INTO "a2a:fixture:critic".migrations VALUES (1);
INSERT INTO "a2a:fixture:critic".records VALUES ('review-rounds', 'ab30e3b6f3b0de8d9070132e9496646c9a403a751a9ddea5754834a26377aa94', '01a2aeed-6e3b-7603-a2ce-0fa216cebffc', '{"round":1,"previous":null,"link":"92ba4ea2da833ad0f5c648f83e7c38cf6f429631d76e8802ed78f13ebd01ae47"}');
INSERT INTO "a2a:fixture:critic".tasks OVERRIDING SYSTEM VALUE VALUES (1, '01a2aeed-6e3b-7603-a2ce-0fa216cebffc', 'agent:writer:local', '8b86a73bfc8850341517c2a9b5ac9c1d', 'b74062efcb945ce895c7427eb4923c51', 'Here it is.', 1, 1798231125562, 'completed', 1798231125586, 7, NULL, NULL, 4, 0, '', 3);
INSERT INTO "a2a:fixture:desk".commits VALUES (1, 2, 1798231125602, '[{"type":"task_submitted","message":{"messageId":"01a2aeed-6e5f-7562-85db-94f5a424f7b1","role":"ROLE_USER","parts":[{"text":"decline"}]},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}}},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (1, 5, 1798231125617, '[{"type":"peers_frozen","digest":"d972187c927bea18e467c21e61ec639791e42d4203750530c78eef21b60ab64c"},{"type":"operation_started","key":"e20be78d33379b3374151f9fbde141ce#1","label":"call \"clerk\""},{"type":"activity_reported","activity":{"type":"call_started","call":"5cb52aecec528f641a227ca94e60ef03","peer":"clerk","message":{"messageId":"5cb52aecec528f641a227ca94e60ef03","contextId":"a39cc98e0732e979baf2e05f59ea3554","role":"ROLE_USER","parts":[{"text":"decline"}]}}}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (1, 9, 1798231125644, '[{"type":"child_attached","call":"5cb52aecec528f641a227ca94e60ef03","key":"e20be78d33379b3374151f9fbde141ce#1","taskId":"01a2aeed-6e80-7725-a5fb-5cac7ae9d93b"},{"type":"entry_relayed","call":"5cb52aecec528f641a227ca94e60ef03","entry":{"seq":2,"at":1798231125631,"agent":"clerk","task":"01a2aeed-6e80-7725-a5fb-5cac7ae9d93b","via":"5cb52aecec528f641a227ca94e60ef03","type":"task_started"}},{"type":"entry_relayed","call":"5cb52aecec528f641a227ca94e60ef03","entry":{"seq":3,"at":1798231125640,"agent":"clerk","task":"01a2aeed-6e80-7725-a5fb-5cac7ae9d93b","via":"5cb52aecec528f641a227ca94e60ef03","type":"task_ended","state":"rejected","error":{"code":"declined","message":"Not today."}}},{"type":"activity_reported","activity":{"type":"call_ended","call":"5cb52aecec528f641a227ca94e60ef03","peer":"clerk","state":"rejected","metered":true,"parts":[]}}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (1, 10, 1798231125646, '[{"type":"operation_finished","key":"e20be78d33379b3374151f9fbde141ce#1","outcome":{"error":{"code":"declined","message":"Not today."},"partial":{"sources":[],"verdicts":[],"review":"none","parts":[{"text":""}]}}}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (1, 11, 1798231125648, '[{"type":"task_ended","state":"rejected","error":{"code":"declined","message":"Not today."}}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (2, 2, 1798231125652, '[{"type":"task_submitted","message":{"messageId":"01a2aeed-6e92-7fb0-9325-2c52723e5871","role":"ROLE_USER","parts":[{"text":"refund"}]},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}}},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (2, 5, 1798231125657, '[{"type":"peers_frozen","digest":"086763b18e59660db620a4551cb268efd604a08d9a791cb09d56b52831f6b22e"},{"type":"operation_started","key":"dd4a8a078db59c98c55881371fab6a3e#1","label":"call \"clerk\""},{"type":"activity_reported","activity":{"type":"call_started","call":"a77782d59280c5311d23993dd41e1bd0","peer":"clerk","message":{"messageId":"a77782d59280c5311d23993dd41e1bd0","contextId":"11c899bd6a2db363f57cb0f5ff7b29bd","role":"ROLE_USER","parts":[{"text":"refund"}]}}}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (2, 10, 1798231125674, '[{"type":"child_attached","call":"a77782d59280c5311d23993dd41e1bd0","key":"dd4a8a078db59c98c55881371fab6a3e#1","taskId":"01a2aeed-6e9d-7286-b69d-c4391ac5a609"},{"type":"entry_relayed","call":"a77782d59280c5311d23993dd41e1bd0","entry":{"seq":2,"at":1798231125660,"agent":"clerk","task":"01a2aeed-6e9d-7286-b69d-c4391ac5a609","via":"a77782d59280c5311d23993dd41e1bd0","type":"task_started"}},{"type":"entry_relayed","call":"a77782d59280c5311d23993dd41e1bd0","entry":{"seq":5,"at":1798231125671,"agent":"clerk","task":"01a2aeed-6e9d-7286-b69d-c4391ac5a609","via":"a77782d59280c5311d23993dd41e1bd0","type":"progress","text":"725946fc-7971-4eb4-8078-45f507b7c935"}},{"type":"entry_relayed","call":"a77782d59280c5311d23993dd41e1bd0","entry":{"seq":7,"at":1798231125672,"agent":"clerk","task":"01a2aeed-6e9d-7286-b69d-c4391ac5a609","via":"a77782d59280c5311d23993dd41e1bd0","type":"question_asked","question":{"id":"c7675790bdaff1dd3a28fdffdb06a755","kind":"approval","text":"refund","details":{"amount":5}}}},{"type":"question_asked","question":{"id":"729fd00eaaa373e0d8d7b8ee3cb034fc","kind":"approval","text":"refund","details":{"amount":5}},"call":"a77782d59280c5311d23993dd41e1bd0"}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (2, 11, 1798231126657, '[{"type":"attempt_parked","working":false}]');
INSERT INTO "a2a:fixture:desk".counts VALUES ('client:local', 'rejected', 9, 1);
INSERT INTO "a2a:fixture:desk".counts VALUES ('client:local', 'input-required', 9, 1);
INSERT INTO "a2a:fixture:desk".counts VALUES ('client:local', 'working', 9, 0);
INSERT INTO "a2a:fixture:desk".migrations VALUES (1);
INSERT INTO "a2a:fixture:desk".records VALUES ('peers', 'd972187c927bea18e467c21e61ec639791e42d4203750530c78eef21b60ab64c', NULL, '[{"name":"clerk","description":"clerk","skills":[{"id":"clerk","name":"clerk","description":"clerk","tags":["clerk"]}]}]');
INSERT INTO "a2a:fixture:desk".records VALUES ('peers', '086763b18e59660db620a4551cb268efd604a08d9a791cb09d56b52831f6b22e', NULL, '[{"name":"clerk","description":"clerk","skills":[{"id":"clerk","name":"clerk","description":"clerk","tags":["clerk"]}],"healthy":true}]');
INSERT INTO "a2a:fixture:desk".tasks OVERRIDING SYSTEM VALUE VALUES (1, '01a2aeed-6e62-7b1f-994b-edb241b79557', 'client:local', '01a2aeed-6e62-7e6c-b022-d58ed7903534', '01a2aeed-6e5f-7562-85db-94f5a424f7b1', 'decline', 1, 1798231125602, 'rejected', 1798231125648, 11, NULL, NULL, 5, 0, '', 4);
INSERT INTO "a2a:fixture:desk".tasks OVERRIDING SYSTEM VALUE VALUES (2, '01a2aeed-6e94-7e8b-9c3e-a3ebf65b7881', 'client:local', '01a2aeed-6e94-710a-9fa4-48a937c58ade', '01a2aeed-6e92-7fb0-9325-2c52723e5871', 'refund', 1, 1798231125652, 'input-required', 1798231125674, 11, NULL, NULL, 4, 0, '729fd00eaaa373e0d8d7b8ee3cb034fc', 3);
INSERT INTO "a2a:fixture:graph".commits VALUES (1, 2, 1798231125681, '[{"type":"task_submitted","message":{"messageId":"01a2aeed-6eae-7685-8efe-d5e98d9c65df","role":"ROLE_USER","parts":[{"text":"hello"}]},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}}},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:graph".commits VALUES (1, 4, 1798231125724, '[{"type":"operation_started","key":"131f1dbf1d818c0b7e0fafac1c148947#1","label":"ask \"To whom? 0 a3bb997decde116e62049063e8c5c675\""},{"type":"question_asked","question":{"id":"995991b2feade97c84908875fcf272ce","kind":"input","text":"To whom?"}}]');
INSERT INTO "a2a:fixture:graph".commits VALUES (1, 5, 1798231126724, '[{"type":"attempt_parked","working":false}]');
INSERT INTO "a2a:fixture:graph".counts VALUES ('client:local', 'input-required', 13, 1);
INSERT INTO "a2a:fixture:graph".counts VALUES ('client:local', 'working', 13, 0);
INSERT INTO "a2a:fixture:graph".migrations VALUES (1);
INSERT INTO "a2a:fixture:graph".records VALUES ('langgraph', '"f0e90079141503bbff0cfd88355863a5"
"checkpoint"
""
"1f200a32-e37e-6130-ffff-f89c5a4cf9db"
', '01a2aeed-6eb1-7ccf-b141-d1957f0650d0', '{"checkpoint":{"v":4,"id":"1f200a32-e37e-6130-ffff-f89c5a4cf9db","ts":"2026-12-25T20:38:45.699Z","channel_values":{"__start__":{"input":"hello"},"__pregel_tasks":[]},"channel_versions":{"__start__":1},"versions_seen":{"__input__":{}}},"metadata":{"source":"input","step":-1,"parents":{}},"parent":{"lc":2,"type":"undefined"}}');
INSERT INTO "a2a:fixture:graph".records VALUES ('langgraph', '"f0e90079141503bbff0cfd88355863a5"
"checkpoint"
""
"1f200a32-e382-6f50-8000-cdb8e7f2bdca"
', '01a2aeed-6eb1-7ccf-b141-d1957f0650d0', '{"checkpoint":{"v":4,"id":"1f200a32-e382-6f50-8000-cdb8e7f2bdca","ts":"2026-12-25T20:38:45.701Z","channel_values":{"input":"hello","__pregel_tasks":[],"branch:to:shout":null},"channel_versions":{"__start__":2,"input":2,"branch:to:shout":2},"versions_seen":{"__input__":{},"__start__":{"__start__":1}}},"metadata":{"source":"loop","step":0,"parents":{}},"parent":"1f200a32-e37e-6130-ffff-f89c5a4cf9db"}');
INSERT INTO "a2a:fixture:graph".records VALUES ('langgraph', '"f0e90079141503bbff0cfd88355863a5"
"writes"
""
"1f200a32-e37e-6130-ffff-f89c5a4cf9db"
"5b83c189-0d73-596c-be79-e775a9b16ab6"
0
', '01a2aeed-6eb1-7ccf-b141-d1957f0650d0', '[["5b83c189-0d73-596c-be79-e775a9b16ab6","input","hello"],["5b83c189-0d73-596c-be79-e775a9b16ab6","branch:to:shout",null]]');
INSERT INTO "a2a:fixture:graph".records VALUES ('langgraph', '"f0e90079141503bbff0cfd88355863a5"
"writes"
""
"1f200a32-e382-6f50-8000-cdb8e7f2bdca"
"dc8dbc1d-e40b-5323-8025-fb5cec0518b2"
0
', '01a2aeed-6eb1-7ccf-b141-d1957f0650d0', '[["dc8dbc1d-e40b-5323-8025-fb5cec0518b2","loud","HELLO"],["dc8dbc1d-e40b-5323-8025-fb5cec0518b2","branch:to:ask",null]]');
INSERT INTO "a2a:fixture:graph".records VALUES ('langgraph', '"f0e90079141503bbff0cfd88355863a5"
"checkpoint"
""
"1f200a32-e3a5-6230-8001-c5f61dd8d9ca"
', '01a2aeed-6eb1-7ccf-b141-d1957f0650d0', '{"checkpoint":{"v":4,"id":"1f200a32-e3a5-6230-8001-c5f61dd8d9ca","ts":"2026-12-25T20:38:45.715Z","channel_values":{"input":"hello","loud":"HELLO","__pregel_tasks":[],"branch:to:ask":null},"channel_versions":{"__start__":2,"input":2,"branch:to:shout":3,"loud":3,"branch:to:ask":3},"versions_seen":{"__input__":{},"__start__":{"__start__":1},"shout":{"branch:to:shout":2}}},"metadata":{"source":"loop","step":1,"parents":{}},"parent":"1f200a32-e382-6f50-8000-cdb8e7f2bdca"}');
INSERT INTO "a2a:fixture:graph".records VALUES ('langgraph', '"f0e90079141503bbff0cfd88355863a5"
"head"
""
"6d40037e79f2f6844929f4448fa0b131"
', '01a2aeed-6eb1-7ccf-b141-d1957f0650d0', '1f200a32-e3a5-6230-8001-c5f61dd8d9ca');
INSERT INTO "a2a:fixture:graph".records VALUES ('langgraph', '"f0e90079141503bbff0cfd88355863a5"
"writes"
""
"1f200a32-e3a5-6230-8001-c5f61dd8d9ca"
"fd2cdecd-3870-5372-afee-dd0465091750"
-3
', '01a2aeed-6eb1-7ccf-b141-d1957f0650d0', '[["fd2cdecd-3870-5372-afee-dd0465091750","__interrupt__",[{"id":"a3bb997decde116e62049063e8c5c675","value":"To whom?"}]]]');
INSERT INTO "a2a:fixture:graph".tasks OVERRIDING SYSTEM VALUE VALUES (1, '01a2aeed-6eb1-7ccf-b141-d1957f0650d0', 'client:local', '01a2aeed-6eb1-7013-842e-e8c52d13439e', '01a2aeed-6eae-7685-8efe-d5e98d9c65df', 'hello', 1, 1798231125681, 'input-required', 1798231125724, 5, NULL, NULL, 3, 0, '995991b2feade97c84908875fcf272ce', 2);
INSERT INTO "a2a:fixture:handbook".commits VALUES (1, 2, 1798231125427, '[{"type":"task_submitted","message":{"messageId":"01a2aeed-6dab-7b3f-ab8b-1659e44a14c1","role":"ROLE_USER","parts":[{"text":"연차 휴가는 며칠인가요?"}]},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}}},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:handbook".commits VALUES (1, 4, 1798231125439, '[{"type":"activity_reported","activity":{"type":"progress","text":"문서를 검색하는 중"}},{"type":"operation_started","key":"5a235d510e8f2011ec00ea0d22e776cd#1","label":"step \"search\""}]');
INSERT INTO "a2a:fixture:handbook".commits VALUES (1, 5, 1798231125482, '[{"type":"operation_finished","key":"5a235d510e8f2011ec00ea0d22e776cd#1","outcome":{"value":{"folder":[],"findings":{"kind":"answer","passages":[{"source":{"file":"leave.md","quote":"연차 휴가는 해마다 18일이다."},"text":"연차 휴가는 해마다 18일이다."}],"warnings":[]}}}}]');
INSERT INTO "a2a:fixture:handbook".commits VALUES (1, 6, 1798231125484, '[{"type":"text_written","text":"","basis":"documents"}]');
INSERT INTO "a2a:fixture:handbook".commits VALUES (1, 7, 1798231125486, '[{"type":"task_ended","state":"completed","reply":{"basis":"documents","sources":[{"file":"leave.md","quote":"연차 휴가는 해마다 18일이다."}],"parts":[{"text":"연차 휴가는 해마다 18일이다."}]}}]');
INSERT INTO "a2a:fixture:handbook".commits VALUES (2, 2, 1798231125490, '[{"type":"task_submitted","message":{"messageId":"01a2aeed-6df1-7c95-b443-c94b248937b6","role":"ROLE_USER","parts":[{"text":"Index this"},{"raw":"VGhlIG1lcmdlciBjbG9zZXMgaW4gTWF5Lg==","filename":"deal.txt","mediaType":"text/plain"}]},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}}},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:handbook".commits VALUES (2, 4, 1798231125495, '[{"type":"activity_reported","activity":{"type":"progress","text":"Reading the files"}},{"type":"operation_started","key":"b8b0e2c789b6cd71fbf75f90b4b894c1#1","label":"step \"read\""}]');
INSERT INTO "a2a:fixture:handbook".commits VALUES (2, 5, 1798231125515, '[{"type":"operation_finished","key":"b8b0e2c789b6cd71fbf75f90b4b894c1#1","outcome":{"value":{"names":["deal.txt"],"warnings":[]}}}]');
INSERT INTO "a2a:fixture:handbook".commits VALUES (2, 6, 1798231125519, '[{"type":"task_ended","state":"completed","reply":{"basis":"documents","sources":[{"file":"deal.txt"}],"parts":[{"text":"Indexed 1 file: deal.txt."}]}}]');
INSERT INTO "a2a:fixture:handbook".counts VALUES ('client:local', 'completed', 4, 2);
INSERT INTO "a2a:fixture:handbook".counts VALUES ('client:local', 'working', 4, 0);
INSERT INTO "a2a:fixture:handbook".migrations VALUES (1);
INSERT INTO "a2a:fixture:handbook".tasks OVERRIDING SYSTEM VALUE VALUES (1, '01a2aeed-6db3-7ab2-b8f1-9799f4491f9b', 'client:local', '01a2aeed-6db3-7f41-9589-cd0671277327', '01a2aeed-6dab-7b3f-ab8b-1659e44a14c1', '연차 휴가는 며칠인가요?', 1, 1798231125427, 'completed', 1798231125486, 7, NULL, NULL, 6, 0, '', 5);
INSERT INTO "a2a:fixture:handbook".tasks OVERRIDING SYSTEM VALUE VALUES (2, '01a2aeed-6df2-7169-92a5-3253a7cbf143', 'client:local', '01a2aeed-6df2-7117-9350-355c00e3f341', '01a2aeed-6df1-7c95-b443-c94b248937b6', 'Index this', 1, 1798231125490, 'completed', 1798231125519, 6, NULL, NULL, 5, 0, '', 4);
INSERT INTO "a2a:fixture:handbook:documents".documents OVERRIDING SYSTEM VALUE VALUES (1, '', 'leave.md', '1:40:1798231116147.2273:1798231116147.2273', '1:7709a64d178e968ad8ebcae3aea1a5b05af60e6580dbed335ee4faecf877e82f', NULL, 1, '2026-12-25 20:38:45.460931+00');
INSERT INTO "a2a:fixture:handbook:documents".documents OVERRIDING SYSTEM VALUE VALUES (2, 'p410f56ffc397313bc96deb8d6ac150e9', 'deal.txt', '', '1:39fda68c21b59a747b54c667fc3873d729b2152c5da0b7d51f387f408730cd77', NULL, 1, '2026-12-25 20:38:45.505753+00');
INSERT INTO "a2a:fixture:handbook:documents".migrations VALUES (1);
INSERT INTO "a2a:fixture:handbook:documents".passages OVERRIDING SYSTEM VALUE VALUES (1, 1, 0, '4cbf6cb0dc2224704ef255f9', '{}', '', '연차 휴가는 해마다 18일이다.');
INSERT INTO "a2a:fixture:handbook:documents".passages OVERRIDING SYSTEM VALUE VALUES (2, 2, 0, 'c2c6c94ea36d72294346ce75', '{}', '', 'The merger closes in May.');
INSERT INTO "a2a:fixture:handbook:documents".words VALUES (1, '{leav,연차,휴가,가는,해마,마다,18,일이,이다}');
INSERT INTO "a2a:fixture:handbook:documents".words VALUES (2, '{p410f56ffc397313bc96deb8d6ac150e9_deal,p410f56ffc397313bc96deb8d6ac150e9_the,p410f56ffc397313bc96deb8d6ac150e9_merger,p410f56ffc397313bc96deb8d6ac150e9_close,p410f56ffc397313bc96deb8d6ac150e9_in,p410f56ffc397313bc96deb8d6ac150e9_mai}');
INSERT INTO "a2a:fixture:writer".commits VALUES (1, 2, 1798231125525, '[{"type":"task_submitted","message":{"messageId":"01a2aeed-6e12-7ecf-8872-ec114330811b","role":"ROLE_USER","parts":[{"text":"Write one"}]},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}}},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:writer".commits VALUES (1, 5, 1798231125544, '[{"type":"peers_frozen","digest":"5de16d7b7793f981252287f0cc69ab42ee9dd0c8db51a83bdbf5246bfef30708"},{"type":"activity_reported","activity":{"type":"note","kind":"draft","data":{"round":1,"files":[{"name":"one.js","text":"export const one = 1;\n"}]}}},{"type":"operation_started","key":"2132d33a06a1776e795b8c086cbfe011#1","label":"call \"critic\""}]');
INSERT INTO "a2a:fixture:writer".commits VALUES (1, 6, 1798231125552, '[{"type":"activity_reported","activity":{"type":"call_started","call":"b74062efcb945ce895c7427eb4923c51","peer":"critic","message":{"messageId":"b74062efcb945ce895c7427eb4923c51","contextId":"8b86a73bfc8850341517c2a9b5ac9c1d","role":"ROLE_USER","parts":[{"text":"Here it is."},{"raw":"","filename":"one.js","mediaType":"text/javascript"}]}}}]');
INSERT INTO "a2a:fixture:writer".commits VALUES (1, 8, 1798231125582, '[{"type":"child_attached","call":"b74062efcb945ce895c7427eb4923c51","key":"2132d33a06a1776e795b8c086cbfe011#1","taskId":"01a2aeed-6e3b-7603-a2ce-0fa216cebffc"},{"type":"entry_relayed","call":"b74062efcb945ce895c7427eb4923c51","entry":{"seq":2,"at":1798231125562,"agent":"critic","task":"01a2aeed-6e3b-7603-a2ce-0fa216cebffc","via":"b74062efcb945ce895c7427eb4923c51","type":"task_started"}}]');
INSERT INTO "a2a:fixture:writer".commits VALUES (1, 10, 1798231125590, '[{"type":"entry_relayed","call":"b74062efcb945ce895c7427eb4923c51","entry":{"seq":7,"at":1798231125586,"agent":"critic","task":"01a2aeed-6e3b-7603-a2ce-0fa216cebffc","via":"b74062efcb945ce895c7427eb4923c51","type":"task_ended","state":"completed"}},{"type":"activity_reported","activity":{"type":"call_ended","call":"b74062efcb945ce895c7427eb4923c51","peer":"critic","state":"completed","metered":true,"parts":[{"text":"syntax: passed. 0 problems in 1 JavaScript file."}]}}]');
INSERT INTO "a2a:fixture:writer".commits VALUES (1, 11, 1798231125591, '[{"type":"operation_finished","key":"2132d33a06a1776e795b8c086cbfe011#1","outcome":{"value":{"parts":[{"text":"syntax: passed. 0 problems in 1 JavaScript file."}],"sources":[],"verdicts":[{"reviewer":"critic","worker":"writer","outcome":"passed","verified":true,"round":1,"checks":[{"name":"syntax","outcome":"passed","method":"run","summary":"0 problems in 1 JavaScript file.","findings":[]}],"jws":"eyJhbGciOiJFZERTQSIsInR5cCI6ImEyYS10ZWFtLXZlcmRpY3QrandzIiwia2lkIjoiY3JpdGljIn0.eyJ2ZXJzaW9uIjoxLCJyZXZpZXdlciI6ImNyaXRpYyIsImFzc2lnbm1lbnQiOnsiYnkiOiJ3cml0ZXIiLCJ0byI6IndyaXRlciIsIm5vbmNlIjoiMGM0NDdhMGMxMjhhMGU2ZTdlZGUzOTRlNDAxMWM5OTYiLCJ0cmFpbCI6W10sInJlcXVlc3QiOiJkMWNmNTVjZGYzMmEwMzIwZDRjOWIwNzM3NzVjY2ZlZDVjMGRkYzk3OTgwNTllMTNkYjkxNjFhM2U3Y2QxZjMxIiwidGVzdHMiOltdLCJyZXF1aXJlbWVudHMiOiI0ZjUzY2RhMThjMmJhYTBjMDM1NGJiNWY5YTNlY2JlNWVkMTJhYjRkOGUxMWJhODczYzJmMTExNjEyMDJiOTQ1IiwicG9saWN5Ijp7ImJ5IjpbImNyaXRpYyJdLCJydWxlIjoiYWxsIiwicmV3b3JrcyI6M319LCJ3b3JrIjp7InRleHQiOiIxNmM3NjMzYmE3YzllNmU0MGZiOWY3MTRjYjc4NjFiMmYyMTU4MmNmYzlmOTEyMjJiMzEyYWJhNWUzNDY5ZjRjIiwiZmlsZXMiOlt7Im5hbWUiOiJvbmUuanMiLCJzaGEyNTYiOiJkYTg5MmU0ZTgyYmNmODM5ZDk2MDE1ZDc3ODI1NjRmODYwMjk2YjMzMTJiMWUxOGQ2YjJmMzYyMjE4NWQyY2JmIn1dfSwic2V0dGluZ3MiOnsiZGlnZXN0IjoiYTlkNmM2MzA3NDFjOWQ5OTUxYWM2OGY0YTk3ZWQ5MjZiMWQ1ZWJhYzNjYmI2N2IxZmU4ODdjZjE5YjJlOGE0NCIsInNhbmRib3hlZCI6dHJ1ZX0sIm91dGNvbWUiOiJwYXNzZWQiLCJjaGVja3MiOlt7Im5hbWUiOiJzeW50YXgiLCJvdXRjb21lIjoicGFzc2VkIiwibWV0aG9kIjoicnVuIiwic3VtbWFyeSI6IjAgcHJvYmxlbXMgaW4gMSBKYXZhU2NyaXB0IGZpbGUuIiwiZmluZGluZ3MiOltdfV0sInJvdW5kIjoxLCJwcmV2aW91cyI6bnVsbH0.XvIlIp3qrUyZaw8PumnAxeXkXqL9ip12Ix2vDLYtf9HCCHiOeYIdg4V1f-TCFce-jQJUzgQTGiN11U-vPASfAA"}],"review":"passed"}}}]');
INSERT INTO "a2a:fixture:writer".commits VALUES (1, 13, 1798231125595, '[{"type":"activity_reported","activity":{"type":"note","kind":"verdict","data":{"reviewer":"critic","worker":"writer","outcome":"passed","verified":true,"round":1,"checks":[{"name":"syntax","outcome":"passed","method":"run","summary":"0 problems in 1 JavaScript file.","findings":[]}]}}},{"type":"activity_reported","activity":{"type":"progress","text":"critic: passed (syntax)"}}]');
INSERT INTO "a2a:fixture:writer".commits VALUES (1, 14, 1798231125596, '[{"type":"task_ended","state":"completed","reply":{"verdicts":[{"reviewer":"critic","worker":"writer","outcome":"passed","verified":true,"round":1,"checks":[{"name":"syntax","outcome":"passed","method":"run","summary":"0 problems in 1 JavaScript file.","findings":[]}],"jws":"eyJhbGciOiJFZERTQSIsInR5cCI6ImEyYS10ZWFtLXZlcmRpY3QrandzIiwia2lkIjoiY3JpdGljIn0.eyJ2ZXJzaW9uIjoxLCJyZXZpZXdlciI6ImNyaXRpYyIsImFzc2lnbm1lbnQiOnsiYnkiOiJ3cml0ZXIiLCJ0byI6IndyaXRlciIsIm5vbmNlIjoiMGM0NDdhMGMxMjhhMGU2ZTdlZGUzOTRlNDAxMWM5OTYiLCJ0cmFpbCI6W10sInJlcXVlc3QiOiJkMWNmNTVjZGYzMmEwMzIwZDRjOWIwNzM3NzVjY2ZlZDVjMGRkYzk3OTgwNTllMTNkYjkxNjFhM2U3Y2QxZjMxIiwidGVzdHMiOltdLCJyZXF1aXJlbWVudHMiOiI0ZjUzY2RhMThjMmJhYTBjMDM1NGJiNWY5YTNlY2JlNWVkMTJhYjRkOGUxMWJhODczYzJmMTExNjEyMDJiOTQ1IiwicG9saWN5Ijp7ImJ5IjpbImNyaXRpYyJdLCJydWxlIjoiYWxsIiwicmV3b3JrcyI6M319LCJ3b3JrIjp7InRleHQiOiIxNmM3NjMzYmE3YzllNmU0MGZiOWY3MTRjYjc4NjFiMmYyMTU4MmNmYzlmOTEyMjJiMzEyYWJhNWUzNDY5ZjRjIiwiZmlsZXMiOlt7Im5hbWUiOiJvbmUuanMiLCJzaGEyNTYiOiJkYTg5MmU0ZTgyYmNmODM5ZDk2MDE1ZDc3ODI1NjRmODYwMjk2YjMzMTJiMWUxOGQ2YjJmMzYyMjE4NWQyY2JmIn1dfSwic2V0dGluZ3MiOnsiZGlnZXN0IjoiYTlkNmM2MzA3NDFjOWQ5OTUxYWM2OGY0YTk3ZWQ5MjZiMWQ1ZWJhYzNjYmI2N2IxZmU4ODdjZjE5YjJlOGE0NCIsInNhbmRib3hlZCI6dHJ1ZX0sIm91dGNvbWUiOiJwYXNzZWQiLCJjaGVja3MiOlt7Im5hbWUiOiJzeW50YXgiLCJvdXRjb21lIjoicGFzc2VkIiwibWV0aG9kIjoicnVuIiwic3VtbWFyeSI6IjAgcHJvYmxlbXMgaW4gMSBKYXZhU2NyaXB0IGZpbGUuIiwiZmluZGluZ3MiOltdfV0sInJvdW5kIjoxLCJwcmV2aW91cyI6bnVsbH0.XvIlIp3qrUyZaw8PumnAxeXkXqL9ip12Ix2vDLYtf9HCCHiOeYIdg4V1f-TCFce-jQJUzgQTGiN11U-vPASfAA"}],"review":"passed","parts":[{"text":"Here it is."},{"raw":"ZXhwb3J0IGNvbnN0IG9uZSA9IDE7Cg==","filename":"one.js","mediaType":"text/javascript"}]}}]');
INSERT INTO "a2a:fixture:writer".counts VALUES ('client:local', 'completed', 15, 1);
INSERT INTO "a2a:fixture:writer".counts VALUES ('client:local', 'working', 15, 0);
INSERT INTO "a2a:fixture:writer".migrations VALUES (1);
INSERT INTO "a2a:fixture:writer".records VALUES ('peers', '5de16d7b7793f981252287f0cc69ab42ee9dd0c8db51a83bdbf5246bfef30708', NULL, '[{"name":"critic","description":"Checks attached code and runs its tests in a sandbox","skills":[{"id":"review","name":"Review","description":"Reviews attached files, and signs a verdict with its findings","tags":["review","check","lint","리뷰","검토"]}]}]');
INSERT INTO "a2a:fixture:writer".tasks OVERRIDING SYSTEM VALUE VALUES (1, '01a2aeed-6e15-7d4e-bb02-8ea447c376bf', 'client:local', '01a2aeed-6e15-7376-a46c-c85ab77396b7', '01a2aeed-6e12-7ecf-8872-ec114330811b', 'Write one', 1, 1798231125525, 'completed', 1798231125596, 14, NULL, NULL, 8, 0, '', 7);
SELECT pg_catalog.setval('"a2a:fixture:clerk".tasks_num_seq', 2, true);
SELECT pg_catalog.setval('"a2a:fixture:critic".tasks_num_seq', 1, true);
SELECT pg_catalog.setval('"a2a:fixture:desk".tasks_num_seq', 2, true);
SELECT pg_catalog.setval('"a2a:fixture:graph".tasks_num_seq', 1, true);
SELECT pg_catalog.setval('"a2a:fixture:handbook".tasks_num_seq', 2, true);
SELECT pg_catalog.setval('"a2a:fixture:handbook:documents".documents_id_seq', 2, true);
SELECT pg_catalog.setval('"a2a:fixture:handbook:documents".passages_id_seq', 2, true);
SELECT pg_catalog.setval('"a2a:fixture:writer".tasks_num_seq', 1, true);
ALTER TABLE ONLY "a2a:fixture:clerk".commits
    ADD CONSTRAINT commits_pkey PRIMARY KEY (task, seq);
ALTER TABLE ONLY "a2a:fixture:clerk".counts
    ADD CONSTRAINT counts_pkey PRIMARY KEY (owner, state, shard);
ALTER TABLE ONLY "a2a:fixture:clerk".holders
    ADD CONSTRAINT holders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:clerk".migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY "a2a:fixture:clerk".records
    ADD CONSTRAINT records_pkey PRIMARY KEY (space, key);
ALTER TABLE ONLY "a2a:fixture:clerk".tasks
    ADD CONSTRAINT tasks_owner_message_id_key UNIQUE (owner, message_id);
ALTER TABLE ONLY "a2a:fixture:clerk".tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:critic".commits
    ADD CONSTRAINT commits_pkey PRIMARY KEY (task, seq);
ALTER TABLE ONLY "a2a:fixture:critic".counts
    ADD CONSTRAINT counts_pkey PRIMARY KEY (owner, state, shard);
ALTER TABLE ONLY "a2a:fixture:critic".holders
    ADD CONSTRAINT holders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:critic".migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY "a2a:fixture:critic".records
    ADD CONSTRAINT records_pkey PRIMARY KEY (space, key);
ALTER TABLE ONLY "a2a:fixture:critic".tasks
    ADD CONSTRAINT tasks_owner_message_id_key UNIQUE (owner, message_id);
ALTER TABLE ONLY "a2a:fixture:critic".tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:desk".commits
    ADD CONSTRAINT commits_pkey PRIMARY KEY (task, seq);
ALTER TABLE ONLY "a2a:fixture:desk".counts
    ADD CONSTRAINT counts_pkey PRIMARY KEY (owner, state, shard);
ALTER TABLE ONLY "a2a:fixture:desk".holders
    ADD CONSTRAINT holders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:desk".migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY "a2a:fixture:desk".records
    ADD CONSTRAINT records_pkey PRIMARY KEY (space, key);
ALTER TABLE ONLY "a2a:fixture:desk".tasks
    ADD CONSTRAINT tasks_owner_message_id_key UNIQUE (owner, message_id);
ALTER TABLE ONLY "a2a:fixture:desk".tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:graph".commits
    ADD CONSTRAINT commits_pkey PRIMARY KEY (task, seq);
ALTER TABLE ONLY "a2a:fixture:graph".counts
    ADD CONSTRAINT counts_pkey PRIMARY KEY (owner, state, shard);
ALTER TABLE ONLY "a2a:fixture:graph".holders
    ADD CONSTRAINT holders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:graph".migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY "a2a:fixture:graph".records
    ADD CONSTRAINT records_pkey PRIMARY KEY (space, key);
ALTER TABLE ONLY "a2a:fixture:graph".tasks
    ADD CONSTRAINT tasks_owner_message_id_key UNIQUE (owner, message_id);
ALTER TABLE ONLY "a2a:fixture:graph".tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:handbook".commits
    ADD CONSTRAINT commits_pkey PRIMARY KEY (task, seq);
ALTER TABLE ONLY "a2a:fixture:handbook".counts
    ADD CONSTRAINT counts_pkey PRIMARY KEY (owner, state, shard);
ALTER TABLE ONLY "a2a:fixture:handbook".holders
    ADD CONSTRAINT holders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:handbook".migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY "a2a:fixture:handbook".records
    ADD CONSTRAINT records_pkey PRIMARY KEY (space, key);
ALTER TABLE ONLY "a2a:fixture:handbook".tasks
    ADD CONSTRAINT tasks_owner_message_id_key UNIQUE (owner, message_id);
ALTER TABLE ONLY "a2a:fixture:handbook".tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:handbook:documents".documents
    ADD CONSTRAINT documents_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:handbook:documents".documents
    ADD CONSTRAINT documents_scope_name_key UNIQUE (scope, name);
ALTER TABLE ONLY "a2a:fixture:handbook:documents".migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY "a2a:fixture:handbook:documents".passages
    ADD CONSTRAINT passages_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:handbook:documents".words
    ADD CONSTRAINT words_pkey PRIMARY KEY (passage);
ALTER TABLE ONLY "a2a:fixture:writer".commits
    ADD CONSTRAINT commits_pkey PRIMARY KEY (task, seq);
ALTER TABLE ONLY "a2a:fixture:writer".counts
    ADD CONSTRAINT counts_pkey PRIMARY KEY (owner, state, shard);
ALTER TABLE ONLY "a2a:fixture:writer".holders
    ADD CONSTRAINT holders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY "a2a:fixture:writer".migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY "a2a:fixture:writer".records
    ADD CONSTRAINT records_pkey PRIMARY KEY (space, key);
ALTER TABLE ONLY "a2a:fixture:writer".tasks
    ADD CONSTRAINT tasks_owner_message_id_key UNIQUE (owner, message_id);
ALTER TABLE ONLY "a2a:fixture:writer".tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);
CREATE INDEX records_task_id_idx ON "a2a:fixture:clerk".records USING btree (task_id) WHERE (task_id IS NOT NULL);
CREATE INDEX tasks_owner_context_id_idx ON "a2a:fixture:clerk".tasks USING btree (owner, context_id);
CREATE INDEX tasks_owner_state_updated_at_id_idx ON "a2a:fixture:clerk".tasks USING btree (owner, state, updated_at, id) WHERE (state <> 'completed'::text);
CREATE INDEX tasks_owner_updated_at_id_idx ON "a2a:fixture:clerk".tasks USING btree (owner, updated_at, id);
CREATE INDEX tasks_priority_due_at_idx ON "a2a:fixture:clerk".tasks USING btree (priority, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX records_task_id_idx ON "a2a:fixture:critic".records USING btree (task_id) WHERE (task_id IS NOT NULL);
CREATE INDEX tasks_owner_context_id_idx ON "a2a:fixture:critic".tasks USING btree (owner, context_id);
CREATE INDEX tasks_owner_state_updated_at_id_idx ON "a2a:fixture:critic".tasks USING btree (owner, state, updated_at, id) WHERE (state <> 'completed'::text);
CREATE INDEX tasks_owner_updated_at_id_idx ON "a2a:fixture:critic".tasks USING btree (owner, updated_at, id);
CREATE INDEX tasks_priority_due_at_idx ON "a2a:fixture:critic".tasks USING btree (priority, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX records_task_id_idx ON "a2a:fixture:desk".records USING btree (task_id) WHERE (task_id IS NOT NULL);
CREATE INDEX tasks_owner_context_id_idx ON "a2a:fixture:desk".tasks USING btree (owner, context_id);
CREATE INDEX tasks_owner_state_updated_at_id_idx ON "a2a:fixture:desk".tasks USING btree (owner, state, updated_at, id) WHERE (state <> 'completed'::text);
CREATE INDEX tasks_owner_updated_at_id_idx ON "a2a:fixture:desk".tasks USING btree (owner, updated_at, id);
CREATE INDEX tasks_priority_due_at_idx ON "a2a:fixture:desk".tasks USING btree (priority, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX records_task_id_idx ON "a2a:fixture:graph".records USING btree (task_id) WHERE (task_id IS NOT NULL);
CREATE INDEX tasks_owner_context_id_idx ON "a2a:fixture:graph".tasks USING btree (owner, context_id);
CREATE INDEX tasks_owner_state_updated_at_id_idx ON "a2a:fixture:graph".tasks USING btree (owner, state, updated_at, id) WHERE (state <> 'completed'::text);
CREATE INDEX tasks_owner_updated_at_id_idx ON "a2a:fixture:graph".tasks USING btree (owner, updated_at, id);
CREATE INDEX tasks_priority_due_at_idx ON "a2a:fixture:graph".tasks USING btree (priority, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX records_task_id_idx ON "a2a:fixture:handbook".records USING btree (task_id) WHERE (task_id IS NOT NULL);
CREATE INDEX tasks_owner_context_id_idx ON "a2a:fixture:handbook".tasks USING btree (owner, context_id);
CREATE INDEX tasks_owner_state_updated_at_id_idx ON "a2a:fixture:handbook".tasks USING btree (owner, state, updated_at, id) WHERE (state <> 'completed'::text);
CREATE INDEX tasks_owner_updated_at_id_idx ON "a2a:fixture:handbook".tasks USING btree (owner, updated_at, id);
CREATE INDEX tasks_priority_due_at_idx ON "a2a:fixture:handbook".tasks USING btree (priority, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX passages_document_position_idx ON "a2a:fixture:handbook:documents".passages USING btree (document, "position");
CREATE INDEX passages_key_idx ON "a2a:fixture:handbook:documents".passages USING btree (key);
CREATE INDEX words_terms_idx ON "a2a:fixture:handbook:documents".words USING gin (terms) WITH (gin_pending_list_limit='256');
CREATE INDEX records_task_id_idx ON "a2a:fixture:writer".records USING btree (task_id) WHERE (task_id IS NOT NULL);
CREATE INDEX tasks_owner_context_id_idx ON "a2a:fixture:writer".tasks USING btree (owner, context_id);
CREATE INDEX tasks_owner_state_updated_at_id_idx ON "a2a:fixture:writer".tasks USING btree (owner, state, updated_at, id) WHERE (state <> 'completed'::text);
CREATE INDEX tasks_owner_updated_at_id_idx ON "a2a:fixture:writer".tasks USING btree (owner, updated_at, id);
CREATE INDEX tasks_priority_due_at_idx ON "a2a:fixture:writer".tasks USING btree (priority, due_at) WHERE (due_at IS NOT NULL);
CREATE TRIGGER tally_delete AFTER DELETE ON "a2a:fixture:clerk".tasks REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:clerk".tally_delete();
CREATE TRIGGER tally_insert AFTER INSERT ON "a2a:fixture:clerk".tasks REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:clerk".tally_insert();
CREATE TRIGGER tally_update AFTER UPDATE ON "a2a:fixture:clerk".tasks REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:clerk".tally_update();
CREATE TRIGGER tally_delete AFTER DELETE ON "a2a:fixture:critic".tasks REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:critic".tally_delete();
CREATE TRIGGER tally_insert AFTER INSERT ON "a2a:fixture:critic".tasks REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:critic".tally_insert();
CREATE TRIGGER tally_update AFTER UPDATE ON "a2a:fixture:critic".tasks REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:critic".tally_update();
CREATE TRIGGER tally_delete AFTER DELETE ON "a2a:fixture:desk".tasks REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:desk".tally_delete();
CREATE TRIGGER tally_insert AFTER INSERT ON "a2a:fixture:desk".tasks REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:desk".tally_insert();
CREATE TRIGGER tally_update AFTER UPDATE ON "a2a:fixture:desk".tasks REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:desk".tally_update();
CREATE TRIGGER tally_delete AFTER DELETE ON "a2a:fixture:graph".tasks REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:graph".tally_delete();
CREATE TRIGGER tally_insert AFTER INSERT ON "a2a:fixture:graph".tasks REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:graph".tally_insert();
CREATE TRIGGER tally_update AFTER UPDATE ON "a2a:fixture:graph".tasks REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:graph".tally_update();
CREATE TRIGGER tally_delete AFTER DELETE ON "a2a:fixture:handbook".tasks REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:handbook".tally_delete();
CREATE TRIGGER tally_insert AFTER INSERT ON "a2a:fixture:handbook".tasks REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:handbook".tally_insert();
CREATE TRIGGER tally_update AFTER UPDATE ON "a2a:fixture:handbook".tasks REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:handbook".tally_update();
CREATE TRIGGER tally_delete AFTER DELETE ON "a2a:fixture:writer".tasks REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:writer".tally_delete();
CREATE TRIGGER tally_insert AFTER INSERT ON "a2a:fixture:writer".tasks REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:writer".tally_insert();
CREATE TRIGGER tally_update AFTER UPDATE ON "a2a:fixture:writer".tasks REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:writer".tally_update();
ALTER TABLE ONLY "a2a:fixture:handbook:documents".passages
    ADD CONSTRAINT passages_document_fkey FOREIGN KEY (document) REFERENCES "a2a:fixture:handbook:documents".documents(id) ON DELETE CASCADE;
ALTER TABLE ONLY "a2a:fixture:handbook:documents".words
    ADD CONSTRAINT words_passage_fkey FOREIGN KEY (passage) REFERENCES "a2a:fixture:handbook:documents".passages(id) ON DELETE CASCADE;
