package prepare

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/itda-go/itda/kb"
	"github.com/itda-go/itda/net/gate"
	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

var fullBudgets = Budgets{Calls: 120, PageRequests: 48, CheckRequests: 24, CoverageRounds: 2, RepairRounds: 2}

// A session is the preparation of one site.
type session struct {
	all        *Sessions
	home       *home.Home
	id, name   string
	site       string // as address.Site gives it
	startedAt  string // an origin
	publicOnly bool
	finished   atomic.Bool

	mu      sync.Mutex // held for a whole call; guards the rest
	person  person.Person
	entry   *url.URL
	account string
	left    Budgets
	refusal error // the site's block, which ends all sending
	lastID  int
	asked   map[string]bool // the calls made so far

	scope         []string // the site, and the origins that it links as documentation
	servers       []string // the origins that it documented or answered from
	bases         []base
	docs          []*document
	fetched       map[string]fetched
	links         []*link
	routes        []*endpoint
	routeByKey    map[string]*endpoint
	routesByTopic map[string][]*endpoint
	surveyed      bool // recon has run

	proposal  *spec.Spec      // its kept operations
	written   string          // the proposal as the agent wrote it
	proposals map[string]bool // those that have had their round
	trials    map[string]*attempt
	latest    map[string]*attempt // by the operation's text
	reviewed  bool
	outcome   *install.Outcome // of installing the proposal
}

func newSession(d *Sessions, name string, entry *url.URL, publicOnly bool) *session {
	return &session{
		all: d, home: d.home, id: "p" + strings.ToLower(rand.Text()[:10]), name: name, site: address.Site(entry), startedAt: address.Origin(entry),
		publicOnly: publicOnly, entry: entry, account: types.DefaultAccount, left: fullBudgets, scope: []string{address.Site(entry)},
		asked: map[string]bool{}, fetched: map[string]fetched{}, routeByKey: map[string]*endpoint{}, routesByTopic: map[string][]*endpoint{},
		proposals: map[string]bool{}, trials: map[string]*attempt{}, latest: map[string]*attempt{},
	}
}

func (s *session) origin() string { return address.Origin(s.entry) }

func (s *session) newID() string {
	s.lastID++
	return "e" + strconv.Itoa(s.lastID)
}

func (s *session) do(ctx context.Context, c Call, p person.Person, r *Result) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.person = p
	before := s.left
	err := s.dispatch(ctx, c, r)
	key := digest(c)
	r.Repeated = s.asked[key] && s.left.PageRequests == before.PageRequests && s.left.CheckRequests == before.CheckRequests
	s.asked[key] = err == nil
	r.Session, r.Site, r.Budgets = s.id, s.name, new(s.left)
	r.Feedback = append(first(r.Feedback, maxFeedback), s.advice(c, err))
	return err
}

func (s *session) dispatch(ctx context.Context, c Call, r *Result) error {
	// Installing what is kept is the way out of a spent budget, so it needs none.
	if s.left.Calls == 0 && c.Op != Install {
		return exhausted(fullBudgets.Calls, "calls")
	}
	s.left.Calls = max(s.left.Calls-1, 0)
	if account := strings.TrimSpace(c.Account); account != "" {
		if err := spec.CheckAccount(account); err != nil {
			return err
		}
		s.account = account
	}
	switch c.Op {
	case Start:
		return s.resume(c)
	case Recon:
		return s.recon(ctx, c.Bundles, r)
	case Read:
		return s.read(ctx, c.URL, r)
	case Search:
		return s.search(ctx, c.Q, r)
	case Session:
		return s.signedIn(ctx, c, r)
	case Propose:
		return s.propose(ctx, c, r)
	case Verify:
		return s.verify(ctx, c.Checks, r)
	case Review:
		return s.review(r)
	}
	return s.install(ctx, c.Replace, r)
}

// resume goes on from the page that start names. It gives back no budget.
func (s *session) resume(c Call) error {
	entry, err := address.Typed(c.URL)
	if err != nil {
		return err
	}
	s.surveyed = s.surveyed && entry.String() == s.entry.String()
	s.entry, s.refusal = entry, nil
	return nil
}

func exhausted(limit int, what string) error {
	return types.Errorf(types.BudgetExhausted, "this session has used its %d %s", limit, what).Fix("install what is kept, or stop")
}

// metered runs send, whose every turn at the gate is taken from a budget: a
// redirect, a second try and a try in the browser each count.
func (s *session) metered(ctx context.Context, left *int, spent error, send func(context.Context) error) error {
	if s.refusal != nil {
		return s.refusal
	}
	if *left == 0 {
		return spent
	}
	return send(gate.Metered(ctx, func() error {
		if *left == 0 {
			return spent
		}
		*left--
		return nil
	}))
}

// observe stops the session if err is the site's block. One by another host only
// ends that read.
func (s *session) observe(err error, site string) {
	if types.CodeOf(err) == types.BlockedBySite && (site == s.site || s.proposal != nil && site == siteOf(s.proposal.Site.BaseURL)) {
		s.refusal = types.Errorf(types.BlockedBySite, "%s", err.Error()).With(types.AsError(err).Details).
			Fix("pause and tell the person; call start again only if they say to go on")
	}
}

func siteOf(written string) string {
	if u, err := address.Parse(written); err == nil {
		return address.Site(u)
	}
	return ""
}

// isSettled reports whether sending the same request again would end the same way.
func isSettled(err error, signedIn bool) bool {
	switch e := types.AsError(err); types.CodeOf(err) {
	case types.BudgetExhausted, types.BlockedBySite, types.SiteRateLimited, types.Timeout, types.LocalTarget, types.IdentityUnavailable, types.Internal:
		return false
	case types.AuthRequired:
		return !signedIn
	case types.RequestFailed:
		return e.UpstreamStatus != 0 && e.UpstreamStatus <= 501
	}
	return true
}

// digest is equal for values that are equal as JSON.
func digest(parts ...any) string {
	data, _ := jsontree.Marshal(parts) // they are itda's own types
	sum := sha256.Sum256(data)
	return string(sum[:])
}

// note keeps a finding in the knowledge base. A preparation goes on without it.
func (s *session) note(ctx context.Context, subject, finding, evidence string) {
	_ = s.home.KB.Note(ctx, s.name, kb.Note{Subject: subject, Text: finding, Evidence: evidence})
}
