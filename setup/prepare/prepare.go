// Package prepare lets an agent draft a site's definition from the site's own
// docs, without showing it anything that the site holds.
//
// Get [Sessions] and give each [Call] to [Sessions.Do], beginning with [Start]. Every
// [Result] names the call to make next. itda does the reading and shows shapes;
// the agent proposes operations; itda keeps those that the evidence carries and
// tries the reads among them. No change is ever sent.
package prepare

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const maxSessions = 8

// Sessions are the preparations under way, in memory. They are safe for concurrent use.
type Sessions struct {
	home     *home.Home
	mu       sync.Mutex
	sessions []*session // the last used last
}

// New is for package setup; other programs call setup.Manager.Preparations.
func New(h *home.Home) *Sessions { return &Sessions{home: h} }

// Do makes one call, and tells p how it is going. Beside an error, which is a
// [*types.Error], the result still has its Feedback.
func (all *Sessions) Do(ctx context.Context, c Call, p person.Person) (*Result, error) {
	c.Op = strings.ToLower(strings.TrimSpace(c.Op))
	r := &Result{Op: c.Op, Untrusted: true, Note: runtime.Note}
	s, err := all.sessionFor(ctx, c)
	if err == nil {
		err = s.do(ctx, c, p, r)
	} else {
		e := types.AsError(err)
		r.Feedback = []Feedback{{Kind: string(e.Code), Subject: "session", Reason: e.Remedy, Next: &Call{Op: Start}}}
	}
	r.Status = types.CodeOf(err)
	if r.fit(); r.Omitted > 0 && r.Outcome == nil {
		cut := Feedback{"omitted", text.Count(r.Omitted, "item"), "left out for size; give q, to find the routes that the person needs", &Call{Op: Search, Session: r.Session}}
		r.Feedback = slices.Insert(r.Feedback, 0, cut)
	}
	if err != nil {
		return r, types.AsError(err)
	}
	return r, nil
}

// Site returns the name of the site that a session prepares, or "".
func (all *Sessions) Site(id string) string {
	if s := all.byID(id); s != nil {
		return s.name
	}
	return ""
}

func (all *Sessions) sessionFor(ctx context.Context, c Call) (*session, error) {
	switch {
	case !slices.Contains(Ops(), c.Op):
		return nil, types.Errorf(types.BadRequest, "there is no such op%s", text.DidYouMean(c.Op, Ops())).
			Fix("give op as one of %s", strings.Join(Ops(), ", "))
	case c.Op == Start:
		return all.open(ctx, c)
	case c.Session == "":
		return nil, missing(c.Op, "session", "the one that start returned")
	}
	if s := all.byID(c.Session); s != nil {
		return s, nil
	}
	return nil, types.Errorf(types.SessionUnknown, "there is no such session; the last %d are kept, and only while the server runs", maxSessions).
		Fix("call start with the site's url")
}

func missing(op, argument, what string) error {
	return types.Errorf(types.BadRequest, "%s needs %s", op, argument).Fix("give %s: %s", argument, what)
}

func (all *Sessions) byID(id string) *session {
	return all.find(func(s *session) bool { return s.id == strings.TrimSpace(id) })
}

func (all *Sessions) find(wanted func(*session) bool) *session {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.touch(wanted)
}

// touch returns the last used session that is wanted, and counts it as used now.
func (all *Sessions) touch(wanted func(*session) bool) *session {
	for i, s := range slices.Backward(all.sessions) {
		if wanted(s) {
			all.sessions = append(slices.Delete(all.sessions, i, i+1), s)
			return s
		}
	}
	return nil
}

// open returns the site's unfinished session, or a new one. It sends nothing.
func (all *Sessions) open(ctx context.Context, c Call) (*session, error) {
	if strings.TrimSpace(c.URL) == "" {
		return nil, missing(Start, "url", "the address of a page of the site, or of its API's docs")
	}
	entry, err := address.Typed(c.URL)
	if err != nil {
		return nil, err
	}
	given := strings.ToLower(strings.TrimSpace(c.Name))
	resumes := func(s *session) bool {
		return s.site == address.Site(entry) && !s.finished.Load() &&
			(s.name == given || given == "" && (s.name == draft.SiteName(entry) || s.startedAt == address.Origin(entry)))
	}
	name := cmp.Or(given, draft.SiteName(entry))
	if s := all.find(resumes); s != nil {
		name = s.name
	}
	if err := all.checkName(name, entry); err != nil {
		return nil, err
	}
	route, err := all.home.Net.Route(ctx, &net.Request{Name: name, URL: entry}, entry)
	if err != nil {
		return nil, err
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	s := all.touch(resumes)
	if s == nil {
		s = newSession(all, name, entry, !route.Private)
		all.sessions = append(all.sessions[max(len(all.sessions)-maxSessions+1, 0):], s)
	}
	return s, nil
}

// checkName refuses the name of another site, whose keys and grants go by it.
func (all *Sessions) checkName(name string, entry *url.URL) error {
	if !spec.IsID(name) || name == "itda" {
		return types.Errorf(types.BadRequest, "that cannot be a site's name").
			Fix("give name as lower-case letters, digits and -, starting with a letter")
	}
	if !all.home.Sites.Has(name) {
		return all.home.CheckUnclaimed(name, address.Origin(entry))
	}
	site, err := all.home.Sites.Load(name)
	if err != nil {
		return types.Errorf(types.SiteExists, "%s is the name of a site whose definition is broken", name).
			Fix("call start with another name, or have the person remove that site")
	}
	if install.Covers(site.Spec, entry) {
		return nil
	}
	return types.Errorf(types.SiteExists, "%s is the name of another site, at %s", name, site.Spec.Site.BaseURL).
		Fix("call start with another name")
}
