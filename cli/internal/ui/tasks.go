package ui

import (
	"context"
	"crypto/rand"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/itda-go/itda/types"
)

const (
	taskLifetime = 30 * time.Minute
	keptTasks    = 30 // past this many, those that have ended are forgotten
)

// tasks are those of one server, oldest first.
type tasks struct {
	mu  sync.Mutex
	all []*task
}

func (ts *tasks) add(t *task) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	oldest := slices.IndexFunc(ts.all, func(t *task) bool { return t.view().Result != nil })
	if len(ts.all) >= keptTasks && oldest >= 0 {
		ts.all = slices.Delete(ts.all, oldest, oldest+1)
	}
	ts.all = append(ts.all, t)
}

func (ts *tasks) find(id string) *task {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	for _, t := range ts.all {
		if t.view().ID == id {
			return t
		}
	}
	return nil
}

func (ts *tasks) underWay() []taskView {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	var views []taskView
	for _, t := range ts.all {
		if view := t.view(); view.Result == nil {
			views = append(views, view)
		}
	}
	return views
}

// A work is what a task does.
type work func(context.Context, *task) (result, error)

// begin starts a task, which goes on if its page is closed.
func (s *Server) begin(title, site string, do work) *task {
	ctx, cancel := context.WithTimeout(s.serving, taskLifetime)
	t := &task{
		cancel: cancel, changed: s.watchers.wake, ended: make(chan struct{}),
		state: taskView{ID: rand.Text(), Title: title, Site: site},
	}
	s.tasks.add(t)
	s.running.Go(func() {
		defer close(t.ended)
		defer cancel()
		r, err := do.safely(ctx, t)
		if err != nil && ctx.Err() != nil {
			err = types.Errorf(types.Declined, "it was stopped before its end").Fix("begin again if it is still wanted")
		}
		if err != nil {
			r = result{Problem: types.AsError(err), Again: r.Again}
		}
		if r.Site == "" && s.Manager.Sites().Has(site) {
			r.Site = site
		}
		t.edit(func(v *taskView) { v.Question, v.Result = nil, &r })
	})
	return t
}

// safely keeps a fault in one task from ending a process that may be sending a change.
func (do work) safely(ctx context.Context, t *task) (r result, err error) {
	defer func() {
		if recover() != nil {
			err = types.Errorf(types.Internal, "itda failed unexpectedly").Fix("run `itda doctor`, and report this")
		}
	}()
	return do(ctx, t)
}

func (s *Server) pageOf(t *task) string { return s.at("tasks", t.view().ID) }

func (s *Server) taskOf(r *http.Request) (*task, error) {
	if t := s.tasks.find(r.PathValue("id")); t != nil {
		return t, nil
	}
	return nil, types.Errorf(types.NotFound, "that work ended a while ago").Fix("look under Sites for how things stand")
}

func (s *Server) taskPage(r *http.Request) (page, error) {
	t, err := s.taskOf(r)
	if err != nil {
		return page{}, err
	}
	view := t.view()
	return page{"task", view.Title, inSites, view}, nil
}

func (s *Server) answerTask(r *http.Request) error {
	t, err := s.taskOf(r)
	if err != nil {
		return err
	}
	number, _ := strconv.Atoi(typed(r, "question")) // no question has the number 0
	return t.answer(number, r.PostFormValue("answer"))
}

func (s *Server) cancelTask(r *http.Request) error {
	t, err := s.taskOf(r)
	if err == nil {
		t.cancel()
	}
	return err
}
