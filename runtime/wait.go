package runtime

import (
	"context"
	"strconv"
	"time"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

const (
	answerPoll = 200 * time.Millisecond
	// sendingTime is kept free after a wait, for a last look and the change itself.
	sendingTime = 6 * time.Second
)

func waitOption() option {
	return option{
		input:     spec.Input{Name: "wait", Type: spec.Int, Desc: "Seconds to wait for the person; sends on a yes"},
		appliesTo: func(op *spec.Operation, isRead bool) bool { return !isRead || op.AnyPage != "" },
		isFor:     "a change",
		isSet:     func(r *Request) bool { return r.Wait > 0 },
		set:       setWait,
	}
}

func setWait(r *Request, given jsontree.Value) error {
	seconds, _ := strconv.ParseFloat(jsontree.Text(given), 64) // it is a whole number, of any size
	if seconds < 0 {
		return types.Errorf(types.BadRequest, "wait cannot be negative").Fix("give a number of seconds, such as 60")
	}
	r.Wait = time.Duration(min(seconds, approval.Lifetime.Seconds())) * time.Second
	return nil
}

// awaitedApproval returns the approval that err says a person can now answer, or "".
func awaitedApproval(err error) string {
	e := types.AsError(err)
	if e == nil || e.Meta.Remaining > 0 || e.Code != types.ApprovalRequired && e.Code != types.ApprovalPending {
		return ""
	}
	return e.Approval
}

// awaitAnswer waits as long as the request allows, and reports whether id has
// stopped waiting for a person by then.
func (c *call) awaitAnswer(ctx context.Context, id string) bool {
	if c.req.Wait <= 0 || c.req.BeforeWait != nil && !c.req.BeforeWait(id) {
		return false
	}
	end := c.Clock.Now().Add(c.req.Wait)
	if latest := c.req.AnswerBy.Add(-sendingTime); !c.req.AnswerBy.IsZero() && latest.Before(end) {
		end = latest
	}
	for c.Clock.Now().Before(end) {
		isAnswered, err := c.Approvals.IsAnswered(ctx, id)
		if isAnswered || err != nil {
			return err == nil
		}
		if c.Clock.Sleep(ctx, answerPoll) != nil {
			return false
		}
	}
	return false
}
