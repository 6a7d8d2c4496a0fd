-- Version 1 of a journal. A later version is a further script, which takes a file from the one before it.
-- Times are milliseconds since 1970.

CREATE TABLE journal (created INTEGER NOT NULL);
INSERT INTO journal VALUES (unixepoch() * 1000);

-- The finished jobs. They lie in the order in which they are listed, so any search is at worst one sequential scan.
CREATE TABLE job (
  submitted INTEGER NOT NULL,
  id TEXT NOT NULL,
  state TEXT NOT NULL,
  kind TEXT NOT NULL,
  miner INTEGER,
  sector INTEGER,
  request TEXT NOT NULL,
  circuit TEXT NOT NULL,
  submitter TEXT NOT NULL,
  reason TEXT NOT NULL,
  partitions_done INTEGER NOT NULL,
  partitions INTEGER NOT NULL,
  started INTEGER NOT NULL,
  ended INTEGER NOT NULL,
  gpu_millis INTEGER NOT NULL,
  PRIMARY KEY (submitted, id)
) WITHOUT ROWID;
CREATE INDEX job_id ON job (id);
CREATE INDEX job_sector ON job (sector);

-- A Job of jobs.proto with its attempts alone.
CREATE TABLE timeline (submitted INTEGER NOT NULL, id TEXT NOT NULL, attempts BLOB NOT NULL, PRIMARY KEY (submitted, id));

-- A Job of jobs.proto. One that is here at the start was cut off by the end of its process.
CREATE TABLE unfinished (id TEXT PRIMARY KEY, job BLOB NOT NULL);

-- Sums over the finished jobs. A day is counted from 1970 in UTC, and the miner is -1 if none is known.
CREATE TABLE usage (
  day INTEGER NOT NULL,
  miner INTEGER NOT NULL,
  kind TEXT NOT NULL,
  proved INTEGER NOT NULL,
  failed INTEGER NOT NULL,
  gpu_millis INTEGER NOT NULL,
  PRIMARY KEY (day, miner, kind)
) WITHOUT ROWID;

-- Sums over the 10 s from each start on.
CREATE TABLE flow (start INTEGER PRIMARY KEY, arrived INTEGER NOT NULL, ended INTEGER NOT NULL, sectors INTEGER NOT NULL);
