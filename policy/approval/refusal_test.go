package approval_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/types"
)

func TestTheSitesReasonIsSealedAndGoesWithTheReview(t *testing.T) {
	const reason = "The berth is taken"
	d := newDesk(t)
	id := d.ask(binding).ID
	shown := func() string {
		a, err := d.Get(t.Context(), id)
		d.expect(err, types.OK)
		return a.SiteMessage
	}

	d.expect(d.NoteRefusal(t.Context(), id, reason), types.OK)
	if got := shown(); got != reason {
		t.Errorf("the reason is %q, want %q", got, reason)
	}
	files, _ := filepath.Glob(filepath.Join(d.db.Home(), "itda.db*"))
	for _, file := range files {
		if content, _ := os.ReadFile(file); bytes.Contains(content, []byte(reason)) {
			t.Errorf("%s has the reason in the clear", file)
		}
	}

	d.clock.Advance(approval.Lifetime + time.Second)
	d.expect(d.NoteRefusal(t.Context(), id, reason), types.OK)
	keys, _ := filepath.Glob(filepath.Join(d.db.Home(), "reviews", "*"))
	if got := shown(); got != "" || len(keys) > 0 {
		t.Errorf("after the approval's time, the reason is %q and the keys are %q", got, keys)
	}
}
