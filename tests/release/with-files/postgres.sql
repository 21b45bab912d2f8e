SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA "a2a:fixture:clerk";
CREATE SCHEMA "a2a:fixture:desk";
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
SET default_tablespace = '';
SET default_table_access_method = heap;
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
INSERT INTO "a2a:fixture:clerk".commits VALUES (1, 2, 1798555948738, '[{"type":"task_submitted","message":{"messageId":"8e8b46d2e79e88bb33c661e3e25bbde9","role":"ROLE_USER","parts":[{"text":"copy"},{"raw":"VGhlIGxlYXNlIGVuZHMgaW4gTWF5Lgo=","filename":"계약.txt","mediaType":"text/plain"}],"contextId":"51fc32ef520753d52f6377ec6b57fdcd","metadata":{"urn:a2a-team:v1":{"priority":"medium","limits":{"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}},"parent":{"run":"01a2c249-d690-732e-896b-42c67b4de1c4","call":"8e8b46d2e79e88bb33c661e3e25bbde9","depth":1},"traceparent":"00-01a2c249d690732e896b42c67b4de1c4-33c661e3e25bbde9-01"}}},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}}},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:clerk".commits VALUES (1, 3, 1798555948752, '[{"type":"task_ended","state":"completed","reply":{"parts":[{"text":"Copied."},{"raw":"VGhlIGxlYXNlIGVuZHMgaW4gTWF5Lgo=","filename":"계약.txt","mediaType":"text/plain"}]}}]');
INSERT INTO "a2a:fixture:clerk".commits VALUES (2, 2, 1798555948773, '[{"type":"task_submitted","message":{"messageId":"25394be3f9be6f1416f38b77f9032424","role":"ROLE_USER","parts":[{"text":"sign"},{"raw":"VGhlIGxlYXNlIGVuZHMgaW4gTWF5Lgo=","filename":"계약.txt","mediaType":"text/plain"}],"contextId":"51fc32ef520753d52f6377ec6b57fdcd","metadata":{"urn:a2a-team:v1":{"priority":"medium","limits":{"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}},"parent":{"run":"01a2c249-d690-732e-896b-42c67b4de1c4","call":"25394be3f9be6f1416f38b77f9032424","depth":1},"traceparent":"00-01a2c249d690732e896b42c67b4de1c4-16f38b77f9032424-01"}}},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}},"earlier":["01a2c249-d6c4-7ae5-b201-b54e9340cef7"]},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:clerk".commits VALUES (2, 4, 1798555948787, '[{"type":"operation_started","key":"143363a3818ccdbab62866ab11ffc3f6#1","label":"ask \"Which seal?\""},{"type":"question_asked","question":{"id":"2e1385cae10b5ff3aa372ada60772497","kind":"input","text":"Which seal?"}}]');
INSERT INTO "a2a:fixture:clerk".commits VALUES (2, 5, 1798555948864, '[{"type":"question_answered","id":"2e1385cae10b5ff3aa372ada60772497","message":{"messageId":"28b09f0c4e4ad1db827a8d43d4407361","role":"ROLE_USER","parts":[{"text":"this"},{"raw":"cmVkIHNlYWw=","filename":"seal.txt","mediaType":"text/plain"}],"contextId":"51fc32ef520753d52f6377ec6b57fdcd","taskId":"01a2c249-d6e6-720f-94b4-14c097628b8a","metadata":{"urn:a2a-team:v1":{"question":"2e1385cae10b5ff3aa372ada60772497"}}}}]');
INSERT INTO "a2a:fixture:clerk".commits VALUES (2, 6, 1798555948873, '[{"type":"operation_finished","key":"143363a3818ccdbab62866ab11ffc3f6#1","outcome":{"value":[{"text":"this"},{"raw":"cmVkIHNlYWw=","filename":"seal.txt","mediaType":"text/plain"}]}}]');
INSERT INTO "a2a:fixture:clerk".commits VALUES (2, 8, 1798555948886, '[{"type":"operation_started","key":"17685b66231c77b0c4594d34872124ed#1","label":"approve \"sign\""},{"type":"question_asked","question":{"id":"7df96efc348dc4dbbb406a949c29758f","kind":"approval","text":"sign"}}]');
INSERT INTO "a2a:fixture:clerk".commits VALUES (3, 2, 1798555948928, '[{"type":"task_submitted","message":{"messageId":"ee58470367fa114861cfc7c40fc0b706","role":"ROLE_USER","parts":[{"text":"copy"},{"raw":"VGhlIGxlYXNlIGVuZHMgaW4gTWF5Lgo=","filename":"계약.txt","mediaType":"text/plain"}],"contextId":"bdf27fc64b03298222cacf233049d339","metadata":{"urn:a2a-team:v1":{"priority":"medium","limits":{"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}},"parent":{"run":"01a2c249-d769-79b2-9313-8fa491ae5423","call":"ee58470367fa114861cfc7c40fc0b706","depth":1},"traceparent":"00-01a2c249d76979b293138fa491ae5423-61cfc7c40fc0b706-01"}}},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}}},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:clerk".commits VALUES (3, 3, 1798555948937, '[{"type":"task_ended","state":"completed","reply":{"parts":[{"text":"Copied."},{"raw":"VGhlIGxlYXNlIGVuZHMgaW4gTWF5Lgo=","filename":"계약.txt","mediaType":"text/plain"}]}}]');
INSERT INTO "a2a:fixture:clerk".commits VALUES (2, 9, 1798555949887, '[{"type":"attempt_parked","working":false}]');
INSERT INTO "a2a:fixture:clerk".counts VALUES ('agent:desk:local', 'completed', 7, 1);
INSERT INTO "a2a:fixture:clerk".counts VALUES ('agent:desk:local', 'input-required', 7, 1);
INSERT INTO "a2a:fixture:clerk".counts VALUES ('agent:desk:local', 'working', 7, 0);
INSERT INTO "a2a:fixture:clerk".counts VALUES ('agent:desk:local', 'input-required', 8, 0);
INSERT INTO "a2a:fixture:clerk".counts VALUES ('agent:desk:local', 'completed', 8, 1);
INSERT INTO "a2a:fixture:clerk".counts VALUES ('agent:desk:local', 'working', 8, 0);
INSERT INTO "a2a:fixture:clerk".migrations VALUES (1);
INSERT INTO "a2a:fixture:clerk".tasks OVERRIDING SYSTEM VALUE VALUES (1, '01a2c249-d6c4-7ae5-b201-b54e9340cef7', 'agent:desk:local', '51fc32ef520753d52f6377ec6b57fdcd', '8e8b46d2e79e88bb33c661e3e25bbde9', 'copy', 1, 1798555948738, 'completed', 1798555948752, 3, NULL, NULL, 2, 0, '', 1);
INSERT INTO "a2a:fixture:clerk".tasks OVERRIDING SYSTEM VALUE VALUES (3, '01a2c249-d782-7fe5-8cca-4c9d07366eb7', 'agent:desk:local', 'bdf27fc64b03298222cacf233049d339', 'ee58470367fa114861cfc7c40fc0b706', 'copy', 1, 1798555948928, 'completed', 1798555948937, 3, NULL, NULL, 2, 0, '', 1);
INSERT INTO "a2a:fixture:clerk".tasks OVERRIDING SYSTEM VALUE VALUES (2, '01a2c249-d6e6-720f-94b4-14c097628b8a', 'agent:desk:local', '51fc32ef520753d52f6377ec6b57fdcd', '25394be3f9be6f1416f38b77f9032424', 'sign', 1, 1798555948773, 'input-required', 1798555948886, 9, NULL, NULL, 5, 0, '7df96efc348dc4dbbb406a949c29758f', 5);
INSERT INTO "a2a:fixture:desk".commits VALUES (1, 2, 1798555948644, '[{"type":"task_submitted","message":{"messageId":"01a2c249-d640-77ab-8b33-a2f9d2df896b","role":"ROLE_USER","parts":[{"text":"keep"},{"raw":"VGhlIGxlYXNlIGVuZHMgaW4gTWF5Lgo=","filename":"계약.txt","mediaType":"text/plain"}]},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}}},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (1, 4, 1798555948668, '[{"type":"peers_frozen","digest":"d972187c927bea18e467c21e61ec639791e42d4203750530c78eef21b60ab64c"},{"type":"task_ended","state":"completed","reply":{"parts":[{"text":"Kept."},{"raw":"VGhlIGxlYXNlIGVuZHMgaW4gTWF5Lgo=","filename":"계약.txt","mediaType":"text/plain"}]}}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (2, 2, 1798555948688, '[{"type":"task_submitted","message":{"messageId":"01a2c249-d68d-7bca-b9af-6fd7d4eecff6","role":"ROLE_USER","parts":[{"text":"sign"},{"raw":"VGhlIGxlYXNlIGVuZHMgaW4gTWF5Lgo=","filename":"계약.txt","mediaType":"text/plain"}]},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}}},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (2, 5, 1798555948708, '[{"type":"peers_frozen","digest":"d972187c927bea18e467c21e61ec639791e42d4203750530c78eef21b60ab64c"},{"type":"operation_started","key":"5fcc4fa3a5d61d19f26d1e8b415d8156#1","label":"step \"shape\""},{"type":"operation_finished","key":"5fcc4fa3a5d61d19f26d1e8b415d8156#1","outcome":{"value":{"parts":[{"raw":"c3RlcA=="}]}}}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (2, 7, 1798555948719, '[{"type":"operation_started","key":"662cd0dcdce764da1e34785870f755bf#1","label":"call \"clerk\""},{"type":"activity_reported","activity":{"type":"call_started","call":"8e8b46d2e79e88bb33c661e3e25bbde9","peer":"clerk","message":{"messageId":"8e8b46d2e79e88bb33c661e3e25bbde9","contextId":"51fc32ef520753d52f6377ec6b57fdcd","role":"ROLE_USER","parts":[{"text":"copy"},{"raw":"","filename":"계약.txt","mediaType":"text/plain"}]}}}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (2, 12, 1798555948760, '[{"type":"child_attached","call":"8e8b46d2e79e88bb33c661e3e25bbde9","key":"662cd0dcdce764da1e34785870f755bf#1","taskId":"01a2c249-d6c4-7ae5-b201-b54e9340cef7"},{"type":"entry_relayed","call":"8e8b46d2e79e88bb33c661e3e25bbde9","entry":{"seq":2,"at":1798555948738,"agent":"clerk","task":"01a2c249-d6c4-7ae5-b201-b54e9340cef7","via":"8e8b46d2e79e88bb33c661e3e25bbde9","type":"task_started"}},{"type":"entry_relayed","call":"8e8b46d2e79e88bb33c661e3e25bbde9","entry":{"seq":3,"at":1798555948752,"agent":"clerk","task":"01a2c249-d6c4-7ae5-b201-b54e9340cef7","via":"8e8b46d2e79e88bb33c661e3e25bbde9","type":"task_ended","state":"completed"}},{"type":"activity_reported","activity":{"type":"call_ended","call":"8e8b46d2e79e88bb33c661e3e25bbde9","peer":"clerk","state":"completed","metered":true,"parts":[{"text":"Copied."},{"raw":"","filename":"계약.txt","mediaType":"text/plain"}]}},{"type":"operation_finished","key":"662cd0dcdce764da1e34785870f755bf#1","outcome":{"value":{"parts":[{"text":"Copied."},{"raw":"VGhlIGxlYXNlIGVuZHMgaW4gTWF5Lgo=","filename":"계약.txt","mediaType":"text/plain"}],"sources":[],"verdicts":[],"review":"none"}}}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (2, 14, 1798555948765, '[{"type":"operation_started","key":"ad31bd6baee1c6af9fa27d0803555a85#1","label":"call \"clerk\""},{"type":"activity_reported","activity":{"type":"call_started","call":"25394be3f9be6f1416f38b77f9032424","peer":"clerk","message":{"messageId":"25394be3f9be6f1416f38b77f9032424","contextId":"51fc32ef520753d52f6377ec6b57fdcd","role":"ROLE_USER","parts":[{"text":"sign"},{"raw":"","filename":"계약.txt","mediaType":"text/plain"}]}}}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (2, 16, 1798555948793, '[{"type":"child_attached","call":"25394be3f9be6f1416f38b77f9032424","key":"ad31bd6baee1c6af9fa27d0803555a85#1","taskId":"01a2c249-d6e6-720f-94b4-14c097628b8a"},{"type":"entry_relayed","call":"25394be3f9be6f1416f38b77f9032424","entry":{"seq":2,"at":1798555948773,"agent":"clerk","task":"01a2c249-d6e6-720f-94b4-14c097628b8a","via":"25394be3f9be6f1416f38b77f9032424","type":"task_started"}}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (2, 18, 1798555948798, '[{"type":"entry_relayed","call":"25394be3f9be6f1416f38b77f9032424","entry":{"seq":4,"at":1798555948787,"agent":"clerk","task":"01a2c249-d6e6-720f-94b4-14c097628b8a","via":"25394be3f9be6f1416f38b77f9032424","type":"question_asked","question":{"id":"2e1385cae10b5ff3aa372ada60772497","kind":"input","text":"Which seal?"}}},{"type":"question_asked","question":{"id":"28b09f0c4e4ad1db827a8d43d4407361","kind":"input","text":"Which seal?"},"call":"25394be3f9be6f1416f38b77f9032424"}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (2, 19, 1798555948845, '[{"type":"question_answered","id":"28b09f0c4e4ad1db827a8d43d4407361","message":{"messageId":"01a2c249-d721-77dd-8d9e-4312d37ba8db","role":"ROLE_USER","parts":[{"text":"this"},{"raw":"cmVkIHNlYWw=","filename":"seal.txt","mediaType":"text/plain"}],"contextId":"01a2c249-d690-7577-a174-82b11195df10","taskId":"01a2c249-d690-732e-896b-42c67b4de1c4","metadata":{"urn:a2a-team:v1":{"question":"28b09f0c4e4ad1db827a8d43d4407361"}}}}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (2, 22, 1798555948893, '[{"type":"entry_relayed","call":"25394be3f9be6f1416f38b77f9032424","entry":{"seq":5,"at":1798555948864,"agent":"clerk","task":"01a2c249-d6e6-720f-94b4-14c097628b8a","via":"25394be3f9be6f1416f38b77f9032424","type":"question_answered","id":"2e1385cae10b5ff3aa372ada60772497"}},{"type":"entry_relayed","call":"25394be3f9be6f1416f38b77f9032424","entry":{"seq":8,"at":1798555948886,"agent":"clerk","task":"01a2c249-d6e6-720f-94b4-14c097628b8a","via":"25394be3f9be6f1416f38b77f9032424","type":"question_asked","question":{"id":"7df96efc348dc4dbbb406a949c29758f","kind":"approval","text":"sign"}}},{"type":"question_asked","question":{"id":"f0458b3f03451d5b402f65fafa06676a","kind":"approval","text":"sign"},"call":"25394be3f9be6f1416f38b77f9032424"}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (3, 2, 1798555948905, '[{"type":"task_submitted","message":{"messageId":"01a2c249-d764-789e-bedc-0f1290cc4e51","role":"ROLE_USER","parts":[{"text":"fail"},{"raw":"VGhlIGxlYXNlIGVuZHMgaW4gTWF5Lgo=","filename":"계약.txt","mediaType":"text/plain"}]},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}}},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (3, 5, 1798555948915, '[{"type":"peers_frozen","digest":"086763b18e59660db620a4551cb268efd604a08d9a791cb09d56b52831f6b22e"},{"type":"operation_started","key":"5fcc4fa3a5d61d19f26d1e8b415d8156#1","label":"step \"shape\""},{"type":"operation_finished","key":"5fcc4fa3a5d61d19f26d1e8b415d8156#1","outcome":{"value":{"parts":[{"raw":"c3RlcA=="}]}}}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (3, 7, 1798555948920, '[{"type":"operation_started","key":"662cd0dcdce764da1e34785870f755bf#1","label":"call \"clerk\""},{"type":"activity_reported","activity":{"type":"call_started","call":"ee58470367fa114861cfc7c40fc0b706","peer":"clerk","message":{"messageId":"ee58470367fa114861cfc7c40fc0b706","contextId":"bdf27fc64b03298222cacf233049d339","role":"ROLE_USER","parts":[{"text":"copy"},{"raw":"","filename":"계약.txt","mediaType":"text/plain"}]}}}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (3, 12, 1798555948943, '[{"type":"child_attached","call":"ee58470367fa114861cfc7c40fc0b706","key":"662cd0dcdce764da1e34785870f755bf#1","taskId":"01a2c249-d782-7fe5-8cca-4c9d07366eb7"},{"type":"entry_relayed","call":"ee58470367fa114861cfc7c40fc0b706","entry":{"seq":2,"at":1798555948928,"agent":"clerk","task":"01a2c249-d782-7fe5-8cca-4c9d07366eb7","via":"ee58470367fa114861cfc7c40fc0b706","type":"task_started"}},{"type":"entry_relayed","call":"ee58470367fa114861cfc7c40fc0b706","entry":{"seq":3,"at":1798555948937,"agent":"clerk","task":"01a2c249-d782-7fe5-8cca-4c9d07366eb7","via":"ee58470367fa114861cfc7c40fc0b706","type":"task_ended","state":"completed"}},{"type":"activity_reported","activity":{"type":"call_ended","call":"ee58470367fa114861cfc7c40fc0b706","peer":"clerk","state":"completed","metered":true,"parts":[{"text":"Copied."},{"raw":"","filename":"계약.txt","mediaType":"text/plain"}]}},{"type":"operation_finished","key":"662cd0dcdce764da1e34785870f755bf#1","outcome":{"value":{"parts":[{"text":"Copied."},{"raw":"VGhlIGxlYXNlIGVuZHMgaW4gTWF5Lgo=","filename":"계약.txt","mediaType":"text/plain"}],"sources":[],"verdicts":[],"review":"none"}}}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (3, 13, 1798555948950, '[{"type":"task_ended","state":"failed","error":{"code":"agent_error","message":"desk failed with an unexpected error.","hint":"The cause is in desk''s log (.a2a-team/agents/desk/agent.log), under task 01a2c249-d769-79b2-9313-8fa491ae5423."}}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (4, 4, 1798555948995, '[{"type":"task_submitted","message":{"messageId":"retry","role":"ROLE_USER","parts":[{"text":"keep"}],"metadata":{"urn:a2a-team:v1":{"retryOf":"01a2c249-d769-79b2-9313-8fa491ae5423"}}},"limits":{"modelCalls":{"max":50,"setting":"limits.model_calls"},"depth":{"max":5,"setting":"limits.depth"},"timeMs":{"max":600000,"setting":"limits.time"}}},{"type":"operation_inherited","key":"5fcc4fa3a5d61d19f26d1e8b415d8156#1","outcome":{"value":{"parts":[{"raw":"c3RlcA=="}]}}},{"type":"operation_inherited","key":"662cd0dcdce764da1e34785870f755bf#1","outcome":{"value":{"parts":[{"text":"Copied."},{"raw":"VGhlIGxlYXNlIGVuZHMgaW4gTWF5Lgo=","filename":"계약.txt","mediaType":"text/plain"}],"sources":[],"verdicts":[],"review":"none"}}},{"type":"attempt_started"}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (4, 6, 1798555949010, '[{"type":"peers_frozen","digest":"086763b18e59660db620a4551cb268efd604a08d9a791cb09d56b52831f6b22e"},{"type":"task_ended","state":"completed","reply":{"parts":[{"text":"Kept."}]}}]');
INSERT INTO "a2a:fixture:desk".commits VALUES (2, 23, 1798555949768, '[{"type":"attempt_parked","working":false}]');
INSERT INTO "a2a:fixture:desk".counts VALUES ('client:local', 'input-required', 5, 1);
INSERT INTO "a2a:fixture:desk".counts VALUES ('client:local', 'failed', 5, 1);
INSERT INTO "a2a:fixture:desk".counts VALUES ('client:local', 'completed', 5, 2);
INSERT INTO "a2a:fixture:desk".counts VALUES ('client:local', 'working', 5, 0);
INSERT INTO "a2a:fixture:desk".migrations VALUES (1);
INSERT INTO "a2a:fixture:desk".records VALUES ('peers', 'd972187c927bea18e467c21e61ec639791e42d4203750530c78eef21b60ab64c', NULL, '[{"name":"clerk","description":"clerk","skills":[{"id":"clerk","name":"clerk","description":"clerk","tags":["clerk"]}]}]');
INSERT INTO "a2a:fixture:desk".records VALUES ('peers', '086763b18e59660db620a4551cb268efd604a08d9a791cb09d56b52831f6b22e', NULL, '[{"name":"clerk","description":"clerk","skills":[{"id":"clerk","name":"clerk","description":"clerk","tags":["clerk"]}],"healthy":true}]');
INSERT INTO "a2a:fixture:desk".tasks OVERRIDING SYSTEM VALUE VALUES (1, '01a2c249-d664-74ad-ad28-29d86fabf8bc', 'client:local', '01a2c249-d664-77ca-8219-daa1dca53d96', '01a2c249-d640-77ab-8b33-a2f9d2df896b', 'keep', 1, 1798555948644, 'completed', 1798555948668, 4, NULL, NULL, 2, 0, '', 1);
INSERT INTO "a2a:fixture:desk".tasks OVERRIDING SYSTEM VALUE VALUES (3, '01a2c249-d769-79b2-9313-8fa491ae5423', 'client:local', '01a2c249-d769-7f84-93f0-d13b3972e8a3', '01a2c249-d764-789e-bedc-0f1290cc4e51', 'fail', 1, 1798555948905, 'failed', 1798555948950, 13, NULL, NULL, 5, 0, '', 4);
INSERT INTO "a2a:fixture:desk".tasks OVERRIDING SYSTEM VALUE VALUES (4, '01a2c249-d7c7-7da8-90e6-9b931578c8b1', 'client:local', '01a2c249-d7c7-7104-8355-cf1be5a73ea7', 'retry', 'keep', 1, 1798555948995, 'completed', 1798555949010, 6, NULL, NULL, 2, 0, '', 1);
INSERT INTO "a2a:fixture:desk".tasks OVERRIDING SYSTEM VALUE VALUES (2, '01a2c249-d690-732e-896b-42c67b4de1c4', 'client:local', '01a2c249-d690-7577-a174-82b11195df10', '01a2c249-d68d-7bca-b9af-6fd7d4eecff6', 'sign', 1, 1798555948688, 'input-required', 1798555948893, 23, NULL, NULL, 9, 0, 'f0458b3f03451d5b402f65fafa06676a', 9);
SELECT pg_catalog.setval('"a2a:fixture:clerk".tasks_num_seq', 3, true);
SELECT pg_catalog.setval('"a2a:fixture:desk".tasks_num_seq', 4, true);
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
CREATE INDEX records_task_id_idx ON "a2a:fixture:clerk".records USING btree (task_id) WHERE (task_id IS NOT NULL);
CREATE INDEX tasks_owner_context_id_idx ON "a2a:fixture:clerk".tasks USING btree (owner, context_id);
CREATE INDEX tasks_owner_state_updated_at_id_idx ON "a2a:fixture:clerk".tasks USING btree (owner, state, updated_at, id) WHERE (state <> 'completed'::text);
CREATE INDEX tasks_owner_updated_at_id_idx ON "a2a:fixture:clerk".tasks USING btree (owner, updated_at, id);
CREATE INDEX tasks_priority_due_at_idx ON "a2a:fixture:clerk".tasks USING btree (priority, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX records_task_id_idx ON "a2a:fixture:desk".records USING btree (task_id) WHERE (task_id IS NOT NULL);
CREATE INDEX tasks_owner_context_id_idx ON "a2a:fixture:desk".tasks USING btree (owner, context_id);
CREATE INDEX tasks_owner_state_updated_at_id_idx ON "a2a:fixture:desk".tasks USING btree (owner, state, updated_at, id) WHERE (state <> 'completed'::text);
CREATE INDEX tasks_owner_updated_at_id_idx ON "a2a:fixture:desk".tasks USING btree (owner, updated_at, id);
CREATE INDEX tasks_priority_due_at_idx ON "a2a:fixture:desk".tasks USING btree (priority, due_at) WHERE (due_at IS NOT NULL);
CREATE TRIGGER tally_delete AFTER DELETE ON "a2a:fixture:clerk".tasks REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:clerk".tally_delete();
CREATE TRIGGER tally_insert AFTER INSERT ON "a2a:fixture:clerk".tasks REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:clerk".tally_insert();
CREATE TRIGGER tally_update AFTER UPDATE ON "a2a:fixture:clerk".tasks REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:clerk".tally_update();
CREATE TRIGGER tally_delete AFTER DELETE ON "a2a:fixture:desk".tasks REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:desk".tally_delete();
CREATE TRIGGER tally_insert AFTER INSERT ON "a2a:fixture:desk".tasks REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:desk".tally_insert();
CREATE TRIGGER tally_update AFTER UPDATE ON "a2a:fixture:desk".tasks REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION "a2a:fixture:desk".tally_update();
