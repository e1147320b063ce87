package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// lockWait is how long a process waits for another to let go of the file.
const lockWait = 30 * time.Second

const sqliteOptions = "_pragma=busy_timeout(30000)" +
	"&_pragma=synchronous(full)" +
	"&_pragma=wal_autocheckpoint(2000)" +
	"&_pragma=journal_size_limit(33554432)"

func connectSQLite(location string) (*sql.DB, *dialect, error) {
	path, err := filepath.Abs(location)
	if err != nil {
		return nil, nil, err
	}
	if err := createPrivate(path); err != nil {
		return nil, nil, err
	}
	// A Windows path needs the leading slash too.
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: sqliteOptions}
	connector, err := sqlite.NewConnector(uri.String())
	if err != nil {
		return nil, nil, err
	}
	// As durable as fsync, and quicker. Where there is no such call, fsync stays.
	_, _ = sqlite.Fdatasync(true)
	return sql.OpenDB(connector), &dialect{
		begin:        beginSQLite,
		polledLock:   true,
		tables:       "SELECT name FROM sqlite_master WHERE type = 'table'",
		types:        strings.NewReplacer("BIGINT", "INTEGER").Replace,
		placeholders: func(query string) string { return query },
		adopt: func(ctx context.Context, db *sql.DB) error {
			// An empty file that the user made becomes private too, if it is theirs to change.
			_ = os.Chmod(path, 0o600)
			return enableWAL(ctx, db)
		},
		reclaim: "PRAGMA incremental_vacuum",
	}, nil
}

// createPrivate creates the file, if need be, for its owner alone. SQLite gives
// its journals the same mode. Only a folder that we create gets a .gitignore.
func createPrivate(path string) error {
	folder := filepath.Dir(path)
	if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, ".gitignore"), []byte("*\n"), 0o600); err != nil {
			return err
		}
	}
	// Closing a file that exists would drop the locks that this process holds on it.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

// enableWAL retries because a change of journal mode ignores the busy timeout.
func enableWAL(ctx context.Context, db *sql.DB) error {
	for deadline := time.Now().Add(lockWait); ; time.Sleep(5 * time.Millisecond) {
		_, err := db.ExecContext(ctx, "PRAGMA page_size = 8192; PRAGMA auto_vacuum = incremental; PRAGMA journal_mode = wal")
		if !busy(err) || time.Now().After(deadline) {
			return err
		}
	}
}

// beginSQLite tries for the lock every millisecond. SQLite's own waits grow to a
// tenth of a second, and would miss the pauses of a busy writer.
func beginSQLite(ctx context.Context, conn *sql.Conn) error {
	for deadline := time.Now().Add(lockWait); ; {
		_, err := conn.ExecContext(ctx, "PRAGMA busy_timeout = 1; BEGIN IMMEDIATE")
		if !busy(err) || time.Now().After(deadline) {
			return err
		}
	}
}

func busy(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && failure.Code()&0xff == sqlite3.SQLITE_BUSY
}
