package cli

import (
	"context"
	"slices"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/itda-go/itda/cli/internal/console"
	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

const watchInterval = 300 * time.Millisecond

func (a *app) approvalCommands() []*cli.Command {
	return []*cli.Command{{
		Name: "approvals", Category: groupOversees, Action: a.with(a.approvals),
		Usage: "list the changes that wait, or were answered just now", Description: examples("itda approvals"), Flags: []cli.Flag{jsonFlag()},
	}, {
		Name: "approve", Category: groupOversees, ArgsUsage: "[id]", Action: a.with(a.approve), ShellComplete: a.completeApprovals,
		Usage:       "review a change and answer yes or no; with no id, each that waits",
		Description: examples("itda approve", "itda approve --watch"), Flags: []cli.Flag{toggle("watch", "stay open for new ones")},
	}, {
		Name: "reject", Category: groupOversees, ArgsUsage: "<id>", Action: a.with(a.reject), ShellComplete: a.completeApprovals,
		Usage: "refuse a change, or take back an approval that is not used yet", Description: examples("itda reject <id>"),
		Flags: []cli.Flag{option("reason", "tell the agent `why`")},
	}, a.auditCommand()}
}

func (a *app) approvals(ctx context.Context, m *setup.Manager, _ *cli.Command, _ []string) error {
	list, err := m.Runtime().Approvals(ctx)
	if err != nil || a.json {
		return a.printJSON(list, err)
	}
	var rows [][]any
	for _, p := range list {
		rows = append(rows, []any{p.ID, p.Site + "." + p.Action, status(string(p.Status)), p.ExpiresAt.Local().Format(time.TimeOnly), text.Line(jsontree.Text(p.Inputs), 120)})
	}
	a.showTable("No change is waiting.", rows, "ID", "ACTION", "STATUS", "UNTIL", "INPUTS")
	return nil
}

func (a *app) approve(ctx context.Context, m *setup.Manager, c *cli.Command, args []string) error {
	if err := a.needTerminal("approving a change"); err != nil {
		return err
	}
	if args[0] != "" {
		p, err := m.Runtime().Approval(ctx, args[0])
		switch {
		case err != nil:
		case p.Status == approval.Pending:
			err = a.decide(ctx, m, p)
		case p.Status == approval.Approved:
			a.out.Linef("%s is approved already.", p.ID)
		default:
			err = p.Err()
		}
		if err != nil || !c.Bool("watch") {
			return err
		}
	}
	return a.approveEach(ctx, m, c.Bool("watch"))
}

// approveEach goes through the changes that wait, and with watch goes on waiting for more.
func (a *app) approveEach(ctx context.Context, m *setup.Manager, watch bool) error {
	for idle := false; ; {
		list, err := m.Runtime().Approvals(ctx)
		next := slices.IndexFunc(list, func(p approval.Approval) bool { return p.Status == approval.Pending })
		switch {
		case err != nil:
		case next >= 0:
			idle = false
			if err = a.decide(ctx, m, &list[next]); types.CodeOf(err).Exit() == types.ApprovalExpired.Exit() {
				a.report(types.AsError(err)) // it lapsed during the review; the others still wait
				err = nil
			}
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
	a.out.Line(console.Good.Of("Approved"), " ", p.ID, " until ", until, ". A call that waits for it, or gives it, sends it.")
	return nil
}

func (a *app) reject(ctx context.Context, m *setup.Manager, c *cli.Command, args []string) error {
	p, err := m.Runtime().Answer(ctx, args[0], approval.Answer{Reason: c.String("reason")})
	if err != nil {
		return err
	}
	a.out.Linef("Rejected %s (%s.%s).", p.ID, p.Site, p.Action)
	return nil
}
