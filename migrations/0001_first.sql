CREATE EXTENSION IF NOT EXISTS vector;

-- Accounts and providers are plain tables. They never enter the log.

CREATE TABLE users (
    id text PRIMARY KEY,
    name text NOT NULL,
    role text NOT NULL CHECK (role IN ('admin', 'user', 'child'))
);

INSERT INTO users VALUES ('admin', 'Admin', 'admin');

CREATE TABLE tokens (
    hash bytea PRIMARY KEY,
    user_id text NOT NULL REFERENCES users,
    kind text NOT NULL CHECK (kind IN ('bearer', 'sign_in')),
    expires_at timestamptz
);

CREATE TABLE idempotency_keys (
    user_id text NOT NULL REFERENCES users,
    key text NOT NULL,
    fingerprint bytea NOT NULL,
    result_id text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (user_id, key)
);

CREATE INDEX ON idempotency_keys (created_at);

CREATE TABLE providers (
    id text PRIMARY KEY,
    name text NOT NULL,
    kind text NOT NULL,
    base_url text NOT NULL,
    sealed_key bytea,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE routes (
    task text PRIMARY KEY,
    provider_id text NOT NULL REFERENCES providers ON DELETE CASCADE,
    model text NOT NULL,
    context_tokens integer NOT NULL,
    reply_tokens integer NOT NULL,
    samplers jsonb NOT NULL
);

-- The library lives outside stories. A story points at revisions, which never change.

CREATE TABLE library (
    id text PRIMARY KEY,
    owner_id text NOT NULL REFERENCES users,
    kind text NOT NULL CHECK (kind IN ('character', 'persona')),
    revision integer NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX ON library (owner_id, kind, created_at);

CREATE TABLE library_revisions (
    id text NOT NULL REFERENCES library,
    revision integer NOT NULL,
    card jsonb NOT NULL,
    portrait bytea,
    -- The imported file, whole, with every field that `card` has no place for.
    file bytea,
    PRIMARY KEY (id, revision)
);

-- The log. Locking a story's row is what orders its events.

CREATE TABLE stories (
    id text PRIMARY KEY,
    owner_id text NOT NULL REFERENCES users,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX ON stories (owner_id);

CREATE TABLE events (
    story_id text NOT NULL REFERENCES stories,
    version integer NOT NULL CHECK (version > 0),
    type text NOT NULL,
    schema smallint NOT NULL,
    at timestamptz NOT NULL,
    actor text NOT NULL,
    correlation_id text NOT NULL,
    sources jsonb NOT NULL,
    payload jsonb NOT NULL,
    -- All of the event's free text, apart from its structure.
    text jsonb,
    PRIMARY KEY (story_id, version)
);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '% is append-only: % is not allowed', TG_TABLE_NAME, TG_OP
        USING ERRCODE = 'insufficient_privilege';
END
$$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON events
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON library_revisions
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- Projections. Each has the columns of its struct in the domain, and `rebuild` can replace them.

CREATE TABLE story_heads (
    story_id text PRIMARY KEY REFERENCES stories,
    version integer NOT NULL,
    title text NOT NULL,
    "cast" jsonb NOT NULL,
    persona jsonb NOT NULL,
    present text[] NOT NULL,
    head_id text,
    head_at timestamptz,
    length integer NOT NULL,
    session integer NOT NULL,
    session_start integer NOT NULL,
    window_start integer NOT NULL,
    last_responder_id text,
    last_turn_id text,
    open_turn_id text
);

CREATE TABLE sessions (
    story_id text NOT NULL REFERENCES stories,
    id text NOT NULL,
    number integer NOT NULL,
    anchor_id text,
    at timestamptz NOT NULL,
    PRIMARY KEY (story_id, id)
);

CREATE TABLE messages (
    story_id text NOT NULL REFERENCES stories,
    id text NOT NULL,
    version integer NOT NULL,
    parent_id text,
    depth integer NOT NULL,
    session integer NOT NULL,
    speaker_id text NOT NULL,
    witnesses text[] NOT NULL,
    at timestamptz NOT NULL,
    revision integer NOT NULL,
    finish text,
    text text NOT NULL,
    PRIMARY KEY (story_id, id)
);

CREATE INDEX ON messages (story_id, depth);
CREATE INDEX ON messages (story_id, version);

CREATE TABLE turns (
    story_id text NOT NULL REFERENCES stories,
    id text NOT NULL,
    message_id text NOT NULL,
    speaker_id text NOT NULL,
    state text NOT NULL,
    reply_id text,
    manifest jsonb,
    failure jsonb,
    PRIMARY KEY (story_id, id)
);

CREATE INDEX ON turns (story_id, reply_id);

CREATE TABLE memories (
    story_id text NOT NULL REFERENCES stories,
    id text NOT NULL,
    version integer NOT NULL,
    claim_key text,
    tier text NOT NULL,
    pinned boolean NOT NULL,
    text text,
    anchor_id text,
    visible_to jsonb,
    PRIMARY KEY (story_id, id)
);

CREATE INDEX ON memories (story_id, version);
CREATE INDEX ON memories (story_id) WHERE pinned;
-- A hash index, since a key may be longer than a B-tree's entry.
CREATE INDEX ON memories USING hash (claim_key);

CREATE TABLE evidence (
    story_id text NOT NULL REFERENCES stories,
    id text NOT NULL,
    version integer NOT NULL,
    memory_id text NOT NULL,
    message_id text NOT NULL,
    revision integer NOT NULL,
    stance text NOT NULL,
    mode text NOT NULL,
    quote text NOT NULL,
    wording text NOT NULL,
    PRIMARY KEY (story_id, id)
);

CREATE INDEX ON evidence (story_id, memory_id);
CREATE INDEX ON evidence (story_id, version);

-- Work in progress, and what can be made again. None of it is in a story's digest.

CREATE TABLE turn_leases (
    story_id text PRIMARY KEY REFERENCES stories,
    turn_id text NOT NULL,
    correlation_id text NOT NULL,
    expires_at timestamptz NOT NULL,
    -- It has run out once, and its holder has until `expires_at` to show that it is alive.
    doubted boolean NOT NULL DEFAULT false,
    stop_requested boolean NOT NULL DEFAULT false
);

CREATE TABLE jobs (
    story_id text NOT NULL REFERENCES stories,
    kind text NOT NULL,
    source_id text NOT NULL,
    position bigint GENERATED ALWAYS AS IDENTITY,
    correlation_id text NOT NULL,
    lease_id text,
    -- Until then the job is leased or backing off, and holds up those behind it.
    held_until timestamptz,
    attempts integer NOT NULL DEFAULT 0,
    outages integer NOT NULL DEFAULT 0,
    failed boolean NOT NULL DEFAULT false,
    error jsonb,
    PRIMARY KEY (story_id, kind, source_id)
);

CREATE UNIQUE INDEX one_lease_a_lane ON jobs (story_id, kind) WHERE lease_id IS NOT NULL;
CREATE INDEX ON jobs (story_id, kind, (lease_id IS NULL), position) WHERE NOT failed;
CREATE INDEX ON jobs (story_id, kind) WHERE held_until IS NOT NULL;

CREATE TABLE vectors (
    story_id text NOT NULL REFERENCES stories,
    model text NOT NULL,
    source_id text NOT NULL,
    chunk integer NOT NULL,
    kind text NOT NULL,
    -- One job at a time embeds for a story, so within a story this is also the order of commit.
    position bigint GENERATED ALWAYS AS IDENTITY,
    embedding halfvec NOT NULL,
    PRIMARY KEY (story_id, model, source_id, chunk)
);

ALTER TABLE vectors ALTER embedding SET STORAGE MAIN;
CREATE INDEX ON vectors (story_id, model, kind, position);

CREATE TABLE stored_requests (
    story_id text NOT NULL REFERENCES stories,
    reply_id text NOT NULL,
    position bigint GENERATED ALWAYS AS IDENTITY,
    messages jsonb NOT NULL,
    PRIMARY KEY (story_id, reply_id)
);
