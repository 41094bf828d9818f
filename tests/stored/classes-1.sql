BEGIN TRANSACTION;
CREATE TABLE attendance (
    code TEXT NOT NULL REFERENCES classes ON DELETE CASCADE,
    process INTEGER NOT NULL,
    following INTEGER NOT NULL,
    present INTEGER NOT NULL,
    expires REAL NOT NULL,
    PRIMARY KEY (code, process)
);
CREATE TABLE classes (
    code TEXT PRIMARY KEY,
    teacher TEXT NOT NULL,
    address TEXT NOT NULL,
    expires REAL NOT NULL,
    query TEXT NOT NULL DEFAULT '',
    recalls INTEGER NOT NULL DEFAULT 0,
    bars TEXT NOT NULL DEFAULT '' -- the question whose votes are on show
);
INSERT INTO "classes" VALUES('K7M2QXA','56a00800348967468249fac0711993278bf8416f0190a20d33ee6c434d5ddcdf','3cbaeb57c64020ee4df47e9274d1d0d90f3148a3c14af8190006fa680fb10ebd',87400.0,'n=7',1,'peak 1');
CREATE TABLE guesses (
    address TEXT PRIMARY KEY,
    wrong INTEGER NOT NULL,
    expires REAL NOT NULL
);
CREATE TABLE members (
    code TEXT NOT NULL REFERENCES classes ON DELETE CASCADE,
    browser TEXT NOT NULL,
    number INTEGER NOT NULL,
    PRIMARY KEY (code, browser)
);
INSERT INTO "members" VALUES('K7M2QXA','2c3ec3a5b00a3da5c423986b9f7c3d0b646358e015c55ef99d87776fa81e3017',0);
CREATE TABLE tables (
    code TEXT NOT NULL REFERENCES classes ON DELETE CASCADE,
    id TEXT NOT NULL,
    packed TEXT NOT NULL,
    PRIMARY KEY (code, id)
);
CREATE TABLE votes (
    code TEXT NOT NULL REFERENCES classes ON DELETE CASCADE,
    question TEXT NOT NULL,
    browser TEXT NOT NULL,
    choice INTEGER NOT NULL,
    PRIMARY KEY (code, question, browser)
);
INSERT INTO "votes" VALUES('K7M2QXA','peak 1','2c3ec3a5b00a3da5c423986b9f7c3d0b646358e015c55ef99d87776fa81e3017',2);
COMMIT;
PRAGMA user_version = 1;
