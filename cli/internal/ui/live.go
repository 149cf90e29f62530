package ui

import (
	"context"
	"encoding/json"
	"fmt"
	"html/template"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/itda-go/itda/types"
)

const (
	// lookInterval is how often an open page looks for what other processes have asked.
	lookInterval = 400 * time.Millisecond
	// openingTime is how long a browser may take to show the page before it is asked again.
	openingTime = 20 * time.Second
)

// watchers are the pages of this server that are open.
type watchers struct {
	mu     sync.Mutex
	wakers map[chan struct{}]bool
	asked  time.Time // when a browser was asked to open one that has not come yet
}

func (w *watchers) join() (woken chan struct{}, leave func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.wakers == nil {
		w.wakers = map[chan struct{}]bool{}
	}
	woken = make(chan struct{}, 1)
	w.wakers[woken], w.asked = true, time.Time{}
	return woken, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.wakers, woken)
	}
}

// wake has each page look again now.
func (w *watchers) wake() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for woken := range w.wakers {
		select {
		case woken <- struct{}{}:
		default:
		}
	}
}

// claimOpening reports whether the caller is to open a page, as none is open or on its way.
func (w *watchers) claimOpening(now time.Time) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.wakers) > 0 || now.Sub(w.asked) < openingTime {
		return false
	}
	w.asked = now
	return true
}

// presence is the lock that every open page shares, whichever process serves it.
func (s *Server) presence() *flock.Flock {
	_ = os.MkdirAll(s.Dir, 0o700) // without the lock, one page too many is opened
	return flock.New(filepath.Join(s.Dir, "open.lock"))
}

// Show opens the page in the person's browser, unless they have one open.
func (s *Server) Show() error {
	presence := s.presence()
	alone, err := presence.TryLock()
	_ = presence.Close()
	isOpen := err == nil && !alone
	if isOpen || !s.watchers.claimOpening(s.Manager.Now()) {
		return nil
	}
	return s.Open()
}

// An update is how an open page should stand now.
type update struct {
	Waiting int           `json:"waiting"`
	HTML    template.HTML `json:"html,omitempty"` // its live part, if it has one
	Problem string        `json:"problem,omitempty"`
}

// stream sends an open page an update whenever there is a new one.
func (s *Server) stream(w http.ResponseWriter, r *http.Request) {
	ctx := r.Context()
	woken, leave := s.watchers.join()
	defer leave()
	presence := s.presence()
	_, _ = presence.TryRLockContext(ctx, 10*time.Millisecond)
	defer func() { _ = presence.Close() }()

	w.Header().Set("Content-Type", "text/event-stream")
	for last := (update{Waiting: -1}); ; {
		now := s.update(ctx, r.FormValue("part"))
		if ctx.Err() != nil {
			return
		}
		if now != last {
			encoded, _ := json.Marshal(now) // text and numbers always marshal
			_, _ = fmt.Fprintf(w, "data: %s\n\n", encoded)
			_ = http.NewResponseController(w).Flush() // a page that has gone ends ctx
			last = now
		}
		select {
		case <-ctx.Done():
		case <-woken:
		case <-time.After(lookInterval):
		}
	}
}

// waitingPart names the live part of the first page. Any other is a task's id.
const waitingPart = "waiting"

func (s *Server) update(ctx context.Context, part string) update {
	waiting, err := s.waiting(ctx)
	u := update{Waiting: waiting.Count()}
	switch t := s.tasks.find(part); {
	case err != nil:
	case part == waitingPart:
		u.HTML, err = s.render("waiting-live", waiting)
	case t != nil:
		u.HTML, err = s.render("task-live", t.view())
	}
	if err != nil {
		u.Problem = inWords(types.AsError(err))
	}
	return u
}
