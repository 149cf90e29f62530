package cli

import (
	"context"
	"slices"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/itda-go/itda/cli/internal/console"
	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/setup/request"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

const watchInterval = 300 * time.Millisecond

func (a *app) approvalCommands() []*cli.Command {
	return []*cli.Command{{
		Name:        "approvals",
		Category:    groupOversees,
		Action:      a.with(a.approvals),
		Usage:       "list the changes that wait, or were answered just now",
		Description: examples("itda approvals"),
		Flags:       []cli.Flag{jsonFlag()},
	}, {
		Name:          "approve",
		Category:      groupOversees,
		ArgsUsage:     "[id]",
		Action:        a.with(a.approve),
		ShellComplete: a.completeApprovals,
		Usage:         "review a change and answer yes or no; with no id, each that waits",
		Description:   examples("itda approve", "itda approve --watch"),
		Flags:         []cli.Flag{toggle("watch", "stay open for new ones")},
	}, {
		Name:          "reject",
		Category:      groupOversees,
		ArgsUsage:     "<id>",
		Action:        a.with(a.reject),
		ShellComplete: a.completeApprovals,
		Usage:         "refuse a change, or take back an approval that is not used yet",
		Description:   examples("itda reject <id>"),
		Flags:         []cli.Flag{option("reason", "tell the agent `why`")},
	}, a.auditCommand()}
}

func (a *app) approvals(ctx context.Context, m *setup.Manager, _ *cli.Command, _ []string) error {
	list, err := m.Runtime().Approvals(ctx)
	if err != nil {
		return err
	}
	requests, err := m.Requests().Waiting(ctx)
	if err != nil || a.json {
		return a.printJSON(withRequests(list, requests), err)
	}
	var rows [][]any
	for _, p := range list {
		rows = append(rows, []any{p.ID, p.Site + "." + p.Action, status(string(p.Status)), p.ExpiresAt.Local().Format(time.TimeOnly), text.Line(jsontree.Text(p.Inputs), 120)})
	}
	for _, r := range requests {
		until := r.ExpiresAt.Local().Format(time.TimeOnly)
		rows = append(rows, []any{r.ID, string(r.Kind) + " " + r.Site, status(string(r.Status)), until, text.Line(r.Question, 120)})
	}
	a.showTable("No change is waiting.", rows, "ID", "ACTION", "STATUS", "UNTIL", "INPUTS")
	return nil
}

func (a *app) approve(ctx context.Context, m *setup.Manager, c *cli.Command, args []string) error {
	if err := a.needTerminal("approving a change"); err != nil {
		return err
	}
	if args[0] != "" {
		approve := a.approveChange
		if request.IsID(args[0]) {
			approve = a.approveRequest
		}
		if err := approve(ctx, m, args[0]); err != nil || !c.Bool("watch") {
			return err
		}
	}
	return a.approveEach(ctx, m, c.Bool("watch"))
}

func (a *app) approveChange(ctx context.Context, m *setup.Manager, id string) error {
	p, err := m.Runtime().Approval(ctx, id)
	switch {
	case err != nil:
		return err
	case p.Status == approval.Pending:
		return a.decide(ctx, m, p)
	case p.Status == approval.Approved:
		a.out.Linef("%s is approved already.", p.ID)
	}
	return p.Err()
}

// decideNext reviews the first change or request that waits, and reports whether there was one.
func (a *app) decideNext(ctx context.Context, m *setup.Manager) (bool, error) {
	list, err := m.Runtime().Approvals(ctx)
	if err != nil {
		return false, err
	}
	if next := slices.IndexFunc(list, func(p approval.Approval) bool { return p.Status == approval.Pending }); next >= 0 {
		return true, a.decide(ctx, m, &list[next])
	}
	requests, err := m.Requests().Waiting(ctx)
	if err != nil || len(requests) == 0 {
		return false, err
	}
	return true, a.decideRequest(ctx, m, &requests[0])
}

// approveEach goes through the changes that wait, and with watch goes on waiting for more.
func (a *app) approveEach(ctx context.Context, m *setup.Manager, watch bool) error {
	for idle := false; ; {
		found, err := a.decideNext(ctx, m)
		switch {
		case found:
			idle = false
			if types.CodeOf(err).Exit() == types.ApprovalExpired.Exit() {
				a.report(types.AsError(err)) // it lapsed during the review; the others still wait
				err = nil
			}
		case err != nil:
		case !watch:
			a.prompts().Line("No change is waiting.")
			return nil
		case !idle:
			idle = true
			a.prompts().Line(console.Faint.Of("Waiting for changes to review; press Ctrl-C to stop."))
		default:
			err = clock.System{}.Sleep(ctx, watchInterval)
		}
		if watch && ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (a *app) decide(ctx context.Context, m *setup.Manager, p *approval.Approval) error {
	answer, err := a.review(ctx, p)
	if err != nil {
		return err
	}
	id := p.ID
	p, err = m.Runtime().Answer(ctx, id, answer)
	if types.CodeOf(err) == types.Conflict {
		a.prompts().Line(console.Bad.Of("This review has changed meanwhile."), " Here it is as it now stands.")
		if p, err = m.Runtime().Approval(ctx, id); err == nil {
			return a.decide(ctx, m, p)
		}
	}
	if err != nil {
		return err
	}
	if p.Status == approval.Rejected {
		a.out.Line(console.Bad.Of("Rejected"), " ", p.ID, ".")
		return nil
	}
	until := p.ExpiresAt.Local().Format(time.TimeOnly)
	a.out.Line(console.Good.Of("Approved"), " ", p.ID, " until ", until,
		". A call that waits for it, or gives it, sends it.")
	return nil
}

func (a *app) reject(ctx context.Context, m *setup.Manager, c *cli.Command, args []string) error {
	if request.IsID(args[0]) {
		return a.answerRequest(ctx, m, args[0], false, c.String("reason"))
	}
	p, err := m.Runtime().Answer(ctx, args[0], approval.Answer{Reason: c.String("reason")})
	if err != nil {
		return err
	}
	a.out.Linef("Rejected %s (%s.%s).", p.ID, p.Site, p.Action)
	return nil
}
