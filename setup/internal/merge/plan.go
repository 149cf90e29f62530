package merge

import (
	"context"

	"github.com/itda-go/itda/runtime/catalog"
	"github.com/itda-go/itda/setup/health"
	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/trial"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// Installed is a site as it is before a refresh or an extension.
type Installed struct {
	install.Candidate // its YAML, Spec and Sources

	// Check is set for a refresh.
	Check *health.Report
	hash  string
}

// Load reads the installed site called name. One that was not drafted has empty sources.
func Load(h *home.Home, name string) (*Installed, error) {
	if err := h.Sites.Require(name); err != nil {
		return nil, err
	}
	from, err := install.LoadSources(h, name) // first, since it ends a write that was left half done
	if err != nil {
		return nil, err
	}
	site, err := h.Sites.Load(name)
	if err != nil {
		return nil, err
	}
	yaml, err := text.ReadFile(site.Path, spec.MaxBytes)
	if err != nil {
		return nil, err
	}
	return &Installed{Candidate: install.Candidate{YAML: yaml, Spec: site.Spec, Sources: from}, hash: site.Hash}, nil
}

// A Plan is a change to an installed definition that is not written yet.
type Plan struct {
	Site   string
	Before health.SiteVerdict // of the installed definition, for a refresh
	// Lines has one for each action that is added (+), changed (~), dropped (-) or
	// kept as edited (=), and for each new origin or credential (!).
	Lines []string

	Added   []install.Kept  // the new actions
	Removed []trial.Removed // the new reads that did not work
	Notes   []string        // on what the draft left out

	// Merged is the definition to write, or nil if nothing would change.
	Merged *install.Candidate
	hash   string // of the installed one
}

// Unchanged returns the plan that leaves old as it is.
func (old *Installed) Unchanged() *Plan {
	plan := &Plan{Site: old.Spec.Site.Name, hash: old.hash}
	if old.Check != nil {
		plan.Before = old.Check.Sites[0]
	}
	return plan
}

// Changed reports whether there is anything to write.
func (p *Plan) Changed() bool { return p.Merged != nil }

// Binding is equal for plans that write the same text over the same definition.
func (p *Plan) Binding() string {
	if !p.Changed() {
		return p.hash
	}
	return p.hash + string(p.Merged.YAML)
}

// Apply writes a plan, and keeps the definition before it as spec.yaml.bak.
func Apply(ctx context.Context, h *home.Home, plan *Plan) error {
	site, err := h.Sites.Load(plan.Site)
	if err != nil {
		return err
	}
	if site.Hash != plan.hash {
		return types.Errorf(types.Conflict, "the definition of %s was edited meanwhile", plan.Site).Fix("try again")
	}
	c := plan.Merged
	if c == nil {
		return nil
	}
	files := c.SourceFiles(h.Clock.Now())
	files[catalog.FileName] = c.YAML
	return install.Replace(ctx, h, c.Spec, files, c.Pages)
}
