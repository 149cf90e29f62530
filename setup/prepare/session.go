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
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

var fullBudgets = Budgets{Calls: 120, PageRequests: 48, CheckRequests: 24, CoverageRounds: 2, RepairRounds: 2}

// A session is the preparation of one site.
type session struct {
	all       *Sessions
	home      *home.Home
	id, name  string
	site      string // as address.Site gives it
	startedAt string // an origin
	finished  atomic.Bool

	mu        sync.Mutex // held for a whole call; guards the rest
	person    person.Person
	entry     *url.URL
	account   string
	permitted map[string]bool // the accounts and origins that the person has let it read as them
	left      Budgets
	lastID    int
	asked     map[string]bool // the calls made so far

	explorer      *explore.Explorer        // its scope is the site, and the origins that it links as documentation
	buttons       map[string]page.Evidence // the links that were seen to act, by their addresses
	servers       []string                 // the origins that it documented or answered from
	bases         []base
	docs          []*document
	fetched       map[string]fetched
	links         []*link
	routes        []*endpoint
	routeByKey    map[string]*endpoint
	routesByTopic map[string][]*endpoint
	reconDone     bool // recon has run

	proposal  *spec.Spec      // its kept operations
	written   string          // the proposal as the agent wrote it
	proposals map[string]bool // those that have had their round
	trials    map[string]*attempt
	latest    map[string]*attempt // by the operation's text
	reviewed  bool
	outcome   *install.Outcome // of installing the proposal
}

func newSession(d *Sessions, name string, entry *url.URL, publicOnly bool) *session {
	site := address.Site(entry)
	explorer := &explore.Explorer{
		Parts:      d.home.Parts,
		Name:       name,
		Site:       site,
		Scope:      []string{site},
		PublicOnly: publicOnly,
	}
	return &session{
		all:           d,
		home:          d.home,
		id:            "p" + strings.ToLower(rand.Text()[:10]),
		name:          name,
		site:          site,
		startedAt:     address.Origin(entry),
		entry:         entry,
		account:       types.DefaultAccount,
		left:          fullBudgets,
		explorer:      explorer,
		buttons:       map[string]page.Evidence{},
		permitted:     map[string]bool{},
		asked:         map[string]bool{},
		fetched:       map[string]fetched{},
		routeByKey:    map[string]*endpoint{},
		routesByTopic: map[string][]*endpoint{},
		proposals:     map[string]bool{},
		trials:        map[string]*attempt{},
		latest:        map[string]*attempt{},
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
	if types.CodeOf(s.explorer.Refusal()) == types.SiteRateLimited { // the gate knows whether the wait is over
		s.explorer.Resume()
	}
	before := s.left
	err := s.dispatch(ctx, c, r)
	r.Routes = matchesFirst(r.Routes, text.Words(c.Q))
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
	if c.Extend {
		return s.extend(ctx, r)
	}
	return s.install(ctx, c.Replace, r)
}

// resume goes on from the page that start names. It gives back no budget.
func (s *session) resume(c Call) error {
	entry, err := address.Typed(c.URL)
	if err != nil {
		return err
	}
	s.reconDone = s.reconDone && entry.String() == s.entry.String()
	s.entry = entry
	s.explorer.Resume()
	return nil
}

func exhausted(limit int, what string) error {
	return types.Errorf(types.BudgetExhausted, "this session has used its %d %s", limit, what).
		Fix("install what is kept, or stop")
}

// metered runs send, and takes its requests from a budget.
func (s *session) metered(ctx context.Context, left *int, spent error, send func(context.Context) error) error {
	if err := s.block(); err != nil {
		return err
	}
	if *left == 0 {
		return spent
	}
	return send(explore.WithBudget(ctx, left, spent))
}

// block returns the site's block, which ends all sending, or nil.
func (s *session) block() error {
	refusal := types.AsError(s.explorer.Refusal())
	if refusal == nil || refusal.Code != types.BlockedBySite {
		return nil
	}
	return types.Errorf(types.BlockedBySite, "%s", refusal.Error()).With(refusal.Details).
		Fix("pause and tell the person; call start again only if they say to go on")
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
