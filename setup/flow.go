package setup

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/openapi"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/software"
	"github.com/itda-go/itda/setup/internal/trial"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/sites"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// NoTemplate, as an [Options].Template, reads the page like any other.
const NoTemplate = "none"

// defaultLang is asked for because a draft goes by labels, and some sites answer
// "any language" in another one each time.
const defaultLang = "en"

// A Window says when setup may open the browser.
type Window int

// The choices.
const (
	WhenNeeded Window = iota // watch a page that scripts draw, then offer to record
	WatchOnly
	Never
	RecordFirst
)

// Options say what to set up.
type Options struct {
	URL, Name, Lang string
	Template        string // the software to take the site for, [NoTemplate], or "" to recognise it
	Window          Window
	person.Consent
	// BaseURL, if set, is the address of the template's API.
	BaseURL string
	// Answers with a User sign in, in whatever way the site takes a password.
	Answers
	// Certificate, if set, is a PEM file with a client certificate and its key.
	Certificate string
	// ByAgent says that an agent, not the person, chose URL and Name.
	ByAgent bool
}

// Setup looks at one address, drafts a definition, tries its reads and installs
// what works. Until its last step it writes no definition or secret.
func (m *Manager) Setup(ctx context.Context, o Options, p person.Person) (*Outcome, error) {
	u, err := address.Typed(o.URL)
	if err != nil {
		return nil, err
	}
	o.Template = strings.ToLower(strings.TrimSpace(o.Template))
	if known := append(sites.TemplateNames(), NoTemplate); o.Template != "" && !slices.Contains(known, o.Template) {
		return nil, types.Errorf(types.BadRequest, "there is no template %q%s", text.Line(o.Template, 40), text.DidYouMean(o.Template, known)).
			Fix("choose one of %s", strings.Join(known, ", "))
	}
	if o.BaseURL != "" {
		base, err := address.Typed(o.BaseURL)
		if err != nil {
			return nil, err
		}
		o.BaseURL = strings.TrimRight(base.String(), "/")
	}
	if name := sites.ReadyMadeFor(u); name != "" && o.Template == "" && o.BaseURL == "" && o.Window != RecordFirst {
		return m.setUpReadyMade(ctx, name, o, p)
	}
	v, err := m.newVisit(u, draft.Options{Name: o.Name, Lang: cmp.Or(o.Lang, defaultLang)}, p)
	if err != nil {
		return nil, err
	}
	name := v.options.Name
	if err := m.CheckFree(name, o.Consent); err != nil {
		return nil, err
	}
	if refusal := m.home.Net.CheckPrivate(ctx, name, u); refusal != nil {
		if err := install.OfferGrant(ctx, m.home, name, u.String(), refusal, p); err != nil {
			return nil, err
		}
		defer func() {
			if !m.home.Sites.Has(name) { // a later site of this name must not inherit it
				_ = m.home.Net.Grants.Revoke(context.WithoutCancel(ctx), net.GrantFor(name, u))
			}
		}()
	}
	v.answers, v.framesCount = o.Answers, true
	if o.Certificate != "" {
		if err := v.showCertificate(ctx, o.Certificate, u); err != nil {
			return nil, err
		}
	}
	v.agreeAhead(o.Consent)
	p.Step(install.StepLook, install.StepSave, "Looking at "+u.Host)
	c, err := v.draftSite(ctx, u, o)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	if err := m.home.CheckUnclaimed(name, install.Origins(c.Spec)...); err != nil && o.ByAgent {
		return nil, err
	}
	c.Stopped = v.isStopped()
	return install.Adopt(ctx, m.home, c, o.Consent, p)
}

func (m *Manager) setUpReadyMade(ctx context.Context, name string, o Options, p person.Person) (*Outcome, error) {
	p.Step(install.StepLook, install.StepSave, "Choosing a definition")
	line := "This is " + sites.Title(name) + ". Using its JSON API."
	p.Tell(line)
	yaml, err := m.readyMade(ctx, name, "")
	if err != nil {
		return nil, err
	}
	c, err := install.NewCandidate(yaml)
	if err != nil {
		return nil, err
	}
	p.Step(install.StepDraft, install.StepSave, "Reading its actions")
	outcome, err := install.Adopt(ctx, m.home, c, o.Consent, p)
	if err == nil {
		outcome.Notes = append([]string{line}, outcome.Notes...)
	}
	return outcome, err
}

// draftSite drafts from the best that the site offers: the template of its
// software, else its pages, else what its scripts ask for, else a recording.
func (v *visit) draftSite(ctx context.Context, u *url.URL, o Options) (*Candidate, error) {
	if o.Window == RecordFirst {
		v.sources.Pages = []string{install.Shareable(u)}
		defer v.person.Step(install.StepDraft, install.StepSave, "Drafting actions")
		return v.record(ctx, u, "")
	}
	unread := v.openAsUser(ctx, u)
	if v.description != nil && v.auth != nil && o.Template == "" {
		v.person.Step(install.StepDraft, install.StepSave, "Drafting actions")
		return v.draftDescription(ctx, v.description)
	}
	if unread == nil && openapi.Is(v.last.Body) && (o.Template == "" || o.Template == NoTemplate) {
		v.person.Step(install.StepDraft, install.StepSave, "Drafting actions")
		return v.draftDescription(ctx, extract.New(v.last.URL, v.last.Header, v.last.Body))
	}
	isRefused := v.failedToSignIn() && types.CodeOf(unread) != types.NotFound
	if o.Template != NoTemplate && !isRefused && !v.isStopped() && (v.last != nil || o.Template != "") {
		match, verdict, err := v.recognise(ctx, u, o, unread)
		if err != nil {
			return nil, err
		}
		if match != nil {
			v.person.Step(install.StepDraft, install.StepSave, "Drafting actions")
			v.options.Lang, v.sources.Lang = o.Lang, o.Lang // a template reads no labels
			c, err := v.fillTemplate(match)
			if err == nil {
				c.Locked = verdict == software.NeedsSignIn
			}
			return c, err
		}
	}
	if unread != nil {
		return v.offerSignIn(ctx, u, o, unread)
	}
	v.person.Step(install.StepDraft, install.StepSave, "Drafting actions")
	return v.draftFromPages(ctx, u, o)
}

func (v *visit) draftFromPages(ctx context.Context, u *url.URL, o Options) (*Candidate, error) {
	v.exploreFrom(u)
	d, err := v.draftPages(ctx)
	if err != nil {
		return nil, err
	}
	first := v.pages[0]
	mayLoad := o.Window != Never && !v.isStopped() && (v.auth == nil || v.consent == trial.Given)
	if mayLoad {
		switch err := v.watch(ctx, d); {
		case types.CodeOf(err) == types.AuthRequired || ctx.Err() != nil:
			return v.offerSignIn(ctx, u, o, err)
		case err != nil:
			person.Tell(v.person, "Could not watch the page load: %s.", err)
		}
	}
	if realReads(d) > 0 || hasChange(d) || explore.HasMenu(first) { // open-page can go on from a menu
		return v.finish(d)
	}
	needed := types.Errorf(types.NeedsRecording, "%s shows itda only its title: no list, data, form or API", address.Bare(u)).
		Fix("%s and use the site; or give the address of a page with a list", remedy.Record(install.Shareable(u)).With("--install"))
	if o.Window != WhenNeeded {
		return v.finish(d)
	}
	return v.offerRecording(ctx, u, "The page shows little by itself.", needed)
}

// offerSignIn offers a recording if err is that the page needs a sign-in, and otherwise fails with it.
func (v *visit) offerSignIn(ctx context.Context, u *url.URL, o Options, err error) (*Candidate, error) {
	if types.CodeOf(err) != types.AuthRequired || o.Window != WhenNeeded || o.Yes || v.tried {
		return nil, err
	}
	return v.offerRecording(ctx, u, "The page needs a sign-in.", err)
}

// offerRecording records the person using the site if they agree, and otherwise fails with refusal.
func (v *visit) offerRecording(ctx context.Context, u *url.URL, why string, refusal error) (*Candidate, error) {
	agreed, err := person.Agrees(ctx, v.person, why+" Open a browser window and record you using the site?", true)
	if !agreed {
		return nil, cmp.Or(err, refusal)
	}
	return v.record(ctx, u, "")
}

func hasChange(d *draft.Draft) bool {
	return slices.ContainsFunc(d.Spec.Operations, func(op spec.Operation) bool { return !policy.IsRead(&op) })
}
