//go:build linux

package cli_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/itda-go/itda/runtime/audit"
	"github.com/itda-go/itda/types"
)

const countingSpec = `
site: {name: tasks, base_url: "%s"}
operations:
  - {name: get, path: "/tasks/{id}", effect: read, params: {id: {}}}
  - name: update
    method: PATCH
    path: /tasks/{id}
    params: {id: {}}
    current: {read: get, args: {id: "{{id}}"}, title: /title, values: {state: /state}}
    body: {json: {state: {}}}
`

var closeThree = []string{"call", "tasks.update", "--state", "done", "--each", `[{"id": 1}, {"id": 2}, {"id": 3}]`, "--json"}

// A countingSite notes the order in which its tasks are changed.
type countingSite struct {
	mu       sync.Mutex
	changed  []string
	received chan string // each request's method and task, for whoever listens
}

func newCountingSite(h *faultHome) *countingSite {
	s := &countingSite{received: make(chan string, 100)}
	server := httptest.NewServer(s)
	h.Cleanup(server.Close)
	h.install(fmt.Sprintf(countingSpec, server.URL))
	return s
}

func (s *countingSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	id := strings.TrimPrefix(r.URL.Path, "/tasks/")
	s.mu.Lock()
	if r.Method == http.MethodPatch {
		s.changed = append(s.changed, id)
	}
	s.mu.Unlock()
	s.received <- r.Method + " " + id
	time.Sleep(2 * time.Millisecond) // so that some kills find the change on its way
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"title": "Task %s", "state": "open"}`, id)
}

func (s *countingSite) changes() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.changed)
}

// killAfter runs a command in a process, and kills it that long after the site receives request.
func (s *countingSite) killAfter(h *faultHome, request string, delay time.Duration, args []string) {
	for len(s.received) > 0 {
		<-s.received
	}
	cmd := h.process(args...)
	h.must(cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case got := <-s.received:
			if got == request {
				time.Sleep(delay)
				_ = cmd.Process.Kill() // it may have ended
			}
		case <-ended:
			return
		}
	}
}

// statuses returns how each item stands in what a call with each has printed.
func (e ending) statuses() (all []types.Code) {
	var printed struct{ Data []struct{ Status types.Code } }
	_ = json.Unmarshal([]byte(e.stdout), &printed) // then there are none
	for _, item := range printed.Data {
		all = append(all, item.Status)
	}
	return all
}

func TestAKilledBatchGoesOnOrStopsAndRepeatsNothing(t *testing.T) {
	const killsEach = 4
	moments := map[string]time.Duration{
		"GET 1": time.Second, "PATCH 1": 0, "GET 2": 20 * time.Millisecond, "PATCH 2": 40 * time.Millisecond, "PATCH 3": 0,
	}
	var running sync.WaitGroup
	var endings sync.Map
	for request, within := range moments {
		for seed := range uint64(killsEach) {
			running.Go(func() {
				t.Run(fmt.Sprint(request, " seed ", seed), func(t *testing.T) {
					delay := time.Duration(rand.New(rand.NewPCG(seed, 0)).Int64N(int64(within) + 1))
					endings.Store(killABatch(newFaultHome(t, t.TempDir()), request, delay), true)
				})
			})
		}
	}
	running.Wait()
	for _, code := range []types.Code{types.OK, types.OutcomeUnknown} {
		if _, seen := endings.Load(code); !seen {
			t.Errorf("no killed batch went on to end with %s", code)
		}
	}
}

// killABatch returns how the call after the kill ended.
func killABatch(h *faultHome, request string, delay time.Duration) types.Code {
	site := newCountingSite(h)
	id, sending := h.approved(closeThree...)
	site.killAfter(h, request, delay, sending)

	next := h.run("", "call", "tasks.update", "--approval", id, "--json")
	final := h.expect(types.ApprovalExpired, sending...).statuses()
	if len(final) != 3 || !slices.Equal(next.statuses(), final) {
		h.Fatalf("the next call says %s, and the one after it %v", next, final)
	}
	changed := site.changes()
	if len(changed) > 3 || !slices.Equal(changed, []string{"1", "2", "3"}[:len(changed)]) {
		h.Fatalf("the site received changes of %v", changed)
	}
	var records []audit.Record
	h.must(json.Unmarshal([]byte(h.expect(types.OK, "audit", "--json", "--limit", "100").stdout), &records))
	for i, status := range final {
		isReceived := i < len(changed)
		isLogged := slices.ContainsFunc(records, func(r audit.Record) bool {
			return r.Kind == audit.ChangeStarted && r.Approval == id && r.Item == i+1
		})
		isBehindFailure := i > 0 && final[i-1] != types.OK
		switch {
		case isReceived && !isLogged:
			h.Errorf("item %d was received, and is not in the log", i+1)
		case isBehindFailure && (status != "void" || isReceived),
			!isBehindFailure && status != types.OutcomeUnknown && (status != types.OK || !isReceived):
			h.Errorf("the items stand as %v, and the site received %v", final, changed)
		}
	}
	h.expect(types.OK, "audit", "--verify")
	return next.failure().Code
}

func TestABatchKilledWhileItLooksGoesOn(t *testing.T) {
	t.Parallel()
	h := newFaultHome(t, t.TempDir())
	site := newCountingSite(h)
	site.killAfter(h, "GET 2", 0, closeThree)
	_, sending := h.approved(closeThree...)
	h.expect(types.OK, sending...)
	if changed := site.changes(); !slices.Equal(changed, []string{"1", "2", "3"}) {
		t.Errorf("the site received changes of %v", changed)
	}
}

func TestRacingProcessesSendABatchOnce(t *testing.T) {
	t.Parallel()
	h := newFaultHome(t, t.TempDir())
	site := newCountingSite(h)
	_, sending := h.approved(closeThree...)
	endings := make([]ending, 4)
	var racing sync.WaitGroup
	for i := range endings {
		racing.Go(func() { endings[i] = h.complete(h.process(sending...)) })
	}
	racing.Wait()
	sent := 0
	for _, e := range endings {
		if e.exit == 0 {
			sent++
		}
		if !slices.Equal(e.statuses(), []types.Code{types.OK, types.OK, types.OK}) {
			t.Errorf("a process says %s", e)
		}
	}
	if changed := site.changes(); sent != 1 || !slices.Equal(changed, []string{"1", "2", "3"}) {
		t.Errorf("%d processes sent, and the site received changes of %v", sent, changed)
	}
}
