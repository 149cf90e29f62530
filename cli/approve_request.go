package cli

import (
	"context"

	"github.com/itda-go/itda/cli/internal/console"
	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/setup/request"
)

// approveRequest reviews the agent's request about a site that has this id.
func (a *app) approveRequest(ctx context.Context, m *setup.Manager, id string) error {
	r, err := m.Requests().Get(ctx, id)
	switch {
	case err != nil:
		return err
	case r.Status == approval.Pending:
		return a.decideRequest(ctx, m, r)
	case r.Status == approval.Approved:
		a.out.Linef("%s is approved already.", r.ID)
	}
	return r.Err()
}

func (a *app) decideRequest(ctx context.Context, m *setup.Manager, r *request.Request) error {
	a.prompts().Line(console.Bold.Of("An agent asks about the site "+r.Site), console.Faint.Of(" ("+r.ID+")"))
	for _, line := range r.Lines {
		a.prompts().Line("  ", line)
	}
	yes, err := a.in.Confirm(ctx, r.Question, false)
	if err != nil {
		return err
	}
	return a.answerRequest(ctx, m, r.ID, yes, "")
}

func (a *app) answerRequest(ctx context.Context, m *setup.Manager, id string, yes bool, reason string) error {
	r, err := m.Requests().Answer(ctx, id, yes, reason)
	switch {
	case err != nil:
		return err
	case yes:
		a.out.Line(console.Good.Of("Approved"), " ", r.ID, ". It is done when the agent calls again.")
	default:
		a.out.Line(console.Bad.Of("Rejected"), " ", r.ID, ".")
	}
	return nil
}

// withRequests returns one list of all that waits. A request has a kind, and an approval an action.
func withRequests(approvals []approval.Approval, requests []request.Request) []any {
	all := []any{}
	for _, a := range approvals {
		all = append(all, a)
	}
	for _, r := range requests {
		all = append(all, r)
	}
	return all
}
