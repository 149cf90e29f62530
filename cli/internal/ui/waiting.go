package ui

import (
	"context"
	"net/http"
	"slices"
	"strconv"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/types"
)

// waiting is all that the first page shows.
type waiting struct {
	Reviews []review   // oldest first, so that a new one moves none
	Tasks   []taskView // those under way
	NoSites bool

	Requests, AnsweredRequests []siteRequest
}

// Count returns how many things need the person.
func (w waiting) Count() int {
	count := len(w.Requests)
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

func (s *Server) waiting(ctx context.Context) (waiting, error) {
	approvals, err := s.history.follow(ctx, s.Manager.Runtime())
	if err != nil {
		return waiting{}, err
	}
	w := waiting{Tasks: s.tasks.underWay(), NoSites: len(s.Manager.Sites().Names()) == 0}
	for _, a := range approvals {
		w.Reviews = append(w.Reviews, review{&a})
	}
	w.Requests, w.AnsweredRequests, err = s.siteRequests(ctx)
	return w, err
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
