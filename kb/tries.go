package kb

import (
	"context"
	"database/sql"
	"math"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
)

const (
	keptTries   = 200
	recentTries = 7
)

// Record keeps how a try ended, and the shape of a good answer, in one write.
// A call that never reached the site and a check of the prepare stage are kept
// apart: they count toward no rate or gap, and push out no try that does.
func (b *Base) Record(_ context.Context, t types.Try) {
	if !b.backlog.add(t) {
		b.record(t)
	}
}

func (b *Base) record(tries ...types.Try) {
	shapes := make([]jsontree.Value, len(tries))
	for i, t := range tries {
		if counts(t) && t.Code == types.OK && t.Data != nil {
			shapes[i] = shape.Of(t.Data)
		}
	}
	// A call must not fail for want of its statistics.
	_ = b.db.Tx(context.Background(), func(tx *sql.Tx) error {
		for i, t := range tries {
			if err := keepTry(tx, t, shapes[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

func counts(t types.Try) bool { return t.Attempted && t.Stage != types.StagePrepare }

// keepTry stores t, and the shape seen in its answer unless that is nil.
func keepTry(tx *sql.Tx, t types.Try, seen jsontree.Value) error {
	_, err := tx.Exec(`INSERT INTO kb_tries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)`,
		t.Site, t.Action, counts(t), t.Stage, t.Code, t.HTTPStatus, t.At.UnixMilli(), t.Duration.Milliseconds())
	if err != nil {
		return err
	}
	_, err = tx.Exec(`DELETE FROM kb_tries WHERE id IN (SELECT id FROM kb_tries
		WHERE site = ? AND action = ? AND counts = ? ORDER BY id DESC LIMIT -1 OFFSET ?)`,
		t.Site, t.Action, counts(t), keptTries)
	if err != nil || seen == nil {
		return err
	}
	return keepShape(tx, t.Site, t.Action, seen)
}

// keepShape stores a shape, unless it is that of an empty list and an earlier
// answer showed what the list holds.
func keepShape(tx *sql.Tx, site, action string, seen jsontree.Value) error {
	if records, _, isList := shape.Records(seen); isList && len(records) == 0 {
		_, err := tx.Exec(`INSERT OR IGNORE INTO kb_facts VALUES (?, ?, ?, ?)`,
			site, shapeFact, action, string(jsontree.Encode(seen)))
		return err
	}
	return setFact(tx, site, shapeFact, action, seen)
}

// A history is the verdicts of an action's tries, newest first.
type history []types.Code

func (b *Base) histories(ctx context.Context, site string) (map[string]history, error) {
	b.catchUp()
	tries, err := query(ctx, b.db, func(t *types.Try) []any { return []any{&t.Action, &t.Code} },
		`SELECT action, code FROM kb_tries WHERE site = ? AND counts ORDER BY id DESC`, site)
	all := map[string]history{}
	for _, t := range tries {
		all[t.Action] = append(all[t.Action], t.Code)
	}
	return all, err
}

func (h history) recent() history { return h[:min(len(h), recentTries)] }

func (h history) failures() (n int) {
	for _, code := range h {
		if code != types.OK {
			n++
		}
	}
	return n
}

func (h history) failing() bool { return len(h) > 0 && h.recent().failures() == len(h.recent()) }

func (h history) flapping() bool { return h.recent().failures() >= 2 && !h.failing() }

func (h history) passRate() *float64 {
	if len(h) == 0 {
		return nil
	}
	return new(math.Round(1000*float64(len(h)-h.failures())/float64(len(h))) / 1000)
}

// Health is how a site's actions have fared.
type Health struct {
	Verified int      `json:"verified"`  // how many actions are
	PassRate *float64 `json:"pass_rate"` // from 0 to 1; nil with no tries
	Unstable []string `json:"unstable"`  // the reads that fail now and then

	Actions map[string]ActionHealth `json:"-"`
}

// ActionHealth is how one action has fared.
type ActionHealth struct {
	Verified bool     `json:"verified"`  // its last try answered
	PassRate *float64 `json:"pass_rate"` // from 0 to 1; nil with no tries
}

// Health sums up the tries of def's actions.
func (b *Base) Health(ctx context.Context, def *spec.Spec) (Health, error) {
	histories, err := b.histories(ctx, def.Site.Name)
	health := Health{Unstable: []string{}, Actions: map[string]ActionHealth{}}
	var all history
	for i := range def.Operations {
		op := &def.Operations[i]
		h := histories[op.Name]
		all = append(all, h...)
		verified := len(h) > 0 && h[0] == types.OK
		health.Actions[op.Name] = ActionHealth{verified, h.passRate()}
		if verified {
			health.Verified++
		}
		if h.flapping() && b.reads(op) {
			health.Unstable = append(health.Unstable, op.Name)
		}
	}
	health.PassRate = all.passRate()
	return health, err
}
