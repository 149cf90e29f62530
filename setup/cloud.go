package setup

import (
	"context"

	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/software"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/sites"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
)

// findGateway returns the address at which match takes an Atlassian token with
// scopes, or "" if it is not on Atlassian's Cloud.
func (v *visit) findGateway(ctx context.Context, match *software.Match) string {
	answer, ok := v.askAnonymously(ctx, match.TenantURL())
	if !ok {
		return ""
	}
	return match.Gateway(answer)
}

// settleHosting asks the site whether it is on Cloud, unless it has said so.
func (v *visit) settleHosting(ctx context.Context, match *software.Match) {
	if match.MayBeCloud() {
		match.Cloud = v.findGateway(ctx, match) != ""
	}
}

// matchAgain returns what an installed template was made for. One that is not
// known to be on Cloud is asked about, since it may be from before Cloud had
// templates of its own, and from is told what that finds.
func (v *visit) matchAgain(ctx context.Context, from *install.Sources) *software.Match {
	match := &software.Match{Software: from.Template, Base: from.BaseURL, Cloud: from.Cloud}
	if match.MayBeCloud() {
		asked := *match // its title stays as it is
		v.confirm(ctx, &asked)
		v.settleHosting(ctx, &asked)
		match.Cloud, from.Cloud = asked.Cloud, asked.Cloud
	}
	return match
}

// pointToGateway adds to a refused sign-in the usual cause on Atlassian's Cloud,
// which answers a token with scopes exactly as it does a wrong one.
func (m *Manager) pointToGateway(ctx context.Context, site string, refusal *types.Error, p person.Person) error {
	from, err := install.LoadSources(m.home, site)
	if err != nil || !sites.HasCloud(from.Template) {
		return refusal
	}
	match := &software.Match{Software: from.Template, Base: from.BaseURL}
	gateway := m.startVisit(from.Options(site), p).findGateway(ctx, match)
	if gateway == "" || gateway == from.BaseURL {
		return refusal
	}
	again := remedy.Setup(from.BaseURL).With("--name", site, "--force", "--as", from.Template, "--base-url", gateway)
	return refusal.Fix("check the email address and the token; a token with scopes works only through Atlassian's gateway, "+
		"so for one %s and sign in again", again)
}
