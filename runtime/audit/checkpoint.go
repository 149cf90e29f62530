package audit

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/signing"
	"github.com/itda-go/itda/types/text"
)

// MaxCheckpoint is the size of the largest file that could be a checkpoint.
const MaxCheckpoint = 16 << 10

const checkpointFormat = "audit checkpoint of itda\nrecords %d\nhash %s\nat %s\nkey %s\n"

// Checkpoint verifies the log, and returns a signed note of how it ends. Kept
// elsewhere, it shows even a rewrite of the log together with itda.db.
func (l *Log) Checkpoint(ctx context.Context) ([]byte, error) {
	last, err := l.verify(ctx, origin)
	if err != nil {
		return nil, err
	}
	// The key follows from the data directory's own, so there is no other to keep.
	key, err := signing.NewKey(strings.NewReader(l.db.Digest("checkpoint key")), "itda")
	if err != nil {
		return nil, err
	}
	now := l.clock.Now().UTC().Format(time.RFC3339)
	return key.Sign(fmt.Sprintf(checkpointFormat, last.seq, last.hash, now, key.Public)), nil
}

// VerifyAgainst is [Log.Verify], and also requires that the log still holds all
// that it did at a checkpoint. It returns how many records the checkpoint covers.
func (l *Log) VerifyAgainst(ctx context.Context, checkpoint []byte) (records, covered int64, err error) {
	kept, err := openCheckpoint(checkpoint)
	if err != nil {
		return 0, 0, err
	}
	last, err := l.verify(ctx, kept)
	return last.seq, kept.seq, err
}

func openCheckpoint(file []byte) (link, error) {
	// Mail and editors change line ends and indents.
	var note string
	for line := range strings.Lines(strings.TrimSpace(string(text.FromFile(file)))) {
		note += strings.TrimSpace(line) + "\n"
	}
	var kept link
	var hash, at string
	var signer signing.PublicKey
	_, err := fmt.Sscanf(note, checkpointFormat, &kept.seq, &hash, &at, &signer)
	if _, holds := signer.Open([]byte(note)); err != nil || !holds {
		return kept, types.Errorf(types.DataInvalid, "that is not a checkpoint, or it was changed after it was signed").
			Fix("give a whole copy of one; to print a new one, %s", remedy.Run("audit").With("--checkpoint"))
	}
	copy(kept.hash[:], hash)
	return kept, nil
}
