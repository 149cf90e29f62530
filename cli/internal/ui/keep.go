package ui

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types/text"
)

func (s *Server) addSite(r *http.Request) (string, error) {
	options := setup.Options{URL: typed(r, "address"), Name: typed(r, "name")}
	options.User, options.Force = typed(r, "user"), r.PostForm.Has("replace")
	retyped := url.Values{"name": {options.Name}, "user": {options.User}}
	if mayHoldSecret := strings.ContainsAny(options.URL, "@?#;"); !mayHoldSecret {
		retyped.Set("address", options.URL)
	}
	again := s.at("sites") + "?" + retyped.Encode() + "#add"
	return s.pageOf(s.begin("Add a site", "", func(ctx context.Context, t *task) (result, error) {
		options.Read = t.secretReader("")
		outcome, err := s.Manager.Setup(ctx, options, t)
		if err != nil {
			return result{Again: again}, err
		}
		message := fmt.Sprintf("Saved %s, with %s.", outcome.Site, text.Count(len(outcome.Actions), "action"))
		return result{Message: message, Site: outcome.Site}, nil
	})), nil
}

func (s *Server) check(r *http.Request) (string, error) {
	site, account := r.PathValue("site"), typed(r, "account")
	return s.pageOf(s.begin("Check "+site, site, func(ctx context.Context, t *task) (result, error) {
		t.Step(1, 1, "Running each read that needs no input")
		report, err := s.Manager.Health().Check(ctx, site, account, t.checked)
		return result{Message: "Checked " + site + ".", Report: report}, err
	})), nil
}

func (s *Server) refresh(r *http.Request) (string, error) {
	site := r.PathValue("site")
	return s.pageOf(s.begin("Refresh "+site, site, func(ctx context.Context, t *task) (result, error) {
		plan, err := s.Manager.PlanRefresh(ctx, site, person.Consent{}, t)
		if err != nil || !plan.Changed() {
			return result{Message: "Nothing would change."}, err
		}
		t.Step(1, 1, "What would change")
		for _, line := range plan.Lines {
			t.Tell(line)
		}
		if err := person.Proceed(ctx, t, false, "Write these changes to "+site+"?", false); err != nil {
			return result{}, err
		}
		t.Step(1, 1, "Checking the new definition")
		report, err := s.Manager.ApplyRefresh(ctx, plan, t.checked)
		return result{Message: "Updated " + site + "; the definition before it is spec.yaml.bak.", Report: report}, err
	})), nil
}

func (s *Server) extend(r *http.Request) (string, error) {
	extension := setup.Extension{Site: r.PathValue("site"), Sources: []string{typed(r, "address")}}
	site := extension.Site
	return s.pageOf(s.begin("Add actions to "+site, site, func(ctx context.Context, t *task) (result, error) {
		extension.Read = t.secretReader("")
		extended, err := s.Manager.Extend(ctx, extension, t)
		if err != nil {
			return result{}, err
		}
		return result{Message: fmt.Sprintf("Added %s to %s.", text.Count(len(extended.Added), "action"), site)}, nil
	})), nil
}

func (s *Server) resume(r *http.Request) (string, error) {
	site := r.PathValue("site")
	return s.pageOf(s.begin("Resume "+site, site, func(ctx context.Context, _ *task) (result, error) {
		return result{Message: "Resumed " + site + "."}, s.Manager.Resume(ctx, site, "")
	})), nil
}

func (s *Server) remove(r *http.Request) (string, error) {
	site := r.PathValue("site")
	return s.pageOf(s.begin("Remove "+site, site, func(ctx context.Context, t *task) (result, error) {
		return result{Message: "Removed " + site + "."}, s.Manager.Remove(ctx, site, person.Consent{}, t)
	})), nil
}

func (s *Server) allowHost(r *http.Request) (string, error) {
	grant, err := net.ParseGrant(r.PathValue("site"), typed(r, "host"))
	if err != nil {
		return "", err
	}
	return s.pageOf(s.begin("Allow a private host", grant.Site, func(ctx context.Context, t *task) (result, error) {
		return result{Message: grant.Site + " may now reach " + grant.Host + "."}, s.Manager.AllowHost(ctx, grant, t)
	})), nil
}

func (s *Server) revokeHost(r *http.Request) (string, error) {
	grant, err := net.ParseGrant(r.PathValue("site"), typed(r, "host"))
	if err != nil {
		return "", err
	}
	return s.at("sites", grant.Site), s.Manager.RevokeHost(r.Context(), grant)
}
