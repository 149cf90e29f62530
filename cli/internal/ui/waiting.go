package ui

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/types"
)

// waiting is all that the first page shows.
type waiting struct {
	Reviews []review   // oldest first, so that a new one moves none
	Tasks   []taskView // those under way
	NoSites bool
}

// Count returns how many things need the person.
func (w waiting) Count() int {
	count := 0
	for _, r := range w.Reviews {
		if r.IsPending() {
			count++
		}
	}
	for _, t := range w.Tasks {
		if t.Question != nil {
			count++
		}
	}
	return count
}

func (s *Server) waiting(ctx context.Context) (waiting, error) {
	approvals, err := s.history.follow(ctx, s.Manager.Runtime())
	if err != nil {
		return waiting{}, err
	}
	w := waiting{Tasks: s.tasks.underWay(), NoSites: len(s.Manager.Sites().Names()) == 0}
	for _, a := range approvals {
		w.Reviews = append(w.Reviews, review{&a})
	}
	return w, nil
}

func (s *Server) waitingPage(r *http.Request) (page, error) {
	w, err := s.waiting(r.Context())
	return page{"waiting", inWaiting, inWaiting, w}, err
}

func (s *Server) answerApproval(r *http.Request) error {
	answer := approval.Answer{Yes: typed(r, "answer") == "yes", Reason: typed(r, "reason"), Shown: typed(r, "shown")}
	if answer.Yes && answer.Shown == "" {
		return types.Errorf(types.BadRequest, "a yes must say which review it is for").Fix("load the page again")
	}
	a, err := s.Manager.Runtime().Approval(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	for _, item := range a.Items {
		if answer.Yes && !slices.Contains(r.PostForm["item"], strconv.Itoa(item.Number)) {
			answer.LeaveOut = append(answer.LeaveOut, item.Number)
		}
	}
	_, err = s.Manager.Runtime().Answer(r.Context(), a.ID, answer)
	return err
}

// maxGone is how many approvals the page keeps after the runtime has stopped listing them.
const maxGone = 10

// A history holds the approvals that the page has shown. One that lapses leaves the
// runtime's list at once, and the person should still see what became of it.
type history struct {
	mu    sync.Mutex
	shown []approval.Approval
}

type approvalSource interface {
	Approvals(context.Context) ([]approval.Approval, error)
	Approval(context.Context, string) (*approval.Approval, error)
}

// follow brings the history up to date, and returns it.
func (h *history) follow(ctx context.Context, from approvalSource) ([]approval.Approval, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	current, err := from.Approvals(ctx)
	if err != nil {
		return nil, err
	}
	var gone []approval.Approval
	for _, a := range h.shown {
		if slices.ContainsFunc(current, func(c approval.Approval) bool { return c.ID == a.ID }) {
			continue
		}
		if a.Status.IsOpen() {
			last, err := from.Approval(ctx, a.ID)
			if code := types.CodeOf(err); code == types.NotFound || code == types.ApprovalExpired {
				continue // so long ago that it is forgotten
			} else if err != nil {
				return nil, err
			}
			a = lapsed(a, last)
		}
		gone = append(gone, a)
	}
	h.shown = append(gone[max(len(gone)-maxGone, 0):], current...)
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

// Open returns the reviews that are not settled yet.
func (w waiting) Open() []review {
	return slices.DeleteFunc(slices.Clone(w.Reviews), func(r review) bool { return !r.IsAsked() })
}

// Answered returns the others, newest first.
func (w waiting) Answered() []review {
	answered := slices.DeleteFunc(slices.Clone(w.Reviews), review.IsAsked)
	slices.Reverse(answered)
	return answered
}
