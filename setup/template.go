package setup

import (
	"slices"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/software"
	"github.com/itda-go/itda/setup/internal/splice"
	"github.com/itda-go/itda/sites"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// fillTemplate returns the definition for match, with the actions of the pages
// that were opened after its own.
func (v *visit) fillTemplate(match *software.Match) (*Candidate, error) {
	yaml, err := sites.Fill(match.Template(), spec.Site{Name: v.options.Name, Title: match.Title, BaseURL: match.Base})
	if err != nil {
		return nil, err
	}
	template, err := install.NewCandidate(yaml)
	if err != nil {
		return nil, err
	}
	v.sources.Template, v.sources.BaseURL, v.sources.Cloud = match.Software, match.Base, match.Cloud
	d := &draft.Draft{Spec: template.Spec}
	if len(v.pages) > 0 {
		v.addPages(d)
	}
	c, err := v.finish(d)
	if err != nil {
		return nil, err
	}
	if yaml, err = splice.Update(yaml, c.Spec); err != nil { // which keeps the template's comments
		return nil, err
	}
	return c, c.Rewrite(splice.SetLanguage(yaml, v.options.Lang))
}

// addPages adds the actions of the opened pages to a template's.
func (v *visit) addPages(template *draft.Draft) {
	own := slices.IndexFunc(template.Spec.Auth, func(a spec.Auth) bool { return a.Login != nil })
	if own >= 0 && v.auth != nil && v.auth.SendsCookies() { // one session serves the API and the pages
		v.auth = new(template.Spec.Auth[own])
		v.sources.Auth = v.auth.Name
	}
	if pointers := webpage.Descriptions(v.pages); len(pointers) > 0 {
		template.Notef("The site describes more of its API at %s; to add it, %s.",
			address.Bare(pointers[0].URL), remedy.Extend(v.options.Name, install.Shareable(pointers[0].URL)))
	}
	d, err := webpage.Draft(v.pages, v.options)
	if err != nil { // the template is enough
		return
	}
	v.signActions(d)
	for i, op := range d.Spec.Operations {
		if template.Spec.Operation(op.Name) != nil {
			d.Spec.Operations[i].Name += "-on-page"
		}
	}
	template.Merge(d)
}
