package mcp

import (
	"cmp"
	"context"
	"slices"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/runtime/audit"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/setup/health"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/setup/request"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

const defaultLast, maxLast = 20, 200

type manageArgs struct {
	Action, Site, Account string
	Last                  int
}

func manageTool() *tool {
	return fixedTool("itda_manage",
		"Look after a site. refresh drafts it again, remove deletes it, resume ends its pause: the person confirms each of those. "+
			"approvals lists what waits for them, audit the newest calls, fsck the gaps. It cannot approve.", mayReplace,
		[]spec.Input{
			{
				Name:     "action",
				Required: true,
				Enum:     jsontree.Strings([]string{"refresh", "remove", "resume", "approvals", "audit", "fsck"}),
			},
			{Name: "site", Desc: "Needed to refresh, remove or resume"},
			{Name: "account", Desc: "resume: only this account"},
			{Name: "last", Type: spec.Int, Desc: "audit: how many records; 20 if left out, 200 at most"},
		}, (*call).manage)
}

func (c *call) manage(ctx context.Context, args manageArgs) (outcome any, err error) {
	if args.Site, err = c.confine(args.Site); err != nil {
		return nil, err
	}
	switch args.Action {
	case "approvals":
		return c.approvals(ctx, args.Site)
	case "audit":
		return c.audit(ctx, args.Site, cmp.Or(min(max(args.Last, 0), maxLast), defaultLast))
	case "fsck":
		return c.fsck(ctx, args.Site)
	}
	if args.Site == "" {
		return nil, types.Errorf(types.BadRequest, "%s needs a site", args.Action).Fix("give site; itda_sites lists them")
	}
	switch args.Action {
	case "refresh":
		return c.refresh(ctx, args.Site)
	case "remove":
		return c.remove(ctx, args.Site)
	default:
		return c.resumeSite(ctx, args.Site, args.Account)
	}
}

func (c *call) fsck(ctx context.Context, site string) (*health.GapReport, error) {
	report, err := c.Health().Fsck(ctx, site)
	if err != nil {
		return nil, err
	}
	for _, site := range report.Sites {
		c.nameTools(site.Gaps)
	}
	return report, nil
}

// done is the result of an action that has nothing more to say.
type done struct {
	Action string `json:"action"`
	Site   string `json:"site"`
}

type refreshed struct {
	done
	Changed bool           `json:"changed"`
	Changes []string       `json:"changes"`
	Verdict health.Verdict `json:"verdict"`
	Hint    string         `json:"hint"`
}

func refreshedBy(plan *setup.Plan, v health.SiteVerdict) refreshed {
	lines := append([]string{}, plan.Lines...)
	return refreshed{done{"refresh", plan.Site}, plan.Changed(), lines, v.Verdict, forAgent(v.Hint, v.Steps)}
}

func (c *call) refresh(ctx context.Context, site string) (any, error) {
	plan := func(ctx context.Context, j *job) (*setup.Plan, error) {
		return c.PlanRefresh(ctx, site, person.Consent{}, j)
	}
	return runJob(ctx, c, &job{}, plan, confirmRefresh)
}

func confirmRefresh(ctx context.Context, c *call, plan *setup.Plan) (any, error) {
	if !plan.Changed() {
		return refreshedBy(plan, plan.Before), nil
	}
	apply := func(ctx context.Context, j *job) (any, error) {
		after, err := c.ApplyRefresh(ctx, plan, j.noteCheck)
		if err != nil {
			return nil, err
		}
		return refreshedBy(plan, after.Sites[0]), nil
	}
	review := request.Review{
		Kind: request.Refresh, Site: plan.Site, Lines: plan.Lines,
		Question: "Write this new definition of " + plan.Site + "?",
	}
	return c.confirm(ctx, question{review, plan.Binding(), asJob(apply)})
}

func (c *call) remove(ctx context.Context, site string) (any, error) {
	if err := c.Health().RequireKnown(ctx, site); err != nil {
		return nil, err
	}
	review := request.Review{
		Kind:     request.Remove,
		Site:     site,
		Question: "Remove " + site + "? This deletes its definition and its stored sign-ins. Downloads and the audit log stay.",
	}
	return c.confirm(ctx, question{Review: review, do: func(ctx context.Context, c *call) (any, error) {
		defer c.relist()
		return done{"remove", site}, c.Remove(ctx, site, person.Consent{Yes: true}, c.progress)
	}})
}

func (c *call) resumeSite(ctx context.Context, site, account string) (any, error) {
	subject := site
	_, err := c.Sites().Load(site)
	if err == nil && account != "" {
		subject, err = site+" for "+account, spec.CheckAccount(account)
	}
	if err != nil {
		return nil, err
	}
	review := request.Review{
		Kind:     request.Resume,
		Site:     site,
		Question: "Resume " + subject + "? itda pauses a site that has blocked it or refused a sign-in. Resume only if that is settled.",
	}
	return c.confirm(ctx, question{Review: review, do: func(ctx context.Context, c *call) (any, error) {
		return done{"resume", site}, c.Resume(ctx, site, account)
	}})
}

func (c *call) approvals(ctx context.Context, site string) (any, error) {
	open, err := c.Runtime().Approvals(ctx)
	open = slices.DeleteFunc(open, func(a approval.Approval) bool { return site != "" && a.Site != site })
	for i := range open {
		dropQuotes(&open[i])
	}
	if err != nil {
		return nil, err
	}
	requests, err := c.Requests().Waiting(ctx)
	requests = slices.DeleteFunc(requests, func(r request.Request) bool { return site != "" && r.Site != site })
	for i := range requests {
		requests[i].Lines = nil
	}
	return struct {
		Approvals []approval.Approval `json:"approvals"`
		Requests  []request.Request   `json:"requests,omitempty"`
	}{append([]approval.Approval{}, open...), requests}, err
}

// audit lists the newest first, so that a cut drops the oldest.
func (c *call) audit(ctx context.Context, site string, last int) (any, error) {
	records, err := c.Runtime().AuditLog().Last(ctx, site, last)
	if err != nil {
		return nil, err
	}
	unknown, err := c.Runtime().AuditLog().Unsettled(ctx, maxLast)
	unknown = slices.DeleteFunc(unknown, func(r audit.Record) bool { return site != "" && r.Site != site })
	slices.Reverse(records)
	return struct {
		Records        []audit.Record `json:"records"`
		UnknownOutcome []audit.Record `json:"unknown_outcome"`
	}{append([]audit.Record{}, records...), append([]audit.Record{}, unknown...)}, err
}
