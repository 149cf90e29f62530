package setup

import (
	"context"
	"net/url"
	"slices"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/software"
	"github.com/itda-go/itda/setup/internal/splice"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/sites"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

func answerOf(resp *net.Response) software.Answer {
	return software.Answer{URL: resp.URL, Status: resp.Status, Header: resp.Header, Body: resp.Body}
}

// recognise tells what software the site at u runs, and confirms that with one
// request. forced, if not "", names it whatever the site says.
func (v *visit) recognise(ctx context.Context, u *url.URL, forced string) (*software.Match, software.Verdict, error) {
	shown := software.Answer{URL: u}
	if resp := v.last; resp != nil {
		if target := resp.Location(); target != nil && address.SameSite(target, u) { // a private site shows its sign-in page
			if signIn, _ := v.explorer.Open(ctx, explore.Lead{URL: target}); signIn != nil {
				resp = signIn
			}
		}
		shown = answerOf(resp)
	}
	match, found := software.Recognise(shown)
	if forced != "" {
		var err error
		if match, err = software.Force(forced, shown); err != nil {
			return nil, 0, err
		}
	} else if !found {
		return nil, 0, nil
	}
	confirm, err := address.Parse(match.ConfirmURL())
	if err != nil {
		return nil, 0, err
	}
	verdict := software.Refuted
	anonymous := net.Request{URL: confirm, Name: v.options.Name, PublicOnly: v.explorer.PublicOnly}
	if resp, _ := v.explorer.Send(ctx, explore.Lead{URL: confirm}, anonymous); resp != nil {
		verdict = match.Judge(answerOf(resp))
	}
	switch title := sites.Title(match.Software); {
	case verdict != software.Refuted:
		person.Tell(v.person, "This looks like %s. Using its API at %s.", title, match.Base)
	case forced != "":
		person.Tell(v.person, "Using the %s API at %s as you asked, though it gave no answer like %[1]s's.", title, match.Base)
	default:
		return nil, 0, nil
	}
	return &match, verdict, nil
}

// fillTemplate returns the definition for match, with the actions of the pages
// that were opened after its own.
func (v *visit) fillTemplate(match *software.Match) (*Candidate, error) {
	yaml, err := sites.Fill(match.Software, spec.Site{Name: v.options.Name, Title: match.Title, BaseURL: match.Base})
	if err != nil {
		return nil, err
	}
	template, err := install.NewCandidate(yaml)
	if err != nil {
		return nil, err
	}
	v.sources.Template, v.sources.BaseURL = match.Software, match.Base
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
	if own := slices.IndexFunc(template.Spec.Auth, hasForm); own >= 0 && v.auth != nil { // one session serves the API and the pages
		v.auth = new(template.Spec.Auth[own])
		v.sources.Auth = v.auth.Name
	}
	if pointers := webpage.Descriptions(v.pages); len(pointers) > 0 {
		template.Notef("The site describes more of its API at %s; to draft from such a document, %s.",
			address.Bare(pointers[0].URL), remedy.Run("draft openapi").Blank("address"))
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
