package ui

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/setup/request"
	"github.com/itda-go/itda/types"
)

// A siteRequest is what an agent asks to do to a site, as the page words it.
type siteRequest struct{ request.Request }

// Title returns the question without what follows it.
func (r siteRequest) Title() string { return strings.TrimSuffix(r.Question, " "+r.Consequence()) }

// Consequence returns the sentences after the question, if there are any.
func (r siteRequest) Consequence() string {
	_, rest, _ := strings.Cut(r.Question, "? ")
	return rest
}

// Ending says where an answered request stands.
func (r siteRequest) Ending() ending {
	switch r.Status {
	case approval.Approved:
		return ending{quiet, "Approved", "It is done when the agent calls again."}
	case approval.Rejected:
		return ending{quiet, "Rejected", "Nothing was changed."}
	}
	return ending{good, "Passed on", "The agent has your answer."}
}

// answeredRequests are the ids of those that were answered on this page, oldest first.
type answeredRequests struct {
	mu  sync.Mutex
	ids []string
}

func (a *answeredRequests) add(id string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !slices.Contains(a.ids, id) {
		a.ids = append(a.ids[max(len(a.ids)-maxGone+1, 0):], id)
	}
}

func (a *answeredRequests) list() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.ids)
}

// siteRequests returns those that wait, and those that were answered here, newest first.
func (s *Server) siteRequests(ctx context.Context) (asked, answered []siteRequest, err error) {
	ids := s.answered.list()
	waiting, err := s.Manager.Requests().Waiting(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, r := range waiting {
		asked = append(asked, siteRequest{r})
	}
	for _, id := range slices.Backward(ids) {
		r, err := s.Manager.Requests().Get(ctx, id)
		if err == nil {
			answered = append(answered, siteRequest{*r})
		} else if types.CodeOf(err) != types.ApprovalExpired {
			return nil, nil, err
		}
	}
	return asked, answered, nil
}

// answerRequest needs no fingerprint, since a request never changes.
func (s *Server) answerRequest(r *http.Request) error {
	isYes := typed(r, "answer") == "yes"
	answered, err := s.Manager.Requests().Answer(r.Context(), r.PathValue("id"), isYes, typed(r, "reason"))
	if err == nil {
		s.answered.add(answered.ID)
	}
	return err
}
