package approval_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock/clocktest"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/store"
)

// No input can steer the terminal or pass for a line of the review.
func ExampleApproval_Review() {
	a := approval.Approval{
		Site: "board", Action: "post", Account: "default", Desc: "Post a notice", PreviousOutcome: types.Landed,
		Inputs:  jsontree.Object{{Key: "title", Value: jsontree.String("점심\x1b[2J\r\u202e\nGET /harmless")}},
		Request: approval.Request{Method: "POST", URL: "https://example.com/notices"},
	}
	fmt.Print(a.Review())
	// Output:
	// board.post: Post a notice
	//   warning  this same change has already landed; approving applies it again
	//   input    title = 점심\u001b[2J\r\u202e
	//            | GET /harmless
	// POST https://example.com/notices as account default
}

type desk struct {
	*approval.Store
	t     *testing.T
	db    *store.DB
	clock clocktest.Clock
}

var binding = approval.Binding{Site: "s", Action: "post", Account: "default", Inputs: "digest"}

func newDesk(t *testing.T) *desk {
	d := &desk{t: t}
	var err error
	d.db, err = store.Open(t.TempDir())
	d.expect(err, types.OK)
	t.Cleanup(func() { _ = d.db.Close() })
	d.Store, err = approval.Open(d.db, &d.clock)
	d.expect(err, types.OK)
	return d
}

func (d *desk) expect(err error, want types.Code) {
	d.t.Helper()
	if types.CodeOf(err) != want {
		d.t.Fatalf("got %s (%v), want %s", types.CodeOf(err), err, want)
	}
}

func (d *desk) ask(b approval.Binding) *approval.Approval {
	a, err := d.Request(d.t.Context(), b, approval.Approval{Inputs: jsontree.Object{{Key: "id", Value: jsontree.Number("9007199254740993")}}})
	d.expect(err, types.OK)
	return a
}

func (d *desk) grant(id string) error {
	_, err := d.Decide(d.t.Context(), id, approval.Answer{Yes: true})
	return err
}

func TestAnExpiredApprovalStaysExpiredAndLosesItsInputs(t *testing.T) {
	d := newDesk(t)
	id := d.ask(binding).ID
	if listed, _ := d.List(t.Context()); len(listed) != 1 || !strings.Contains(listed[0].Review(), "id = 9007199254740993") {
		t.Fatalf("listed %v", listed)
	}
	d.clock.Advance(approval.Lifetime + time.Second)
	d.expect(d.grant(id), types.ApprovalExpired)
	d.clock.Advance(-approval.Lifetime)
	d.expect(d.grant(id), types.ApprovalExpired)
	listed, _ := d.List(t.Context())
	if a, _ := d.Get(t.Context(), id); len(listed) != 0 || a.Inputs != nil {
		t.Errorf("listed %v, and kept the inputs %v", listed, a.Inputs)
	}
	d.expect(d.grant("nonsense"), types.NotFound)
}

func TestWithdrawTouchesOneSite(t *testing.T) {
	d, other := newDesk(t), binding
	other.Site = "other"
	mine, theirs := d.ask(binding), d.ask(other)
	d.expect(d.Withdraw(t.Context(), "s"), types.OK)
	d.expect(d.grant(mine.ID), types.ApprovalExpired)
	d.expect(d.grant(theirs.ID), types.OK)
}

func TestASpentApprovalWarnsUntilItIsSettled(t *testing.T) {
	d := newDesk(t)
	id := d.ask(binding).ID
	d.expect(d.grant(id), types.OK)
	d.expect(d.Spend(t.Context(), approval.Ref{ID: id}, binding), types.OK)
	twin := d.ask(binding).ID // asked for again, while the first is on its way
	d.expect(d.Spend(t.Context(), approval.Ref{ID: id}, binding), types.ApprovalExpired)
	for _, outcome := range []string{types.Undecided, types.Landed, ""} {
		if outcome != types.Undecided {
			d.expect(d.Settle(t.Context(), approval.Ref{ID: id}, types.OK, outcome), types.OK)
		}
		waiting, _ := d.Get(t.Context(), twin)
		if asked := d.ask(binding); asked.PreviousOutcome != outcome || waiting.PreviousOutcome != outcome {
			t.Errorf("the previous outcome is %q and %q, want %q", asked.PreviousOutcome, waiting.PreviousOutcome, outcome)
		}
	}
}
