package setup

import (
	"bytes"
	"context"
	"net/url"
	"slices"

	"github.com/natefinch/atomic"

	"github.com/itda-go/itda/browser/window"
	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/recording"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/login"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// DraftHAR drafts from a recording that a browser's developer tools saved.
func (m *Manager) DraftHAR(ctx context.Context, file string, o draft.Options, p person.Person) (*Candidate, error) {
	entries, err := har.ReadFile(file)
	if err != nil {
		return nil, err
	}
	options := recording.Options{Options: o}
	recorded, err := recording.Draft(entries, options)
	if err != nil {
		return nil, err
	}
	base, err := address.Parse(recorded.Spec.Site.BaseURL)
	if err != nil {
		return nil, err
	}
	o.Name = recorded.Spec.Site.Name
	v, err := m.newVisit(base, o, p)
	if err != nil {
		return nil, err
	}
	v.introspect(ctx, recorded.Draft, recorded.GraphQL)
	c, err := v.finish(recorded.Draft)
	if err == nil {
		c.IsFromRecording = true
		c.KeepRecording(recorded)
	}
	return c, err
}

// Record opens a browser window at a page, and drafts from what the person does
// there. If saveAs is not "", the whole recording is also written to that file.
func (m *Manager) Record(
	ctx context.Context, typed, saveAs string, o draft.Options, p person.Person,
) (*Candidate, error) {
	u, err := address.Typed(typed)
	if err != nil {
		return nil, err
	}
	v, err := m.newVisit(u, o, p)
	if err != nil {
		return nil, err
	}
	v.sources.Pages = []string{install.Shareable(u)}
	return v.record(ctx, u, saveAs)
}

func (v *visit) record(ctx context.Context, u *url.URL, saveAs string) (*Candidate, error) {
	waiting, stop := context.WithCancel(ctx)
	entries, session, err := window.Record(ctx, v.home.Config.Browser, window.Visit{Open: u, Enter: person.Enter(waiting, v.person), Opened: func() {
		v.person.Tell("Use the site in the window that just opened, as an agent should: sign in, search, open an item, send a form.")
		v.person.Tell("Press Enter here or close the window when you are done.")
	}})
	if stop(); err != nil {
		return nil, login.WithoutWindow(err, "save a HAR file in any browser's developer tools and "+remedy.Run("draft har").Blank("file").String())
	}
	if saveAs != "" {
		if err := atomic.WriteFile(saveAs, bytes.NewReader(har.Encode(entries))); err != nil {
			person.Tell(v.person, "The recording was not saved: %v.", err) // and is still drafted
		} else {
			person.Tell(v.person, "Saved the recording as %s. It holds your cookies and tokens, so delete it when you are done.", saveAs)
		}
	}
	options := recording.Options{Options: v.options, Page: u, Storage: session.Storage}
	recorded, err := recording.Draft(entries, options)
	if err != nil {
		return nil, err
	}
	// The next sign-in should open where this one did: an app need not be at its host's root.
	base, _ := address.Parse(recorded.Spec.Site.BaseURL)
	hasSession := slices.ContainsFunc(recorded.Spec.Auth, func(a spec.Auth) bool { return a.IsSession() })
	if hasSession && address.SameSite(u, base) && len(u.Path) > 1 {
		recorded.Spec.Site.SourceURL = address.Bare(u)
	}
	secrets := v.signInAsRecorded(ctx, recorded, session)
	v.introspect(ctx, recorded.Draft, recorded.GraphQL)
	c, err := v.finish(recorded.Draft)
	if err != nil {
		return nil, err
	}
	c.Secrets, c.Recorded, c.IsFromRecording = secrets, true, true
	if saveAs != "" {
		c.KeepRecording(recorded)
	}
	return c, nil
}

// signInAsRecorded returns the secrets that a recording showed, by name, and has
// the rest of the visit use the first.
func (v *visit) signInAsRecorded(
	ctx context.Context, recorded *recording.Result, session window.Session,
) map[string]vault.Secret {
	secrets := map[string]vault.Secret{}
	v.session = secrets
	for i, a := range recorded.Spec.Auth {
		auth, value := &recorded.Spec.Auth[i], recorded.Secrets[a.Name]
		if held := login.SecretIn(session, auth); held != "" {
			value = held // it is the latest, and its cookies have their attributes
		}
		used := slices.ContainsFunc(recorded.Spec.Operations, func(op spec.Operation) bool { return op.Auth == a.Name })
		if _, known := secrets[a.Secret()]; value == "" || known || !used {
			continue
		}
		secrets[a.Secret()] = credential.Identity{Spec: recorded.Spec, Auth: auth}.NewSecret(value)
		if len(secrets) == 1 {
			_ = v.use(ctx, recorded.Spec, &a) // if it has expired, the visit goes on without
		}
	}
	return secrets
}

// realReads counts the reads of d that return more than a page's title.
func realReads(d *draft.Draft) (n int) {
	for i := range d.Spec.Operations {
		if op := &d.Spec.Operations[i]; op.Effect == types.Read && !webpage.ChecksTitleOnly(op) {
			n++
		}
	}
	return n
}
