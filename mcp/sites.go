package mcp

import (
	"context"
	"strings"
	"time"

	"github.com/itda-go/itda/kb"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/setup/health"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

// siteTools are always listed, so that an agent needs no terminal.
func (s *server) siteTools() []*tool {
	site := spec.Input{Name: "site", Required: true}
	anySite := spec.Input{Name: "site", Desc: "All sites if left out"}
	return []*tool{
		setupTool(),
		prepareTool(),
		fixedTool("itda_sites", "List the installed sites and how they fare. With site: its actions and gaps too. Sends nothing.", looksUp,
			[]spec.Input{anySite}, (*call).sites),
		fixedTool("itda_login", s.loginDesc(), mayReplace,
			[]spec.Input{site, accountInput, {Name: "page", Desc: "The site's sign-in page, if not its home page"}},
			(*call).login),
		fixedTool("itda_check", "Run a site's reads that need no input, and say whether it is ok, signed_out, site_changed, blocked or unreachable. Use it before retrying what used to work.", readsSite,
			[]spec.Input{anySite, accountInput}, (*call).check),
		manageTool(),
		fixedTool("itda_shape", "Show the keys and types of an action's last answer, or the selectors of a drafted page. Gives no values and sends nothing.", looksUp,
			[]spec.Input{site, {Name: "action"}, {Name: "page", Desc: "An address or path, in place of action"}},
			(*call).shape),
	}
}

type siteSummary struct {
	Site    string       `json:"site"`
	Error   *types.Error `json:"error,omitempty"` // why its definition does not load
	Title   string       `json:"title,omitempty"`
	BaseURL string       `json:"base_url,omitempty"`
	Reads   int          `json:"reads"`
	Changes int          `json:"changes"`
	*kb.Health
	LastCheck      *health.LastCheck `json:"last_check"`
	SessionExpires time.Time         `json:"session_expires,omitzero"`
}

type actionEntry struct {
	Name   string       `json:"name"`
	Tool   string       `json:"tool,omitempty"`
	Effect types.Effect `json:"effect"`
	Desc   string       `json:"desc"`
	kb.ActionHealth
}

func (c *call) sites(ctx context.Context, args struct{ Site string }) (any, error) {
	name, err := c.confine(args.Site)
	if err != nil {
		return nil, err
	}
	list, err := c.Health().List(ctx, name)
	if err != nil {
		return nil, err
	}
	result := struct {
		Sites   []siteSummary `json:"sites"`
		Actions []actionEntry `json:"actions,omitzero"`
		Gaps    []kb.Gap      `json:"gaps,omitzero"`
	}{Sites: []siteSummary{}}
	for _, site := range list {
		result.Sites = append(result.Sites, summarize(site))
	}
	if name == "" {
		return result, nil
	}
	if standing := list[0].Standing; standing != nil {
		for _, a := range standing.Actions {
			result.Actions = append(result.Actions, actionEntry{a.Name, c.toolOf(name, a.Name), a.Effect, a.Desc, a.ActionHealth})
		}
	}
	gaps, err := c.fsck(ctx, name)
	if err != nil {
		return nil, err
	}
	result.Gaps = gaps.Sites[0].Gaps
	return result, nil
}

func summarize(site health.Site) siteSummary {
	s := siteSummary{Site: site.Site, Error: site.Error}
	if site.Standing == nil {
		return s
	}
	s.Title, s.BaseURL, s.Health, s.LastCheck, s.SessionExpires = site.Title, site.BaseURL, &site.Health, site.LastCheck, site.SessionExpires
	for _, a := range site.Actions {
		if a.Effect == types.Read {
			s.Reads++
		} else {
			s.Changes++
		}
	}
	return s
}

func (c *call) login(ctx context.Context, args struct{ Site, Account, Page string }) (any, error) {
	site, err := c.confine(args.Site)
	if err != nil {
		return nil, err
	}
	signIn := func(ctx context.Context, j *job) (*setup.SignedIn, error) {
		return c.signIn(ctx, setup.SignIn{Site: site, Account: args.Account, URL: args.Page}, j)
	}
	return runJob(ctx, c, &job{outlivesCancel: true}, signIn, nil)
}

func (c *call) check(ctx context.Context, args struct{ Site, Account string }) (any, error) {
	site, err := c.confine(args.Site)
	if err != nil {
		return nil, err
	}
	check := func(ctx context.Context, j *job) (*health.Report, error) {
		report, err := c.Health().Check(ctx, site, args.Account, j.noteCheck)
		if err != nil {
			return nil, err
		}
		for i, verdict := range report.Sites {
			report.Sites[i].Hint = forAgent(verdict.Hint, verdict.Steps)
		}
		return report, nil
	}
	return runJob(ctx, c, &job{}, check, nil)
}

func (c *call) shape(ctx context.Context, args struct{ Site, Action, Page string }) (any, error) {
	site, err := c.confine(args.Site)
	if err == nil {
		err = c.Sites().Require(site)
	}
	if err != nil {
		return nil, err
	}
	result := struct {
		Kind  string `json:"kind"`
		Shape any    `json:"shape"`
	}{}
	switch {
	case (args.Action == "") == (args.Page == ""):
		return nil, types.Errorf(types.BadRequest, "a shape is that of an action or of a page").
			Fix("give exactly one of action and page")
	case args.Page != "":
		result.Kind = "page"
		result.Shape, err = c.Health().PageShape(ctx, site, args.Page)
	default:
		result.Kind = "action"
		result.Shape, err = c.Health().ActionShape(ctx, site, strings.TrimPrefix(args.Action, site+"."))
	}
	return result, err
}
