package ui

import (
	"context"
	"slices"
	"sync"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
)

// maxGone is how many answers the page keeps after they have stopped being listed.
const maxGone = 10

// A history holds the approvals that the page has shown. One that lapses leaves the
// runtime's list at once, and the person should still see what became of it.
type history struct {
	mu    sync.Mutex
	shown []approval.Approval // in the order in which they came
}

// follow brings the history up to date, and returns it.
func (h *history) follow(ctx context.Context, rt *runtime.Runtime) ([]approval.Approval, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	unmatched, err := rt.Approvals(ctx)
	if err != nil {
		return nil, err
	}
	var kept []approval.Approval
	gone := 0
	for _, a := range slices.Backward(h.shown) {
		listed := slices.IndexFunc(unmatched, func(other approval.Approval) bool { return other.ID == a.ID })
		if listed >= 0 {
			kept = append(kept, unmatched[listed])
			unmatched = slices.Delete(unmatched, listed, listed+1)
			continue
		}
		if gone++; gone > maxGone {
			continue
		}
		if a.Status.IsOpen() {
			last, err := rt.Approval(ctx, a.ID)
			if code := types.CodeOf(err); code == types.NotFound || code == types.ApprovalExpired {
				continue // so long ago that it is forgotten
			} else if err != nil {
				return nil, err
			}
			a = lapsed(a, last)
		}
		kept = append(kept, a)
	}
	slices.Reverse(kept)
	h.shown = append(kept, unmatched...)
	return slices.Clone(h.shown), nil
}

// lapsed returns the review that was shown, with the status that it came to.
func lapsed(shown approval.Approval, last *approval.Approval) approval.Approval {
	shown.Status, shown.Ended = last.Status, last.Ended
	shown.Items = slices.Clone(shown.Items)
	for i := range shown.Items {
		if item := &shown.Items[i]; i < len(last.Items) {
			*item = lapsed(*item, &last.Items[i])
		} else if item.Status.IsOpen() {
			item.Status = approval.Void
		}
	}
	return shown
}
