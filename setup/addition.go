package setup

import (
	"context"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/openapi"
	"github.com/itda-go/itda/setup/internal/draft/recording"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/trial"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// draftAddition drafts from one source, for the installed site s.
func (v *visit) draftAddition(ctx context.Context, s *spec.Spec, a install.Addition) (*Candidate, error) {
	if a.Address != nil && install.Covers(s, a.Address) {
		return v.addAddress(ctx, s, a.Address)
	}
	source := a.File
	if a.Address != nil {
		source = a.Address.String()
	}
	if isTooLargeForOpenAPI(a.File) {
		entries, err := har.ReadFile(a.File)
		if err != nil {
			return nil, asNoSource(err)
		}
		return v.addRecording(ctx, s, entries)
	}
	data, err := v.readSource(ctx, source, s.Site.Name, nil, max(har.MaxBytes, openapi.MaxBytes))
	switch {
	case err != nil:
		return nil, err
	case a.Address != nil && !openapi.Is(data):
		return nil, install.Elsewhere(s, a.Address)
	case a.Address != nil:
		return v.addDescription(ctx, s, data, a.String())
	case openapi.Is(data):
		path, _ := filepath.Abs(a.File) // it has just been read
		return v.addDescription(ctx, s, data, path)
	}
	entries, err := har.Parse(data)
	if err != nil {
		return nil, asNoSource(err)
	}
	return v.addRecording(ctx, s, entries)
}

func isTooLargeForOpenAPI(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Size() > openapi.MaxBytes
}

// asNoSource gives the remedy for a file that is neither a document nor a recording.
func asNoSource(err error) error {
	return types.AsError(err).Fix("give an OpenAPI document of up to %d MiB, a recording that a browser saved as HAR, "+
		"or the address of a page", openapi.MaxBytes>>20)
}

func (v *visit) addAddress(ctx context.Context, s *spec.Spec, u *url.URL) (*Candidate, error) {
	if err := v.useSignInOf(ctx, s, u, (*spec.Auth).IsSession); err != nil {
		return nil, err
	}
	err := v.openAsUser(ctx, u)
	if e := types.AsError(err); e != nil && e.Code == types.AuthRequired && !v.tried && e.Paused == nil {
		signIn := remedy.Extend(s.Site.Name, install.Shareable(u)).With("--user").Blank("name")
		if v.auth != nil && v.auth.IsSession() {
			signIn = remedy.Login(s.Site.Name, "")
		}
		return nil, e.Fix("sign in: %s", signIn)
	}
	if err != nil {
		return nil, err
	}
	if first := v.pages[0]; openapi.Is(first.Body()) {
		v.pages, v.sources.Pages = nil, nil
		return v.addDescription(ctx, s, first.Body(), install.Shareable(u))
	}
	v.person.Step(install.StepDraft, install.StepSave, "Drafting actions")
	return v.draftFromPages(ctx, u, Options{Window: WatchOnly})
}

// addDescription drafts a whole OpenAPI document. One that names no server, or
// another than the site's, is taken to describe the site.
func (v *visit) addDescription(ctx context.Context, s *spec.Spec, data []byte, source string) (*Candidate, error) {
	v.sources.Description = source
	d, err := openapi.Draft(data, source, v.options)
	if types.CodeOf(err) == types.BadURL || err == nil && !install.Covers(s, install.BaseOf(d.Spec)) {
		v.options.BaseURL = address.Origin(install.BaseOf(s))
		if err == nil {
			v.options.BaseURL += install.BaseOf(d.Spec).EscapedPath()
			v.notes = append(v.notes, "The document names "+d.Spec.Site.BaseURL+"; its actions go to "+v.options.BaseURL+".")
		}
		v.sources.BaseURL = v.options.BaseURL
		d, err = openapi.Draft(data, source, v.options)
	}
	if err != nil {
		return nil, err
	}
	if err := v.useSignInOf(ctx, s, install.BaseOf(d.Spec), (*spec.Auth).IsStored); err != nil {
		return nil, err
	}
	if err := v.askToTry(ctx); err != nil {
		return nil, err
	}
	v.lendSignIn(ctx, d)
	return v.finish(d)
}

func (v *visit) addRecording(ctx context.Context, s *spec.Spec, entries []har.Entry) (*Candidate, error) {
	recorded, err := recording.Draft(entries, recording.Options{Options: v.options})
	if err != nil {
		return nil, err
	}
	base := install.BaseOf(recorded.Spec)
	if !install.Covers(s, base) {
		return nil, install.Elsewhere(s, base)
	}
	if err := v.useSignInOf(ctx, s, base, (*spec.Auth).IsSession); err != nil {
		return nil, err
	}
	if err := v.askToTry(ctx); err != nil {
		return nil, err
	}
	v.signActions(recorded.Draft)
	c, err := v.finish(recorded.Draft)
	if err == nil {
		c.KeepRecording(recorded)
	}
	return c, err
}

// useSignInOf has the visit go signed in as the installed site s is at u, by an
// entry that isPreferred if there are several. With none stored, it stays as it is.
func (v *visit) useSignInOf(ctx context.Context, s *spec.Spec, u *url.URL, isPreferred func(*spec.Auth) bool) error {
	if v.answers.User != "" {
		return nil
	}
	auth, err := install.SignInAt(ctx, v.home, s, u, isPreferred)
	if auth == nil {
		return err
	}
	return v.useInstalled(ctx, s, auth)
}

// useInstalled is [visit.use] for an entry of the installed site s.
func (v *visit) useInstalled(ctx context.Context, s *spec.Spec, auth *spec.Auth) error {
	alone := *auth
	alone.Verify = "" // a new draft lacks that read
	return v.use(ctx, s, &alone)
}

// askToTry asks before reads that a file or a document names are tried signed in.
func (v *visit) askToTry(ctx context.Context) error {
	if v.auth == nil || v.consent != trial.NotAsked {
		return nil
	}
	var err error
	v.consent, err = trial.AskConsent(ctx, v.person)
	return err
}

// nearnessToCalls returns how many segments u's path shares with one that the site's application has asked for.
func (v *visit) nearnessToCalls(u *url.URL) int {
	ours, most := strings.Split(u.Path, "/"), 0
	for _, call := range v.calls {
		asked, err := address.Parse(call.Request.URL)
		if err != nil || call.Response.Status != http.StatusOK {
			continue
		}
		theirs, shared := strings.Split(asked.Path, "/"), 0
		for shared < min(len(ours), len(theirs)) && ours[shared] == theirs[shared] {
			shared++
		}
		most = max(most, shared)
	}
	return most
}

// lendSignIn has the actions of an API description sign in as the visit does. One
// that names a key of its own keeps it, unless the API takes the visit's sign-in too.
func (v *visit) lendSignIn(ctx context.Context, d *draft.Draft) {
	if v.auth == nil {
		return
	}
	v.signActions(d)
	var closed []*url.URL
	for i := range d.Spec.Operations {
		op := &d.Spec.Operations[i]
		if op.Auth == v.auth.Name || op.Params != nil || trial.WhyUntriable(op) != "" {
			continue
		}
		if u, err := address.Parse(d.Spec.BaseOf(op) + op.Path); err == nil && (explore.Lead{URL: u}).Judge().Allowed {
			closed = append(closed, u)
		}
	}
	// An API may have other parts for machines, which take only keys.
	slices.SortStableFunc(closed, func(a, b *url.URL) int { return v.nearnessToCalls(b) - v.nearnessToCalls(a) })
	var admits, isKnown bool
	if v.consent == trial.Given {
		admits, isKnown = v.explorer.Admits(ctx, closed)
	}
	// A site's key is meant for its API, and its session may well not be.
	if admits || !isKnown && !v.auth.IsSession() {
		for i := range d.Spec.Operations {
			d.Spec.Operations[i].Auth = v.auth.Name
		}
	}
	v.guardChanges(d)
}
