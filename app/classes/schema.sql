-- Format 1. Browsers and network addresses are kept only as hashes.
CREATE TABLE IF NOT EXISTS classes (
    code TEXT PRIMARY KEY,
    teacher TEXT NOT NULL,
    address TEXT NOT NULL,
    expires REAL NOT NULL,
    query TEXT NOT NULL DEFAULT '',
    recalls INTEGER NOT NULL DEFAULT 0,
    bars TEXT NOT NULL DEFAULT '' -- the question whose votes are on show
);
CREATE TABLE IF NOT EXISTS tables (
    code TEXT NOT NULL REFERENCES classes ON DELETE CASCADE,
    id TEXT NOT NULL,
    packed TEXT NOT NULL,
    PRIMARY KEY (code, id)
);
CREATE TABLE IF NOT EXISTS members (
    code TEXT NOT NULL REFERENCES classes ON DELETE CASCADE,
    browser TEXT NOT NULL,
    number INTEGER NOT NULL,
    PRIMARY KEY (code, browser)
);
CREATE TABLE IF NOT EXISTS votes (
    code TEXT NOT NULL REFERENCES classes ON DELETE CASCADE,
    question TEXT NOT NULL,
    browser TEXT NOT NULL,
    choice INTEGER NOT NULL,
    PRIMARY KEY (code, question, browser)
);
CREATE TABLE IF NOT EXISTS attendance (
    code TEXT NOT NULL REFERENCES classes ON DELETE CASCADE,
    process INTEGER NOT NULL,
    following INTEGER NOT NULL,
    present INTEGER NOT NULL,
    expires REAL NOT NULL,
    PRIMARY KEY (code, process)
);
CREATE TABLE IF NOT EXISTS guesses (
    address TEXT PRIMARY KEY,
    wrong INTEGER NOT NULL,
    expires REAL NOT NULL
);
