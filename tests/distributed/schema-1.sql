-- Version 1, as pg_dump wrote it: a run whose sub-agent waits, and one that no worker has taken.
CREATE SCHEMA surefoot;
CREATE SEQUENCE surefoot.epochs
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE surefoot.files (
    run_id text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    data bytea NOT NULL
);
CREATE TABLE surefoot.orders (
    run_id text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    queue text NOT NULL,
    body text NOT NULL,
    posted double precision NOT NULL,
    due double precision NOT NULL,
    began_at integer,
    tries integer DEFAULT 0 NOT NULL,
    error text
);
ALTER TABLE surefoot.orders ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME surefoot.orders_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE surefoot.records (
    run_id text NOT NULL COLLATE pg_catalog."C",
    seq integer NOT NULL,
    line text NOT NULL
);
CREATE TABLE surefoot.runs (
    id text NOT NULL COLLATE pg_catalog."C",
    epoch bigint DEFAULT 0 NOT NULL,
    held_until double precision,
    records integer DEFAULT 0 NOT NULL,
    parent text COLLATE pg_catalog."C",
    status text,
    updated double precision,
    question text,
    cost_usd double precision,
    tags bigint[],
    queue text,
    agent text
)
WITH (fillfactor='80');
CREATE TABLE surefoot.version (
    version integer
);
INSERT INTO surefoot.files VALUES ('ticket', '6b7fa434f92a8b80aab02d9bf1a12e49ffcae424e4013a1c4f68b67e3d2bbcd0', '\x89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c4890000000d4944415478da6364f8cf500f00038601805a347d6b0000000049454e44ae426082');
INSERT INTO surefoot.orders OVERRIDING SYSTEM VALUE VALUES ('queued', '991ce1b15da3b2e4917202a3', 1, 'surefoot', '{"question": "And this?", "message": null, "meta": {"customer": 8}, "message_id": null, "history": [], "files": [["iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==", "image/png", "lid.png"]], "history_files": []}', 1798582761.526604, 1798582781.526606, NULL, 0, NULL);
INSERT INTO surefoot.records VALUES ('ticket', 1, '{"type":"run_started","at":1798582761.425,"format":1,"run_id":"ticket","question":"It came broken. 🙁","today":"2026-12-29","instructions":"","model":"scripted","setup":"d2ecf8c3","meta":{"customer":7},"files":[{"digest":"6b7fa434f92a8b80aab02d9bf1a12e49ffcae424e4013a1c4f68b67e3d2bbcd0","media_type":"image/png","name":"lid.png"}]}');
INSERT INTO surefoot.records VALUES ('ticket', 2, '{"type":"model_replied","at":1798582761.438,"step":1,"model":"scripted","text":"","calls":[{"name":"billing","arguments":{"task":"Refund A7."},"id":"call_1","provider_id":"","recovered":false}],"stop_reason":"tool_calls","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":0,"cache_write_tokens":0},"cost_usd":0.0,"seconds":0.0001,"opaque":null,"handed_over":false}');
INSERT INTO surefoot.records VALUES ('ticket', 3, '{"type":"call_started","at":1798582761.441,"call_id":"call_1","name":"billing","arguments":{"task":"Refund A7."},"effect":"idempotent","child":"sub_32c1011d2920963f"}');
INSERT INTO surefoot.records VALUES ('sub_32c1011d2920963f', 1, '{"type":"run_started","at":1798582761.467,"format":1,"run_id":"sub_32c1011d2920963f","question":"Refund A7.","today":"2026-12-29","instructions":"","model":"scripted","setup":"b04dcae4","meta":{},"parent":{"run_id":"ticket","call_id":"call_1"},"doubts":["A7"]}');
INSERT INTO surefoot.records VALUES ('sub_32c1011d2920963f', 2, '{"type":"model_replied","at":1798582761.474,"step":1,"model":"scripted","text":"","calls":[{"name":"refund","arguments":{"order":"A7"},"id":"call_1","provider_id":"","recovered":false}],"stop_reason":"tool_calls","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":0,"cache_write_tokens":0},"cost_usd":0.0,"seconds":0.0001,"opaque":null,"handed_over":false}');
INSERT INTO surefoot.records VALUES ('sub_32c1011d2920963f', 3, '{"type":"approval_requested","at":1798582761.483,"call_id":"call_1","name":"refund","arguments":{"order":"A7"},"preview":null}');
INSERT INTO surefoot.records VALUES ('sub_32c1011d2920963f', 4, '{"type":"run_stopped","at":1798582761.491,"run_id":"sub_32c1011d2920963f","status":"waiting","reason":"Waiting for approval of refund (call_1).","answer":null,"unsupported":[],"assumed":[],"incomplete":false,"steps":1,"usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":0,"cache_write_tokens":0},"cost_usd":0.0,"seconds":0.0237}');
INSERT INTO surefoot.records VALUES ('ticket', 4, '{"type":"child_stopped","at":1798582761.499,"call_id":"call_1","child":"sub_32c1011d2920963f","status":"waiting","reason":"Waiting for approval of refund (call_1.call_1).","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":0,"cache_write_tokens":0},"cost_usd":0.0}');
INSERT INTO surefoot.records VALUES ('ticket', 5, '{"type":"run_stopped","at":1798582761.505,"run_id":"ticket","status":"waiting","reason":"billing: Waiting for approval of refund (call_1.call_1).","answer":null,"unsupported":[],"assumed":[],"incomplete":false,"steps":1,"usage":{"input_tokens":200,"output_tokens":20,"cache_read_tokens":0,"cache_write_tokens":0},"cost_usd":0.0,"seconds":0.0801}');
INSERT INTO surefoot.runs VALUES ('sub_32c1011d2920963f', 2, NULL, 4, 'ticket', 'waiting', 1798582761.492958, '"Refund A7."', 0, '{}', NULL, NULL);
INSERT INTO surefoot.runs VALUES ('ticket', 1, NULL, 5, NULL, 'waiting', 1798582761.506624, '"It came broken. \ud83d\ude41"', 0, '{-4721880445824312832}', NULL, NULL);
INSERT INTO surefoot.runs VALUES ('queued', 0, NULL, 0, NULL, 'running', 1798582761.526496, '"And this?"', 0, '{8193064679009006108}', 'surefoot', 'desk');
INSERT INTO surefoot.version VALUES (1);
SELECT pg_catalog.setval('surefoot.epochs', 2, true);
SELECT pg_catalog.setval('surefoot.orders_position_seq', 1, true);
ALTER TABLE ONLY surefoot.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (run_id, digest);
ALTER TABLE ONLY surefoot.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (run_id, key);
ALTER TABLE ONLY surefoot.records
    ADD CONSTRAINT records_pkey PRIMARY KEY (run_id, seq);
ALTER TABLE ONLY surefoot.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);
CREATE INDEX orders_queue_due_idx ON surefoot.orders USING btree (queue, due) WHERE (error IS NULL);
CREATE INDEX runs_parent_idx ON surefoot.runs USING btree (parent) WHERE (parent IS NOT NULL);
CREATE INDEX runs_status_updated_id_idx ON surefoot.runs USING btree (status, updated, id) WHERE (parent IS NULL);
CREATE INDEX runs_tags_idx ON surefoot.runs USING gin (tags);
CREATE INDEX runs_updated_id_idx ON surefoot.runs USING btree (updated, id) WHERE (parent IS NULL);
ALTER TABLE ONLY surefoot.files
    ADD CONSTRAINT files_run_id_fkey FOREIGN KEY (run_id) REFERENCES surefoot.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY surefoot.orders
    ADD CONSTRAINT orders_run_id_fkey FOREIGN KEY (run_id) REFERENCES surefoot.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY surefoot.records
    ADD CONSTRAINT records_run_id_fkey FOREIGN KEY (run_id) REFERENCES surefoot.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY surefoot.runs
    ADD CONSTRAINT runs_parent_fkey FOREIGN KEY (parent) REFERENCES surefoot.runs(id) ON DELETE CASCADE;
