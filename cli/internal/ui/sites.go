package ui

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"

	"github.com/itda-go/itda/kb"
	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup/health"
	"github.com/itda-go/itda/types"
)

// A siteView is an installed site. A broken one has an Error and no Standing.
type siteView struct {
	health.Site
	Accounts []vault.Account

	// These are only on its own page.
	Grants    []net.Grant
	Gaps      []kb.Gap
	CanSignIn bool
}

// Name returns the site's name.
func (v siteView) Name() string { return v.Site.Site }

// Reads returns the actions that run at once.
func (v siteView) Reads() []health.Entry {
	return slices.DeleteFunc(slices.Clone(v.Actions), func(e health.Entry) bool { return e.Effect != types.Read })
}

// Changes returns those that need an approval.
func (v siteView) Changes() []health.Entry {
	return slices.DeleteFunc(slices.Clone(v.Actions), func(e health.Entry) bool { return e.Effect == types.Read })
}

func (s *Server) sitesPage(r *http.Request) (page, error) {
	sites, err := s.Manager.Health().List(r.Context(), "")
	if err != nil {
		return page{}, err
	}
	views := make([]siteView, len(sites))
	for i, site := range sites {
		views[i].Site = site
		if site.Error != nil {
			continue
		}
		if views[i].Accounts, err = s.Manager.Health().Accounts(r.Context(), site.Site); err != nil {
			return page{}, err
		}
	}
	return page{"sites", inSites, inSites, struct {
		Sites []siteView
		Typed url.Values // for a site that could not be added
	}{views, r.URL.Query()}}, nil
}

func (s *Server) sitePage(r *http.Request) (page, error) {
	ctx, name, monitor := r.Context(), r.PathValue("site"), s.Manager.Health()
	if err := s.Manager.Sites().Require(name); err != nil {
		return page{}, err
	}
	ways, err := s.Manager.WaysToSignIn(name)
	if err != nil { // its definition does not load, and the page can still remove it
		broken := siteView{Site: health.Site{Site: name, Error: types.AsError(err)}}
		return page{"site", name, inSites, broken}, nil
	}
	sites, listErr := monitor.List(ctx, name)
	accounts, accountsErr := monitor.Accounts(ctx, name)
	grants, grantsErr := s.Manager.Grants(ctx, name)
	gaps, gapsErr := monitor.Fsck(ctx, name)
	if err := cmp.Or(listErr, accountsErr, grantsErr, gapsErr); err != nil {
		return page{}, err
	}
	return page{"site", name, inSites, siteView{sites[0], accounts, grants, gaps.Sites[0].Gaps, ways.Any()}}, nil
}
