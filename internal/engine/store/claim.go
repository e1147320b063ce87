package store

import (
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"time"
)

// ClaimKey stands for a deduplication id or an execution name, in its scope.
type ClaimKey [sha256.Size]byte

// NewClaimKey digests the parts of a key.
func NewClaimKey(parts ...string) ClaimKey {
	var text []byte
	for _, part := range parts {
		text = append(binary.AppendUvarint(text, uint64(len(part))), part...)
	}
	return sha256.Sum256(text)
}

// Claims returns the holders of those keys that are claimed.
func (r Reader) Claims(keys []ClaimKey, now time.Time) (map[ClaimKey]string, error) {
	holders := map[ClaimKey]string{}
	digests := make([]any, len(keys))
	for i := range keys {
		digests[i] = keys[i][:]
	}
	return holders, inChunks("SELECT digest, expires, holder FROM claims WHERE digest IN (@)", 1, digests, func(query string, args ...any) error {
		return r.each(func(rows *sql.Rows) error {
			var (
				digest  []byte
				expires int64
				holder  string
			)
			err := rows.Scan(&digest, &expires, &holder)
			if err == nil && expires > now.UnixMicro() {
				holders[ClaimKey(digest)] = holder
			}
			return err
		}, query, args...)
	})
}

// Claim gives each key to its holder until a time, or until the bus that the events came from is deleted.
func (tx *Tx) Claim(bus int64, holders map[ClaimKey]string, until time.Time) error {
	rows := make([]any, 0, 4*len(holders))
	for key, holder := range holders {
		rows = append(rows, key[:], bus, until.UnixMicro(), holder)
	}
	return inChunks("INSERT INTO claims VALUES @ ON CONFLICT (digest) DO UPDATE SET bus = excluded.bus, expires = excluded.expires, holder = excluded.holder", 4, rows, tx.exec)
}
