//! Migrations, and the store that lasts for one run.

use super::Db;
use super::schema::Schema;
use crate::testing::{self, Home};

const FIRST: &str = "CREATE TABLE t (a)";
static OLD: Schema = Schema {
    file: "t.db",
    synchronous: "normal",
    loss: "",
    migrations: &[FIRST],
};
static NEW: Schema = Schema {
    migrations: &[FIRST, "ALTER TABLE t ADD b DEFAULT 2"],
    ..OLD
};
static FAULTY: Schema = Schema {
    migrations: &[FIRST, "DELETE FROM t; NOT SQL"],
    ..OLD
};

fn query(db: &mut Db, sql: &str) -> i64 {
    db.run(|db| Ok(db.query_row(sql, [], |row| row.get(0))?))
        .unwrap()
}

fn open(home: &Home, schema: &'static Schema) -> Db {
    Db::open(&testing::env(home), schema).unwrap()
}

#[test]
fn a_migration_keeps_the_rows_and_a_failed_one_changes_nothing() {
    let home = Home::new();
    let env = testing::env(&home);
    query(
        &mut open(&home, &OLD),
        "INSERT INTO t VALUES (40) RETURNING a",
    );
    assert!(Db::open(&env, &FAULTY).is_err());
    assert_eq!(query(&mut open(&home, &NEW), "SELECT a + b FROM t"), 42);
}

#[test]
fn a_store_in_memory_starts_from_the_real_one_and_leaves_it_alone() {
    let home = Home::new();
    let env = testing::env(&home);
    query(
        &mut open(&home, &OLD),
        "INSERT INTO t VALUES (1) RETURNING a",
    );
    let mut copy = Db::in_memory(&env, &OLD).unwrap();
    query(&mut copy, "INSERT INTO t VALUES (2) RETURNING a");
    assert_eq!(query(&mut copy, "SELECT sum(a) FROM t"), 3);
    assert_eq!(query(&mut open(&home, &OLD), "SELECT sum(a) FROM t"), 1);
}

#[test]
fn a_full_disk_and_a_locked_store_are_named() {
    let home = Home::new();
    let mut db = open(&home, &OLD);
    let mut failure = |sql: &str| {
        db.run(|db| Ok(db.execute_batch(sql)?))
            .unwrap_err()
            .to_string()
    };
    let too_much = "PRAGMA max_page_count = 3; INSERT INTO t VALUES (zeroblob(99999))";
    assert_eq!(failure(too_much), "the disk is full");

    let other = rusqlite::Connection::open(home.path("own/t.db")).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_eq!(
        failure("INSERT INTO t VALUES (1)"),
        "another program has locked t.db"
    );
}

#[test]
fn a_locked_store_is_waited_for_while_its_holder_writes() {
    let home = Home::new();
    let mut db = open(&home, &OLD);
    let other = rusqlite::Connection::open(home.path("own/t.db")).unwrap();
    let mut others_turns = ["INSERT INTO t VALUES (1); BEGIN IMMEDIATE", "COMMIT"].into_iter();
    let inserted = db.run(|db| {
        other.execute_batch(others_turns.next().unwrap())?;
        Ok(db.execute("INSERT INTO t VALUES (2)", [])?)
    });
    assert_eq!(inserted.unwrap(), 1);
}
