package host

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/itda-go/itda/browser/internal/contain"
	"github.com/itda-go/itda/browser/internal/wire"
	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
)

const maxSessions = 4

// A pool holds the warm sessions.
type pool struct {
	helper, dir string

	mu       sync.Mutex
	sessions []*session    // least recently used first
	changed  chan struct{} // closed and replaced when a read ends
	active   time.Time
}

// A session is the browser of one site and account. The pool's lock guards it,
// except that browser belongs to the read that is running.
type session struct {
	identity
	setup   contain.Setup
	browser *contain.Session
	earned  net.Jar
	used    time.Time
	reading *reading // nil when idle
}

type identity struct{ name, account, site, revision string }

type reading struct {
	cancel context.CancelFunc
	done   chan struct{}
}

func identityOf(req *net.Request) identity {
	id := identity{name: req.Name, account: req.Account(), site: address.Site(req.URL)}
	if req.Credential != nil {
		id.revision = req.Credential.Revision
	}
	if req.SignsIn { // what it earns must not go with anonymous reads
		id.account = "(signing in)"
	}
	return id
}

func newPool(helper, dir string) *pool {
	return &pool{helper: helper, dir: dir, changed: make(chan struct{}), active: time.Now()}
}

func (p *pool) read(ctx context.Context, order wire.Order, rules net.PageRules) wire.Report {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r := &reading{cancel, make(chan struct{})}
	s, err := p.take(ctx, identityOf(order.Request), order.Setup, r)
	if err != nil {
		return wire.Report{Err: types.AsError(err)}
	}
	var answer *net.Response
	if s.browser == nil {
		s.browser, err = contain.Open(ctx, p.helper, p.dir, s.setup)
	}
	if err == nil {
		answer, err = s.browser.Read(ctx, order.Way, order.Request, rules)
	}
	broken := s.browser == nil || errors.Is(err, contain.ErrBroken)
	p.release(s, order.Request, answer)
	if broken || order.Request.SignsIn {
		p.drop(func(other *session) bool { return other == s })
	}
	return wire.Report{Answer: answer, Err: types.AsError(err), Again: broken && ctx.Err() == nil}
}

// take waits until no read of id's site is running and there is room, and
// returns id's session, marked as reading.
func (p *pool) take(ctx context.Context, id identity, setup contain.Setup, r *reading) (*session, error) {
	for {
		p.mu.Lock()
		s, displaced := p.place(id, setup)
		if s != nil {
			s.reading = r
		}
		changed := p.changed
		p.mu.Unlock()
		if displaced != nil {
			displaced.close()
		}
		if s != nil {
			return s, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (p *pool) place(id identity, setup contain.Setup) (s, displaced *session) {
	if slices.ContainsFunc(p.sessions, func(s *session) bool { return s.site == id.site && s.reading != nil }) {
		return nil, nil
	}
	i := slices.IndexFunc(p.sessions, func(s *session) bool { return s.name == id.name && s.account == id.account && s.site == id.site })
	if i < 0 && len(p.sessions) == maxSessions {
		if i = slices.IndexFunc(p.sessions, func(s *session) bool { return s.reading == nil }); i < 0 {
			return nil, nil
		}
	}
	s = &session{identity: id, setup: setup}
	if i >= 0 {
		displaced = p.sessions[i]
		p.sessions = slices.Delete(p.sessions, i, i+1)
		if displaced.identity == id && reflect.DeepEqual(displaced.setup, setup) && displaced.browser != nil && !displaced.browser.Ended() {
			s, displaced = displaced, nil
		}
	}
	p.sessions = append(p.sessions, s)
	return s, displaced
}

func (p *pool) release(s *session, req *net.Request, answer *net.Response) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if answer != nil {
		// What a request brought is its own to bring again: a one-time cookie must not outlive it.
		s.earned = slices.DeleteFunc(slices.Clone(answer.Cookies), func(c net.Cookie) bool {
			return req.Cookies.Value(c.Name) != "" && s.earned.Value(c.Name) == ""
		})
	}
	close(s.reading.done)
	close(p.changed)
	s.reading, s.used, p.active, p.changed = nil, time.Now(), time.Now(), make(chan struct{})
}

func (p *pool) clearance(req *net.Request) net.Jar {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.sessions {
		if s.identity == identityOf(req) {
			return s.earned
		}
	}
	return nil
}

func all(*session) bool { return true }

// drop ends the sessions that match, and their reads, and waits until they are gone.
func (p *pool) drop(matches func(*session) bool) {
	var closing sync.WaitGroup
	defer closing.Wait()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sessions = slices.DeleteFunc(p.sessions, func(s *session) bool {
		if !matches(s) {
			return false
		}
		r := s.reading
		closing.Go(func() {
			if r != nil {
				r.cancel()
				<-r.done
			}
			s.close()
		})
		return true
	})
}

func (p *pool) emptyFor(d time.Duration) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.sessions) == 0 && time.Since(p.active) > d
}

func (s *session) idleFor(d time.Duration) bool { return s.reading == nil && time.Since(s.used) > d }

func (s *session) close() {
	if s.browser != nil {
		s.browser.Close()
	}
}
